#include "ui/widgets/banner.hpp"

#include <QBoxLayout>
#include <QPainter>

#include "core/analysis/wording.hpp"
#include "ui/text.hpp"
#include "ui/theme.hpp"

namespace fftscope::ui {
namespace {

QPushButton* bannerButton(const QString& name, const QString& text) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setFocusPolicy(Qt::NoFocus);
  return button;
}

QString verdictHtml(const Study& study) {
  const auto html = [](const std::string& text) { return qs(text).toHtmlEscaped(); };
  QString text = "<b>" + html(headline(study)) + "</b> ";
  if (study.causes.empty() || study.causes.front().name == "unknown") text += html(explanation(study)) + " ";
  // Many runs can each have a cause, and the report lists them all.
  for (const Cause& cause : std::span(study.causes).first(std::min<std::size_t>(2, study.causes.size())))
    text += "<b>" + html(cause.name) + ":</b> " + html(finding(cause)) + " ";
  if (!study.causes.empty()) text += "<i>" + html(study.causes.front().advice) + "</i> ";
  if (const auto groups = group_lines(study); study.odd_one_out()) text += html(groups.back()) + " ";
  return text;
}

}  // namespace

Banner::Banner(Workspace& workspace)
    : workspace_(workspace),
      notice_(plainLabel("notice")),
      offer_(bannerButton("offer", "")),
      symbol_(plainLabel("symbol")),
      undo_(bannerButton("undoIt", tr("Undo it"))),
      worst_(bannerButton("goToWorst", tr("Go to worst"))),
      rerun_(bannerButton("rerun", tr("Run again"))) {
  sentence_->setObjectName("verdict");
  sentence_->setTextFormat(Qt::RichText);
  for (QLabel* label : {notice_, sentence_}) {
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
  }
  symbol_->setAlignment(Qt::AlignCenter);
  undo_->setCheckable(true);

  auto* top = new QHBoxLayout;
  top->addWidget(notice_, 1);
  top->addWidget(offer_);
  auto* buttons = new QVBoxLayout;
  buttons->setSpacing(2);
  for (QPushButton* button : {undo_, worst_, rerun_}) buttons->addWidget(button);
  auto* row = new QHBoxLayout(plate_);
  row->setContentsMargins(10, 4, 6, 4);
  row->addWidget(symbol_);
  row->addWidget(sentence_, 1);
  row->addLayout(buttons);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(4);
  column->addLayout(top);
  column->addWidget(plate_);

  Document& document = workspace.document();
  connect(undo_, &QPushButton::clicked, &workspace, &Workspace::toggleUndone);
  connect(worst_, &QPushButton::clicked, &workspace, &Workspace::goToWorst);
  connect(rerun_, &QPushButton::clicked, &document, &Document::rerun);
  connect(offer_, &QPushButton::clicked, this, [this, &document] {
    if (const auto offer = document.opening().offer) Q_EMIT offerTaken(offer->wish);
  });
  connect(&document, &Document::stateChanged, this, &Banner::refresh);
  connect(&workspace, &Workspace::contentChanged, this, &Banner::refresh);
  refresh();
}

void Banner::refreshNotice() {
  const Document& document = workspace_.document();
  QString error = document.error();
  if (error.isEmpty() && document.judged() && !document.stale()) error = qs(document.judged()->error());
  notice_->setText(error.isEmpty() ? qs(document.opening().caption) : "⚠ " + error);
  notice_->setVisible(!notice_->text().isEmpty());
  QPalette colours;
  if (!error.isEmpty()) colours.setColor(QPalette::WindowText, verdictColour(Verdict::mismatch));
  notice_->setPalette(colours);
  const auto& offer = document.opening().offer;
  offer_->setVisible(offer && error.isEmpty());
  if (offer) offer_->setText(qs(offer->label));
}

void Banner::refresh() {
  refreshNotice();
  const Document& document = workspace_.document();
  const StudyPtr& study = document.judged();
  const bool current = study && !document.stale();
  const bool searching = current && study->progress == Study::Progress::judged;
  QString text = document.busy() ? tr("<b>Working on the verdict…</b>") : tr("<b>No verdict yet.</b>");
  if (study) text = verdictHtml(*study);
  if (study && !current) text.replace(0, text.indexOf("</b>") + 4, tr("<b>Stale:</b>"));
  if (searching)
    text += document.busy() ? tr("Looking for the cause…") : tr("The search for the cause was cancelled.");
  sentence_->setText(text);
  sentence_->setEnabled(current || !study);
  sentence_->setMinimumHeight(2 * fontMetrics().lineSpacing());

  colour_ = current ? verdictColour(study->verdict) : QColor(0x808893);
  symbol_->setText(current ? verdictSymbol(study->verdict) : "…");
  QFont large = font();
  large.setPointSizeF(1.9 * large.pointSizeF());
  symbol_->setFont(large);
  symbol_->setFixedWidth(QFontMetrics(large).height());
  QPalette colours;
  colours.setColor(QPalette::WindowText, colour_);
  symbol_->setPalette(colours);

  undo_->setVisible(current && study->undone && study->causes.front().name != "not-written");
  undo_->setChecked(workspace_.content().undone);
  worst_->setVisible(current && !passes(study->verdict) && study->deciding() != nullptr &&
                     study->deciding()->pair.assessment);
  rerun_->setVisible(!document.busy() && (document.stale() || searching));
  update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRect area = plate_->geometry();
  painter.fillRect(area, QColor(colour_.red(), colour_.green(), colour_.blue(), 38));
  painter.fillRect(QRect(area.topLeft(), QSize(4, area.height())), colour_);
}

}  // namespace fftscope::ui
