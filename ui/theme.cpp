#include "ui/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace fftscope::ui {
namespace {

/// Fusion shows check boxes and pressed buttons by darker shades, which a dark theme hides.
class OutlinedFusion : public QProxyStyle {
 public:
  OutlinedFusion() : QProxyStyle("Fusion") {}

  /// The tool bar's menus have an arrow in their text.
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override {
    const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
    if (button == nullptr || !button->text.endsWith("▾"))
      return QProxyStyle::drawComplexControl(control, option, painter, widget);
    QStyleOptionToolButton plain = *button;
    plain.features.setFlag(QStyleOptionToolButton::HasMenu, false);
    QProxyStyle::drawComplexControl(control, &plain, painter, widget);
  }

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    const bool isPressed = (element == PE_PanelButtonTool || element == PE_PanelButtonCommand) &&
                           option->state.testFlag(State_On);
    if (element != PE_IndicatorCheckBox && !isPressed) return;
    painter->save();
    painter->setPen(isPressed ? option->palette.color(QPalette::Highlight)
                              : option->palette.color(QPalette::Disabled, QPalette::Text));
    painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
    painter->restore();
  }
};

}  // namespace

QPalette paletteOf(Theme theme) {
  const bool dark = theme == Theme::dark;
  QPalette palette(QColor(dark ? 0x30343c : 0xeef0f3), QColor(dark ? 0x1d2026 : 0xfafbfc));
  const QColor text(dark ? 0xe6e8eb : 0x1c2128);
  const QColor faint(dark ? 0xa3aab5 : 0x555e69);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, QColor(dark ? 0x6f7682 : 0x9aa1ab));
  }
  palette.setColor(QPalette::PlaceholderText, faint);
  palette.setColor(QPalette::Base, QColor(dark ? 0x272b33 : 0xffffff));
  palette.setColor(QPalette::AlternateBase, palette.color(QPalette::Window));
  palette.setColor(QPalette::ToolTipBase, palette.color(QPalette::Button));
  palette.setColor(QPalette::Mid, QColor(dark ? 0x4a505b : 0xc5cad1));
  palette.setColor(QPalette::Highlight, QColor(0x3b7dd8));
  palette.setColor(QPalette::Link, QColor(dark ? 0x7db4ff : 0x1a5fb4));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  return palette;
}

void applyTheme(Theme theme) {
  if (dynamic_cast<OutlinedFusion*>(QApplication::style()) == nullptr)
    QApplication::setStyle(new OutlinedFusion);
  QApplication::setPalette(paletteOf(theme));
}

Theme currentTheme() {
  return QApplication::palette().color(QPalette::Window).lightness() < 128 ? Theme::dark : Theme::light;
}

QColor verdictColour(Verdict verdict) {
  return {passes(verdict) ? 0x2da44eU : (verdict == Verdict::mismatch ? 0xe5484dU : 0xc98a00U)};
}

QColor rowColour(int row) {
  constexpr std::array<QRgb, 7> colours{0x4a90e2, 0xe8873a, 0xb56bd6, 0x2aa89a, 0xd65c7a, 0x9aa830, 0x8a94a3};
  return colours.at(row % colours.size());
}

QString verdictSymbol(Verdict verdict) {
  return passes(verdict) ? "✓" : (verdict == Verdict::mismatch ? "✗" : "?");
}

}  // namespace fftscope::ui
