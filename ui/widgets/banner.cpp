#include "ui/widgets/banner.hpp"

#include <QBoxLayout>
#include <QPainter>

#include "core/report/wording.hpp"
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

QString verdictHtml(const Comparison& comparison) {
  const auto html = [](const std::string& text) { return qs(text).toHtmlEscaped(); };
  QString text = "<b>" + html(headline(comparison)) + "</b> ";
  // A cause says more than the figures, but not what became of the input, the blame or the other steps.
  const bool hasCause = !comparison.causes.empty() && comparison.causes.front().kind != CauseKind::unknown;
  if (!hasCause || !comparison.all_left_out().empty() || !comparison.timeline.steps.empty() ||
      (comparison.has_reference() && comparison.at_fault().empty()))
    text += html(explanation(comparison)) + " ";
  // Many runs can each have a cause, and the report lists them all.
  const std::vector<std::string> found = findings(comparison.causes);
  for (std::size_t i = 0; i < std::min<std::size_t>(2, found.size()); ++i)
    text += "<b>" + html(comparison.causes[i].name) + ":</b> " + html(found[i]) + " ";
  if (!comparison.causes.empty()) text += "<i>" + html(comparison.causes.front().advice) + "</i> ";
  if (const auto groups = group_lines(comparison); comparison.odd_one_out())
    text += html(groups.back()) + " ";
  // The notes on engines are about their environments, and are kept for the inspector.
  const bool hasFiles = comparison.kind != Comparison::Kind::arrays ||
                        std::ranges::count(comparison.runs, Run::Origin::file, &Run::origin) > 0;
  for (const std::string& remark : hasFiles ? remarks(comparison) : std::vector<std::string>())
    text += html(remark) + " ";
  return text;
}

/// What was inferred, and the conventions that nearly fit, each as a link that changes or accepts it.
QString assumptionsHtml(const Comparison& comparison) {
  const auto link = [](const std::string& target, const QString& text) {
    return "<a href='" + qs(target).toHtmlEscaped() + "'>" + text.toHtmlEscaped() + "</a>";
  };
  QString html = qs(assumptions(comparison)).toHtmlEscaped();
  for (const std::string& option : comparison.assumed)
    html.replace(qs(option).toHtmlEscaped(), link(split(option, ' ').front(), qs(option)));
  for (const CauseKind kind : comparison.nearly) {
    if (std::ranges::count(conventions(), kind) > 0 && std::ranges::count(comparison.acceptable, kind) == 0)
      html += " " + link(name_of(kind), QObject::tr("Accept %1, and judge the rest.").arg(qs(name_of(kind))));
  }
  return html;
}

/// Whether accepting the causes would be news, and could clear them.
bool offersAcceptance(const Comparison& comparison, const ArrayRequest& request) {
  return judgesFiles(request) && !comparison.causes.empty() &&
         std::ranges::all_of(comparison.causes, [&](const Cause& cause) {
           return cause.could_be_accepted && std::ranges::count(request.accepted, cause.kind) == 0;
         });
}

}  // namespace

Banner::Banner(Workspace& workspace)
    : workspace_(workspace),
      notice_(plainLabel("notice")),
      offer_(bannerButton("offer", "")),
      symbol_(plainLabel("symbol")),
      assumed_(plainLabel("assumed")),
      undo_(bannerButton("undoIt", tr("Undo the cause"))),
      accept_(bannerButton("acceptIt", tr("Accept it"))),
      worst_(bannerButton("goToWorst", tr("Go to worst"))),
      rerun_(bannerButton("rerun", tr("Run again"))) {
  sentence_->setObjectName("verdict");
  sentence_->setTextFormat(Qt::RichText);
  for (QLabel* label : {notice_, sentence_, assumed_}) {
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
  }
  assumed_->setTextFormat(Qt::RichText);
  assumed_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::LinksAccessibleByMouse);
  assumed_->setFocusPolicy(Qt::NoFocus);
  connect(assumed_, &QLabel::linkActivated, this, &Banner::follow);
  symbol_->setAlignment(Qt::AlignCenter);
  undo_->setCheckable(true);
  accept_->setToolTip(tr("The two programs are meant to differ in this: undo it, and judge the rest."));
  assumed_->setToolTip(tr("Click an option to change it. What you state is never inferred."));

  auto* top = new QHBoxLayout;
  top->addWidget(notice_, 1);
  top->addWidget(offer_);
  auto* buttons = new QVBoxLayout;
  buttons->setSpacing(2);
  for (QPushButton* button : {undo_, accept_, worst_, rerun_}) buttons->addWidget(button);
  auto* row = new QHBoxLayout(plate_);
  row->setContentsMargins(10, 4, 6, 4);
  row->addWidget(symbol_);
  auto* texts = new QVBoxLayout;
  texts->setSpacing(2);
  texts->addWidget(sentence_, 1);
  texts->addWidget(assumed_);
  row->addLayout(texts, 1);
  row->addLayout(buttons);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(4);
  column->addLayout(top);
  column->addWidget(plate_);

  Document& document = workspace.document();
  connect(undo_, &QPushButton::clicked, &workspace, &Workspace::toggleUndone);
  connect(accept_, &QPushButton::clicked, this, [&document] {
    document.change([comparison = document.judged()](ArrayRequest& request) {
      for (const Cause& cause : comparison->causes) request.accepted.push_back(cause.kind);
    });
  });
  connect(worst_, &QPushButton::clicked, &workspace, &Workspace::goToWorst);
  connect(rerun_, &QPushButton::clicked, &document, &Document::runAgain);
  connect(offer_, &QPushButton::clicked, this, [this, &document] {
    if (const auto offer = document.state().offer) Q_EMIT offerTaken(offer->toOpen);
  });
  connect(&document, &Document::stateChanged, this, &Banner::refresh);
  connect(&workspace, &Workspace::contentChanged, this, &Banner::refresh);
  hide();
}

