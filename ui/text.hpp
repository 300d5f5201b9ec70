#pragma once

#include <QString>
#include <string_view>

namespace fftscope::ui {

inline QString qs(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// "partial-fourier" gives "partial fourier".
inline QString withSpaces(std::string_view name) { return qs(name).replace('-', ' '); }

/// For a button or a menu, where & would mark a shortcut.
inline QString escapedMnemonics(QString text) { return text.replace("&", "&&"); }

inline QString tooltip(const QString& text) { return "<qt>" + text.toHtmlEscaped() + "</qt>"; }

}  // namespace fftscope::ui
