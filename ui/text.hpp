#pragma once

#include <QLabel>
#include <QToolButton>
#include <QVariant>
#include <string_view>

namespace fftscope::ui {

inline QString qs(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// A label that never takes users' text for markup.
inline QLabel* plainLabel(const QString& name, const QString& text = {}) {
  auto* label = new QLabel(text);
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  return label;
}

inline QLabel* heading(const QString& text) { return new QLabel("<b>" + text + "</b>"); }

/// For a button or a menu, where & would mark a shortcut.
inline QString escapedMnemonics(QString text) { return text.replace("&", "&&"); }

inline QString tooltip(const QString& text) { return "<qt>" + text.toHtmlEscaped() + "</qt>"; }

/// Disables a control and gives the reason as its tool tip. With no reason, it gets its own tip back.
inline void setObstacle(QWidget& control, const QString& reason) {
  if (control.testAttribute(Qt::WA_ForceDisabled) == reason.isEmpty()) {
    const QString tip = control.property("usualTip").toString();
    control.setProperty("usualTip", control.toolTip());
    control.setToolTip(tip);
    control.setEnabled(reason.isEmpty());
  }
  if (!reason.isEmpty()) control.setToolTip(reason);
}

inline QToolButton* toolButton(const QString& name, const QString& text, const QString& hint,
                               bool checkable = false) {
  auto* button = new QToolButton;
  button->setObjectName(name);
  button->setText(text);
  button->setToolTip(hint);
  button->setCheckable(checkable);
  button->setFocusPolicy(Qt::TabFocus);
  return button;
}

}  // namespace fftscope::ui