void Banner::follow(const QString& link) {
  if (link.startsWith("--")) return Q_EMIT optionWanted(link);
  workspace_.document().change([&](ArrayRequest& request) {
    request.accepted.push_back(conventions_named(link.toStdString()).front());
  });
}

void Banner::refreshNotice() {
  const Document& document = workspace_.document();
  QString error = document.error();
  if (error.isEmpty() && document.judged() && !document.stale()) error = qs(document.judged()->error());
  notice_->setText(error.isEmpty() ? qs(document.state().caption) : "⚠ " + error);
  notice_->setVisible(!notice_->text().isEmpty());
  QPalette colours;
  if (!error.isEmpty()) colours.setColor(QPalette::WindowText, verdictColour(Verdict::mismatch));
  notice_->setPalette(colours);
  const auto& offer = document.state().offer;
  offer_->setVisible(offer && error.isEmpty());
  if (offer) offer_->setText(qs(offer->label));
}

void Banner::refresh() {
  refreshNotice();
  const Document& document = workspace_.document();
  plate_->setVisible(workspace_.judges() && document.earlyView().data.empty() &&
                     !document.request().sides.empty());
  setVisible(!plate_->isHidden() || !notice_->isHidden());
  if (plate_->isHidden()) return update();
  const ComparisonPtr& comparison = document.judged();
  const bool current = comparison && !document.stale();
  const bool searching = current && comparison->progress == Comparison::Progress::judged;
  QString text = document.busy() ? tr("<b>Working on the verdict…</b>") : tr("<b>No verdict yet.</b>");
  // The verdict of a series stands while the user moves from step to step.
  const SeriesPtr& series = document.state().series;
  const bool hasVerdict = series || comparison;
  const bool stands = series ? !workspace_.series().stale() : current;
  if (hasVerdict) text = verdictHtml(series ? *series : *comparison);
  if (hasVerdict && !stands) text.replace(0, text.indexOf("</b>") + 4, tr("<b>Stale:</b>"));
  if (searching && !series)
    text += document.busy() ? tr("Looking for the cause…") : tr("The search for the cause was cancelled.");
  sentence_->setText(text);
  assumed_->setText(current ? assumptionsHtml(*comparison) : "");
  assumed_->setVisible(!assumed_->text().isEmpty());
  sentence_->setEnabled(stands || !hasVerdict);
  sentence_->setMinimumHeight(2 * fontMetrics().lineSpacing());

  std::optional<Verdict> verdict;
  if (stands) verdict = (series ? series : comparison)->verdict();
  colour_ = verdict ? verdictColour(*verdict) : QColor(0x808893);
  symbol_->setText(verdict ? verdictSymbol(*verdict) : "…");
  QFont large = font();
  large.setPointSizeF(1.9 * large.pointSizeF());
  symbol_->setFont(large);
  symbol_->setFixedWidth(QFontMetrics(large).height());
  QPalette colours;
  colours.setColor(QPalette::WindowText, colour_);
  symbol_->setPalette(colours);

  undo_->setVisible(current && comparison->undone &&
                    std::ranges::count(comparison->causes, CauseKind::not_written, &Cause::kind) == 0);
  accept_->setVisible(current && offersAcceptance(*comparison, document.request()));
  undo_->setChecked(workspace_.content().undone);
  worst_->setVisible(current && !passes(comparison->verdict()) && comparison->deciding() != nullptr &&
                     comparison->deciding()->pair.assessment);
  rerun_->setVisible(!document.busy() && (document.stale() || searching));
  update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
  if (plate_->isHidden()) return;
  QPainter painter(this);
  const QRect area = plate_->geometry();
  painter.fillRect(area, QColor(colour_.red(), colour_.green(), colour_.blue(), 38));
  painter.fillRect(QRect(area.topLeft(), QSize(4, area.height())), colour_);
}

}  // namespace fftscope::ui
