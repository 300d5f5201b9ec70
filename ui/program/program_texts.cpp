#include "ui/program/program_texts.hpp"

#include <QFileInfo>
#include <QHBoxLayout>
#include <QScrollBar>
#include <QTextBlock>

#include "ui/look/controls.hpp"
#include "ui/widgets/elided_label.hpp"

namespace fftscope::ui {
namespace {

QPlainTextEdit* codeView(const QString& name, const QString& spoken) {
  auto* view = named(new QPlainTextEdit, name, spoken);
  QFont font("DejaVu Sans Mono");
  font.setStyleHint(QFont::Monospace);
  font.setPixelSize(12);
  view->setFont(font);
  view->setReadOnly(true);
  view->setFrameShape(QFrame::NoFrame);
  view->setFocusPolicy(Qt::ClickFocus);
  view->document()->setDocumentMargin(2);
  return view;
}

class SourcePane : public QWidget {
 public:
  explicit SourcePane(const QString& letter)
      : title_(new ElidedLabel("sourcePlace" + letter)),
        text_(codeView("source" + letter, tr("Source of %1").arg(letter))) {
    title_->setFont(fontOf(TextStyle::caption));
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* column = bare<QVBoxLayout>(this, 2);
    column->addWidget(title_);
    column->addWidget(text_, 1);
  }

  void setSpan(const QString& prefix, const SourceSpan& span) {
    constexpr int around = 150;
    constexpr qint64 mostSourceBytes = qint64{4} << 20U;
    title_->setText(prefix + (span.first < span.last
                                  ? tr("%1, from line %2 on").arg(span.place).arg(span.first)
                                  : span.place));
    QFile file(span.path);
    const bool isRead = span.first > 0 && QFileInfo(span.path).isFile() && file.open(QIODevice::ReadOnly);
    const QStringList lines =
        isRead ? QString::fromUtf8(file.read(mostSourceBytes)).split('\n') : QStringList();
    text_->setPlaceholderText(span.first > 0 ? tr("Its source file was not found.")
                                             : tr("Compile the program with -g to see its source here."));
    const int top = std::max(1, span.first - around);
    QStringList numbered;
    for (int line = top; line <= std::min<qsizetype>(lines.size(), span.last + around); ++line)
      numbered << QString("%1%2  ").arg(line >= span.first && line <= span.last ? "▸" : " ").arg(line, 4) +
                      lines[line - 1].left(400).remove('\r');
    text_->setPlainText(numbered.join('\n'));

    QList<QTextEdit::ExtraSelection> marks;
    for (int line = span.first; line <= span.last && line - top < numbered.size(); ++line) {
      QTextEdit::ExtraSelection& mark = marks.emplace_back();
      mark.cursor = QTextCursor(text_->document()->findBlockByNumber(line - top));
      mark.format.setBackground(translucent(palette().color(QPalette::Highlight), 60));
      mark.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    text_->setExtraSelections(marks);
    firstShown_ = span.first - top - (span.last - span.first < 4 ? 2 : 0);
    text_->verticalScrollBar()->setValue(firstShown_);
  }

 protected:
  void resizeEvent(QResizeEvent* /*event*/) override { text_->verticalScrollBar()->setValue(firstShown_); }

 private:
  ElidedLabel* title_;
  QPlainTextEdit* text_;
  int firstShown_ = 0;
};

}  // namespace

QPlainTextEdit* outputView(const ProgramRun& run) {
  QPlainTextEdit* view = codeView("programOutput", QObject::tr("Output"));
  view->setMaximumBlockCount(3000);
  QLabel* welcome =
      plainLabel("programWelcome",
                 QObject::tr("Choose a program on the left, and press Run. Every FFT that it makes with "
                             "cuFFT, FFTW, NumPy, SciPy, CuPy or PyTorch is checked.\n\n"
                             "Choose its port as well, and the two run in lockstep, in throwaway copies of "
                             "the folder. You then see the lines between which they first differ."));
  welcome->setFont(fontOf(TextStyle::body));
  welcome->setForegroundRole(QPalette::PlaceholderText);
  welcome->setWordWrap(true);
  welcome->setFixedWidth(420);
  bare<QVBoxLayout>(view->viewport())->addWidget(welcome, 0, Qt::AlignCenter);
  QObject::connect(&run, &ProgramRun::started, welcome, &QLabel::hide);
  QObject::connect(&run, &ProgramRun::started, view, &QPlainTextEdit::clear);
  QObject::connect(&run, &ProgramRun::printed, view, [view](const QString& text) {
    const bool follows = view->verticalScrollBar()->value() == view->verticalScrollBar()->maximum();
    QTextCursor end(view->document());
    end.movePosition(QTextCursor::End);
    end.insertText(text);
    if (follows) view->verticalScrollBar()->setValue(view->verticalScrollBar()->maximum());
  });
  return view;
}

QWidget* sourceView(const ProgramRun& run) {
  auto* view = new QWidget;
  const std::array panes{new SourcePane("A"), new SourcePane("B")};
  auto* row = bare<QHBoxLayout>(view, 8);
  for (SourcePane* pane : panes) row->addWidget(pane, 1);
  QObject::connect(&run, &ProgramRun::sourceChosen, view, [panes](const std::vector<SourceSpan>& spans) {
    const bool isPair = spans.size() > 1;
    panes[0]->setSpan(isPair ? "A: " : "", spans.front());
    panes[1]->setVisible(isPair);
    if (isPair) panes[1]->setSpan("B: ", spans.back());
  });
  return view;
}

}  // namespace fftscope::ui
