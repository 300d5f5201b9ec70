#include "ui/look/theme.hpp"

#include <QApplication>
#include <QFontDatabase>

#include "ui/look/flat_style.hpp"

namespace fftscope::ui {

QPalette paletteOf(Theme theme) {
  const bool dark = theme == Theme::dark;
  QPalette palette(QColor(dark ? 0x2e323a : 0xe7e9ee), QColor(dark ? 0x15171b : 0xffffff));
  const QColor text(dark ? 0xe6e8eb : 0x1c2128);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, text);
    palette.setColor(QPalette::Disabled, role, QColor(dark ? 0x6f7682 : 0x9aa1ab));
  }
  palette.setColor(QPalette::PlaceholderText, QColor(dark ? 0x9ba3af : 0x59626e));
  palette.setColor(QPalette::Base, QColor(dark ? 0x24272e : 0xffffff));
  palette.setColor(QPalette::AlternateBase, QColor(dark ? 0x1c1f24 : 0xf4f5f8));
  palette.setColor(QPalette::ToolTipBase, palette.color(QPalette::Button));
  palette.setColor(QPalette::Mid, QColor(dark ? 0x3b404a : 0xd3d7de));
  palette.setColor(QPalette::Highlight, QColor(0x3272d9));
  palette.setColor(QPalette::Link, QColor(dark ? 0x7db4ff : 0x1a5fb4));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  return palette;
}

void applyTheme(Theme theme) {
  if (dynamic_cast<FlatStyle*>(QApplication::style()) == nullptr) {
    for (const char* weight : {"Regular", "SemiBold", "Bold"})
      QFontDatabase::addApplicationFont(QString(":/fonts/Inter-%1.otf").arg(weight));
    QApplication::setStyle(new FlatStyle);
    QApplication::setFont(fontOf(TextStyle::body));
  }
  QApplication::setPalette(paletteOf(theme));
}

Theme currentTheme() {
  return QApplication::palette().color(QPalette::Window).lightness() < 128 ? Theme::dark : Theme::light;
}

QFont fontOf(TextStyle style) {
  constexpr std::array pixels{11, 13, 13, 16, 30};
  QFont font("Inter");
  font.setPixelSize(pixels.at(static_cast<std::size_t>(style)));
  font.setWeight(style >= TextStyle::strong ? QFont::DemiBold : QFont::Normal);
  font.setHintingPreference(QFont::PreferVerticalHinting);
  return font;
}

QColor verdictColour(Verdict verdict) {
  return {passes(verdict) ? 0x2da44eU : (verdict == Verdict::mismatch ? 0xe5484dU : 0xc98a00U)};
}

QColor rowColour(int row) {
  constexpr std::array<QRgb, 7> colours{0x3b86e8, 0xb862d9, 0x8a94a3, 0x1fa6b8, 0xd65c7a, 0xb39b2e, 0x7d6ee7};
  return colours.at(row % colours.size());
}

QColor sideColour(const QString& letter) {
  const int place = letter.front().unicode() - 'A';
  return rowColour(place < 2 ? place : place + 1);
}

QColor translucent(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

}  // namespace fftscope::ui
