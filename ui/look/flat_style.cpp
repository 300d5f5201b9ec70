#include "ui/look/flat_style.hpp"

#include <QPainter>
#include <QStyleOption>

#include "ui/look/icons.hpp"
#include "ui/look/theme.hpp"

namespace fftscope::ui {
namespace {

bool has(const QStyleOption& option, QStyle::State state) { return (option.state & state) == state; }

bool isAccented(const QStyleOption& option) {
  const auto* button = qstyleoption_cast<const QStyleOptionButton*>(&option);
  return button != nullptr && button->features.testFlag(QStyleOptionButton::DefaultButton) &&
         has(option, QStyle::State_Enabled);
}

void paintButton(QPainter& painter, const QStyleOption& option, bool isBare) {
  const QPalette& palette = option.palette;
  const QColor accent = palette.color(QPalette::Highlight);
  if (isAccented(option)) {
    paintPlate(painter, option.rect, accent);
  } else if (has(option, QStyle::State_On)) {
    paintPlate(painter, option.rect, translucent(accent, accent.alpha() / 5),
               translucent(accent, accent.alpha() * 3 / 4));
  } else if (!isBare) {
    paintPlate(painter, option.rect, palette.color(QPalette::Button));
  }
  if (has(option, QStyle::State_Sunken) || has(option, QStyle::State_MouseOver | QStyle::State_Enabled))
    paintPlate(painter, option.rect,
               translucent(palette.color(QPalette::Text), has(option, QStyle::State_Sunken) ? 40 : 20));
}

void paintField(QPainter& painter, const QStyleOption& option) {
  paintPlate(painter, option.rect, option.palette.color(QPalette::Base),
             option.palette.color(has(option, QStyle::State_HasFocus) ? QPalette::Highlight : QPalette::Mid));
}

void paintChevron(QPainter& painter, const QStyleOption& option, const QString& direction, const QRect& area,
                  int side = 10) {
  QRect square(0, 0, side, side);
  square.moveCenter(area.center());
  iconNamed("chevron-" + direction)
      .paint(&painter, square, Qt::AlignCenter,
             has(option, QStyle::State_Enabled) ? QIcon::Normal : QIcon::Disabled);
}

void paintCheck(QPainter& painter, const QStyleOption& option) {
  const QRectF box = option.rect;
  const QColor faint = option.palette.color(QPalette::Disabled, QPalette::Text);
  if (!has(option, QStyle::State_On))
    return paintPlate(painter, box, option.palette.color(QPalette::Base), faint, 3);
  paintPlate(painter, box,
             has(option, QStyle::State_Enabled) ? option.palette.color(QPalette::Highlight) : faint, {}, 3);
  const auto at = [&](double x, double y) {
    return box.topLeft() + QPointF(x * box.width(), y * box.height());
  };
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(Qt::white, 1.7, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.drawPolyline(QPolygonF{{at(0.25, 0.53), at(0.43, 0.71), at(0.76, 0.31)}});
  painter.restore();
}

void paintSlider(QPainter& painter, const QStyleOption& option, const QRectF& handle) {
  const QColor accent = has(option, QStyle::State_Enabled) ? option.palette.color(QPalette::Highlight)
                                                           : option.palette.color(QPalette::Text);
  const double middle = QRectF(option.rect).center().y();
  QRectF groove(option.rect.left() + 2, middle - 2, option.rect.width() - 4, 4);
  paintPlate(painter, groove, option.palette.color(QPalette::Mid), {}, 2);
  groove.setRight(handle.center().x());
  paintPlate(painter, groove, accent, {}, 2);
  const QColor fill = has(option, QStyle::State_HasFocus) ? accent : Qt::white;
  paintPlate(painter, {handle.center().x() - 6.5, middle - 6.5, 13, 13}, fill, accent, 6.5);
}

}  // namespace

void paintPlate(QPainter& painter, const QRectF& area, const QColor& fill, const QColor& edge,
                double radius) {
  const double inset = edge.isValid() ? 0.5 : 0;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(edge.isValid() ? QPen(edge) : QPen(Qt::NoPen));
  painter.setBrush(fill);
  painter.drawRoundedRect(area.adjusted(inset, inset, -inset, -inset), radius, radius);
  painter.restore();
}

void paintBadge(QPainter& painter, const QRect& area, const QColor& fill, const QString& text,
                double radius) {
  paintPlate(painter, area, fill, {}, radius);
  painter.save();
  painter.setPen(Qt::white);
  painter.drawText(area, Qt::AlignCenter, text);
  painter.restore();
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
  switch (element) {
    case PE_PanelButtonCommand: return paintButton(*painter, *option, false);
    case PE_PanelButtonTool: return paintButton(*painter, *option, has(*option, State_AutoRaise));
    case PE_PanelLineEdit:
      if (frame != nullptr && frame->lineWidth > 0) return paintField(*painter, *option);
      if (widget != nullptr && widget->parent() != nullptr &&
          widget->parent()->objectName() == "qt_scrollarea_viewport")
        painter->fillRect(option->rect, option->palette.base());
      return;
    case PE_IndicatorCheckBox:
    case PE_IndicatorItemViewItemCheck: return paintCheck(*painter, *option);
    case PE_IndicatorArrowDown: return paintChevron(*painter, *option, "down", option->rect);
    case PE_FrameFocusRect:
      if (has(*option, State_KeyboardFocusChange))
        paintPlate(*painter, option->rect, Qt::transparent, option->palette.color(QPalette::Link));
      return;
    case PE_Frame:
      return paintPlate(*painter, option->rect, Qt::transparent, option->palette.color(QPalette::Mid), 0);
    case PE_PanelMenu:
      return paintPlate(*painter, option->rect, option->palette.color(QPalette::Base),
                        option->palette.color(QPalette::Mid), 0);
    case PE_IndicatorDockWidgetResizeHandle:
      return painter->fillRect(option->rect, option->palette.alternateBase());
    case PE_FrameMenu:
    case PE_FrameTabWidget:
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem: return;
    default: QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
  const QRect& area = option->rect;
  const QPalette& palette = option->palette;
  if (element == CE_PushButtonLabel && isAccented(*option)) {
    QStyleOptionButton light = *qstyleoption_cast<const QStyleOptionButton*>(option);
    light.palette.setColor(QPalette::ButtonText, Qt::white);
    QProxyStyle::drawControl(element, &light, painter, widget);
  } else if (const auto* tool = qstyleoption_cast<const QStyleOptionToolButton*>(option);
             element == CE_ToolButtonLabel && tool != nullptr &&
             tool->toolButtonStyle == Qt::ToolButtonTextBesideIcon) {
    QStyleOptionToolButton spaced = *tool;
    spaced.text.prepend(' ');
    spaced.rect.adjust(3, 0, 0, 0);
    QProxyStyle::drawControl(element, &spaced, painter, widget);
  } else if (element == CE_TabBarTabShape) {
    if (has(*option, State_Selected))
      painter->fillRect(area.left() + 5, area.bottom() - 1, area.width() - 10, 2, palette.highlight());
  } else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea) {
    painter->fillRect(area, palette.alternateBase());
    painter->fillRect(area.left(), area.bottom(), area.width(), 1, palette.mid());
  } else if (element == CE_MenuBarEmptyArea || element == CE_MenuBarItem) {
    painter->fillRect(area, palette.alternateBase());
    if (element == CE_MenuBarEmptyArea) return;
    if (has(*option, State_Selected))
      paintPlate(*painter, area.adjusted(0, 1, 0, -1), palette.color(QPalette::Button));
    drawItemText(painter, area, Qt::AlignCenter | Qt::TextHideMnemonic, palette, true,
                 qstyleoption_cast<const QStyleOptionMenuItem*>(option)->text, QPalette::Text);
  } else {
    QProxyStyle::drawControl(element, option, painter, widget);
  }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
  const auto part = [&](SubControl which) { return subControlRect(control, option, which, widget); };
  if (control == CC_ComboBox) {
    paintButton(*painter, QStyleOption(*option), false);
    if (has(*option, State_HasFocus | State_KeyboardFocusChange))
      drawPrimitive(PE_FrameFocusRect, option, painter, widget);
    paintChevron(*painter, *option, "down", part(SC_ComboBoxArrow));
  } else if (control == CC_SpinBox) {
    paintField(*painter, *option);
    paintChevron(*painter, *option, "up", part(SC_SpinBoxUp), 8);
    paintChevron(*painter, *option, "down", part(SC_SpinBoxDown), 8);
  } else if (control == CC_Slider) {
    paintSlider(*painter, *option, part(SC_SliderHandle));
  } else if (control == CC_ScrollBar) {
    painter->fillRect(option->rect, option->palette.alternateBase());
    paintPlate(*painter, part(SC_ScrollBarSlider).adjusted(2, 2, -2, -2),
               option->palette.color(QPalette::Disabled, QPalette::Text), {}, 3);
  } else if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option)) {
    // A button's own words or icon say that it opens a menu.
    QStyleOptionToolButton plain = *button;
    plain.features.setFlag(QStyleOptionToolButton::HasMenu, false);
    QProxyStyle::drawComplexControl(control, &plain, painter, widget);
  } else {
    QProxyStyle::drawComplexControl(control, option, painter, widget);
  }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_ScrollBarExtent: return 10;
    case PM_DockWidgetSeparatorExtent: return 3;
    case PM_MenuBarHMargin: return 4;
    case PM_MenuBarVMargin: return 2;
    case PM_MenuBarItemSpacing: return 0;
    case PM_TabBarTabHSpace: return 12;
    case PM_TabBarTabVSpace: return 10;
    case PM_TabBarTabShiftVertical:
    case PM_ButtonShiftHorizontal:
    case PM_ButtonShiftVertical: return 0;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* answer) const {
  switch (hint) {
    case SH_Slider_AbsoluteSetButtons: return Qt::LeftButton;
    case SH_ComboBox_Popup:
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText:
    case SH_UnderlineShortcut: return 0;
    default: return QProxyStyle::styleHint(hint, option, widget, answer);
  }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const {
  const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
  switch (type) {
    case CT_PushButton: return {contents.width() + 22, std::max(26, contents.height() + 8)};
    case CT_ComboBox:
    case CT_LineEdit:
    case CT_SpinBox: return {size.width(), std::max(24, contents.height() + 6)};
    case CT_ToolButton: return size + QSize(contents.width() > 2 * contents.height() ? 4 : 0, 0);
    case CT_MenuBarItem: return contents + QSize(18, 10);
    case CT_MenuItem: return size + QSize(8, contents.height() > 8 ? 4 : 0);
    case CT_ItemViewItem: return size.expandedTo({0, 22});
    default: return size;
  }
}

}  // namespace fftscope::ui
