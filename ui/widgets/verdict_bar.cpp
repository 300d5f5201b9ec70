#include "ui/widgets/verdict_bar.hpp"

#include <QHBoxLayout>

#include "core/report/wording.hpp"
#include "ui/look/controls.hpp"
#include "ui/look/flat_style.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// Whether every cause can be accepted as a convention, and none has been yet.
bool offersAcceptance(const Comparison& comparison, const ArrayRequest& request) {
  return judgesFiles(request) && !comparison.causes.empty() &&
         std::ranges::all_of(comparison.causes, [&](const Cause& cause) {
           return cause.could_be_accepted && std::ranges::count(request.accepted, cause.kind) == 0;
         });
}

/// The button's text, and the name of its command. That is empty for showing the cause, which the bar does
/// itself.
std::pair<QString, QString> buttonFor(NextStep step) {
  switch (step) {
    case NextStep::addInput: return {QObject::tr("Add the input…"), "input"};
    case NextStep::addReference: return {QObject::tr("Add a reference…"), "chooseReference"};
    case NextStep::runInLockstep: return {QObject::tr("Run in lockstep…"), "checkProgram"};
    case NextStep::saveReport: return {QObject::tr("Save a report…"), "exportReport"};
    default: return {QObject::tr("Show the cause"), ""};
  }
}

}  // namespace

VerdictBar::VerdictBar(Workspace& workspace, Commands& commands)
    : workspace_(workspace),
      commands_(commands),
      symbol_(plainLabel("symbol")),
      headline_(plainLabel("headline")),
      next_(pushButton("nextStepButton", {})),
      disclosure_(
          toolButton("showDetails", tr("Details"), tr("The figures, the cause and what to do"), true)),
      prose_(plainLabel("prose")),
      assumed_(plainLabel("assumed")),
      undo_(commands.bound(pushButton("undoIt", tr("Undo the cause")))),
      accept_(pushButton("acceptIt", tr("Accept it as intended"))),
      worst_(commands.bound(pushButton("goToWorst", tr("Go to the worst element")))) {
  headline_->setWordWrap(true);
  finding_->setForegroundRole(QPalette::PlaceholderText);
  disclosure_->setAutoRaise(true);
  disclosure_->setMinimumHeight(26);
  auto* texts = bare<QVBoxLayout>(nullptr, 1);
  texts->addWidget(headline_);
  texts->addWidget(finding_);
  auto* row = bare<QHBoxLayout>(nullptr, 10);
  row->addWidget(symbol_);
  row->addLayout(texts, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{gauge_, next_, disclosure_}) row->addWidget(widget);
  row->addStrut(gauge_->height());
  details_->setLayout(detailsLayout());
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(12, 5, 8, 5);
  column->setSpacing(2);
  column->addLayout(row);
  column->addWidget(details_);

  Document& document = workspace.document();
  connect(next_, &QPushButton::clicked, this, &VerdictBar::takeNextStep);
  connect(disclosure_, &QToolButton::toggled, this, &VerdictBar::refresh);
  connect(accept_, &QPushButton::clicked, this, [&document] {
    document.change([comparison = document.judged()](ArrayRequest& request) {
      for (const Cause& cause : comparison->causes) request.accepted.push_back(cause.kind);
    });
  });
  connect(&document, &Document::opened, this, [this] { disclosure_->setChecked(false); });
  connect(&document, &Document::stateChanged, this, &VerdictBar::refresh);
  connect(&workspace, &Workspace::contentChanged, this, &VerdictBar::refresh);
  hide();
}

