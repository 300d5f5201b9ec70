#pragma once

#include <QLabel>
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
inline QString literal(QString text) { return text.replace("&", "&&"); }

inline QString tooltip(const QString& text) { return "<qt>" + text.toHtmlEscaped() + "</qt>"; }

}  // namespace fftscope::ui
