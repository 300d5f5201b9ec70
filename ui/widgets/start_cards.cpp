#include "ui/widgets/start_cards.hpp"

#include <QHBoxLayout>
#include <QPainter>

#include "ui/look/controls.hpp"
#include "ui/look/flat_style.hpp"

namespace fftscope::ui {
namespace {

class StartCard : public QAbstractButton {
 public:
  StartCard(const QString& command, QString icon, const QString& title, QString purpose)
      : icon_(std::move(icon)), purpose_(std::move(purpose)) {
    setObjectName(command);
    setText(title);
    setFixedHeight(44);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
  }

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    const bool isLit = underMouse() || hasFocus();
    paintPlate(painter, rect(), palette().color(isLit ? QPalette::Button : QPalette::AlternateBase),
               palette().color(isLit ? QPalette::Highlight : QPalette::Mid), 8);
    iconNamed(icon_, palette().color(QPalette::Link)).paint(&painter, {12, 12, 20, 20});
    const QRect free = rect().adjusted(42, 5, -4, -6);
    painter.setFont(fontOf(TextStyle::strong));
    painter.drawText(free, Qt::AlignTop,
                     painter.fontMetrics().elidedText(text(), Qt::ElideRight, free.width()));
    painter.setFont(fontOf(TextStyle::caption));
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(free, Qt::AlignBottom,
                     painter.fontMetrics().elidedText(purpose_, Qt::ElideRight, free.width()));
  }

 private:
  QString icon_;
  QString purpose_;
};

}  // namespace

StartCards::StartCards(Commands& commands) {
  auto* row = bare<QHBoxLayout>(this, 8);
  row->setContentsMargins(0, 0, 0, 3);
  for (StartCard* card :
       {new StartCard("openImage", "image", tr("Open an image"), tr("Or any other array")),
        new StartCard("compareResults", "intersect", tr("Compare results"), tr("Rounding, or a bug?")),
        new StartCard("checkProgram", "terminal", tr("Check a program"), tr("Find the faulty line")),
        new StartCard("listExamples", "stars", tr("Examples"), tr("Bugs, MRI and filters"))})
    row->addWidget(commands.bound(card), 1);
}

}  // namespace fftscope::ui