QLayout* VerdictBar::detailsLayout() {
  auto* column = new QVBoxLayout;
  column->setContentsMargins(34, 2, 4, 4);
  for (QLabel* label : {prose_, assumed_}) {
    label->setTextFormat(Qt::RichText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::LinksAccessibleByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    connect(label, &QLabel::linkActivated, this, &VerdictBar::follow);
    column->addWidget(label);
  }
  assumed_->setToolTip(tr("Click one to change it. What you state is never inferred."));
  accept_->setToolTip(tr("The two programs are meant to differ in this: undo it, and judge the rest."));
  auto* buttons = bare<QHBoxLayout>();
  for (QPushButton* button : {undo_, worst_, accept_}) buttons->addWidget(button);
  buttons->addStretch();
  column->addLayout(buttons);
  return column;
}

void VerdictBar::setPresenting(bool presenting) {
  if (std::exchange(presenting_, presenting) != presenting) refresh();
}

const Comparison* VerdictBar::verdict() const {
  const SeriesPtr& series = workspace_.state().series;
  return series ? series.get() : workspace_.document().judged().get();
}

/// The verdict of a series stays valid while the user moves from step to step.
bool VerdictBar::isUpToDate() const {
  return verdict() != nullptr &&
         !(workspace_.state().series ? workspace_.series().stale() : workspace_.document().stale());
}

bool VerdictBar::canRunAgain() const {
  const Document& document = workspace_.document();
  return !document.busy() && (document.stale() || (document.judged() && document.judged()->progress ==
                                                                            Comparison::Progress::judged));
}

void VerdictBar::takeNextStep() {
  if (canRunAgain()) return workspace_.document().runAgain();
  if (!isUpToDate()) return;
  if (const QString command = buttonFor(nextStepFor(*verdict())).second; !command.isEmpty())
    return commands_.run(command);
  disclosure_->setChecked(true);
  if (!verdict()->calls.lockstep) workspace_.showCause();
}

void VerdictBar::follow(const QString& link) {
  if (const ControlName* control = controlFor(link.toStdString())) return Q_EMIT controlWanted(control->name);
  workspace_.document().change([&](ArrayRequest& request) {
    request.accepted.push_back(conventions_named(link.toStdString()).front());
  });
}

void VerdictBar::refresh() {
  const Document& document = workspace_.document();
  setVisible(workspace_.judges() && document.earlyView().data.empty() && !document.request().sides.empty());
  if (isHidden()) return;
  const Comparison* comparison = verdict();
  const bool isSearching = isUpToDate() && comparison->progress == Comparison::Progress::judged;
  const std::optional<Verdict> standing = isUpToDate() ? std::optional(comparison->verdict()) : std::nullopt;
  if (standing) {
    headline_->setText(inWindowWords(headline(*comparison)));
    finding_->setText(!isSearching ? findingOf(*comparison)
                                   : (document.busy() ? tr("Looking for the cause…")
                                                      : tr("The search for the cause was cancelled.")));
  } else {
    headline_->setText(document.busy() ? tr("Working on the verdict…")
                                       : (comparison != nullptr ? tr("Stale.") : tr("No verdict yet.")));
    finding_->setText(comparison != nullptr ? tr("The settings or the files have changed since the verdict.")
                                            : "");
  }
  constexpr qsizetype longestHeadline = 70;
  headline_->setFont(
      fontOf(headline_->text().size() > longestHeadline ? TextStyle::strong : TextStyle::headline));
  finding_->setToolTip(tooltip(finding_->text()));
  if (const QColor colour = standing ? verdictColour(*standing) : rowColour(2);
      std::exchange(colour_, colour) != colour) {
    symbol_->setPixmap(verdictIcon(standing).pixmap({24, 24}, devicePixelRatioF()));
    update();
  }
  const auto reading = standing ? gaugeReadingOf(*comparison) : std::nullopt;
  gauge_->setReading(reading, colour_);
  gauge_->setVisible(reading.has_value());

  const auto [words, command] =
      standing ? buttonFor(nextStepFor(*comparison)) : std::pair<QString, QString>();
  const bool isCauseShown = command.isEmpty() && disclosure_->isChecked();
  next_->setText(canRunAgain()
                     ? tr("Run again")
                     : (standing == Verdict::inconclusive && command.isEmpty() ? tr("Show why") : words));
  next_->setDefault(!standing || !passes(*standing));
  next_->setVisible(!presenting_ && (canRunAgain() || (standing && !isSearching && !isCauseShown)));
  disclosure_->setVisible(!presenting_);
  refreshDetails();
}

void VerdictBar::refreshDetails() {
  const Document& document = workspace_.document();
  const Comparison* current = document.stale() ? nullptr : document.judged().get();
  details_->setVisible(disclosure_->isChecked() && !presenting_ && verdict() != nullptr);
  finding_->setVisible(details_->isHidden() || !isUpToDate() ||
                       verdict()->progress == Comparison::Progress::judged);
  prose_->setEnabled(isUpToDate());
  if (isUpToDate() || verdict() == nullptr) prose_->setText(isUpToDate() ? detailsHtml(*verdict()) : "");
  assumed_->setText(current != nullptr ? assumptionsHtml(*current) : "");
  assumed_->setVisible(!assumed_->text().isEmpty());
  undo_->setVisible(current != nullptr && current->undone &&
                    std::ranges::count(current->causes, CauseKind::not_written, &Cause::kind) == 0);
  accept_->setVisible(current != nullptr && !verdict()->calls.lockstep &&
                      offersAcceptance(*current, document.request()));
  worst_->setVisible(current != nullptr && !passes(current->verdict()) && current->deciding() != nullptr &&
                     current->deciding()->pair.assessment);
}

void VerdictBar::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  paintPlate(painter, rect(), translucent(colour_, 28), translucent(colour_, 90), 8);
}

}  // namespace fftscope::ui
