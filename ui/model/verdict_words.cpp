#include "ui/model/verdict_words.hpp"

#include <QRegularExpression>

#include "core/record/lockstep/lockstep.hpp"
#include "core/report/step_wording.hpp"
#include "core/report/wording.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr std::array<ControlName, 22> controlNames{{{"--input", "input", "Input"},
                                                    {"--kernel", "kernel", "Kernel"},
                                                    {"--kernel-domain", "kernel", "Kernel in"},
                                                    {"--reference", "chooseReference", "Reference"},
                                                    {"--op", "operation", "Operation"},
                                                    {"--step", "addStep", "Add a step"},
                                                    {"--mode", "mode", "Boundary"},
                                                    {"--axes", "axes", "Axes"},
                                                    {"--precision", "precision", "Precision"},
                                                    {"--transform", "transform", "Transform"},
                                                    {"--centered", "centered", "Centred"},
                                                    {"--norm", "norm", "Scaling"},
                                                    {"--size", "size", "Size"},
                                                    {"--length", "size", "Real length"},
                                                    {"--keep", "keep", "Result holds"},
                                                    {"--shift-input", "inputShift", "Shift before"},
                                                    {"--shift-output", "outputShift", "Shift after"},
                                                    {"--packing", "packing", "Packing"},
                                                    {"--orthogonalize", "orthogonalize", "Edge terms"},
                                                    {"--kernel-origin", "kernelOrigin", "Kernel origin"},
                                                    {"--tolerance", "tolerance", "Tolerance"},
                                                    {"--accept", "accept", "May differ in"}}};

/// Each part of `text` that is no flag goes through `plain`, and each flag through `control`.
QString withFlagsReplaced(const std::string& text, const std::function<QString(const QString&)>& plain,
                          const std::function<QString(const ControlName&)>& control) {
  static const QRegularExpression flags(R"((?<![^\s(])--([a-z][a-z-]*)(?![\w/]|\.\w))");
  const QString whole = qs(text)
                            .remove(", in <module>")
                            .replace("`lockstep`", "lockstep")
                            .replace(" with --results", " under Results")
                            .replace("as --calls asked", "as was asked");
  QString replaced;
  qsizetype done = 0;
  for (const QRegularExpressionMatch& match : flags.globalMatch(whole)) {
    const ControlName* own = controlFor(match.captured().toStdString());
    replaced += plain(whole.sliced(done, match.capturedStart() - done));
    replaced += own != nullptr ? control(*own)
                               : plain(QObject::tr("the command line's %1 option").arg(match.captured(1)));
    done = match.capturedEnd();
  }
  return replaced + plain(whole.sliced(done));
}

QString link(std::string_view target, const QString& text) {
  return "<a href='" + qs(target).toHtmlEscaped() + "'>" + text.toHtmlEscaped() + "</a>";
}

QString linkedHtml(const std::string& text) {
  return withFlagsReplaced(
      text, [](const QString& part) { return part.toHtmlEscaped(); },
      [](const ControlName& control) { return link(control.flag, control.label); });
}

bool hasNamedCause(const Comparison& comparison) {
  return !comparison.causes.empty() && comparison.causes.front().kind != CauseKind::unknown;
}

GaugeReading readingOfStages(const Comparison& comparison) {
  GaugeReading reading;
  for (const StageResult& stage : comparison.stages) {
    if (!passes(comparison.verdict()) && &stage != comparison.deciding()) continue;
    const SideResult& side = stage.deciding_side();
    if (const double ratio = side.findings.excess / side.limits.pass_below; !(ratio < reading.ratio))
      reading = {ratio, comparison.stages.size() > 1
                            ? QObject::tr("at the %1").arg(withSpaces(name_of(stage.stage)))
                            : ""};
  }
  const StageResult* deciding = comparison.deciding();
  const std::optional<Assessment> worst =
      deciding != nullptr ? deciding->deciding_side().assessment : std::nullopt;
  if (!passes(comparison.verdict()) && worst &&
      worst->excess > 1.01 * worst->difference.error.peak / worst->worst_limit)
    reading.place =
        reading.place.isEmpty() ? QObject::tr("in the L2 norm") : reading.place + QObject::tr(", in L2");
  return reading;
}

}  // namespace

const ControlName* controlFor(std::string_view flag) {
  const auto* found = std::ranges::find(controlNames, flag, &ControlName::flag);
  return found != controlNames.end() ? found : nullptr;
}

QString inWindowWords(const std::string& text) {
  return withFlagsReplaced(text, std::identity(),
                           [](const ControlName& control) { return QString("“%1”").arg(control.label); });
}

QString findingOf(const Comparison& comparison) {
  if (hasNamedCause(comparison))
    return inWindowWords(comparison.causes.front().name + ": " + comparison.causes.front().detail);
  if (passes(comparison.verdict()) && !comparison.accepted.empty()) {
    std::vector<std::string> names;
    std::ranges::transform(comparison.accepted, std::back_inserter(names), &Cause::name);
    return QObject::tr("They agree once %1 is undone, which you have accepted.").arg(qs(listed(names)));
  }
  if (passes(comparison.verdict()) && comparison.steps && final_difference(comparison) > 0)
    return QObject::tr("Each step is right. They end %1 apart.")
        .arg(qs(format_number(final_difference(comparison), 2)));
  if (comparison.verdict() == Verdict::inconclusive) {
    const Lockstep* lockstep = comparison.calls.lockstep.get();
    if (lockstep != nullptr && !lockstep->failure.empty()) return inWindowWords(lockstep->failure);
    if (const std::vector<std::string> leftOut = comparison.all_left_out(); !leftOut.empty())
      return inWindowWords(leftOut.front());
  }
  const QString all = inWindowWords(explanation(comparison));
  // The gauge says what follows the semicolon of a pass.
  const qsizetype end = all.indexOf(QRegularExpression(passes(comparison.verdict()) ? "[.;] " : R"(\. )"));
  return end < 0 ? all : all.first(end) + ".";
}

QString detailsHtml(const Comparison& comparison) {
  QStringList paragraphs;
  // A cause says more than the figures, but not what became of the input, the blame or the other steps.
  if (!hasNamedCause(comparison) || !comparison.all_left_out().empty() ||
      !comparison.timeline.steps.empty() || (comparison.has_reference() && comparison.at_fault().empty()))
    paragraphs << linkedHtml(explanation(comparison));
  // Many runs can each have a cause, and the report lists them all.
  const std::vector<std::string> found = findings(comparison.causes);
  for (std::size_t i = 0; i < std::min<std::size_t>(2, found.size()); ++i)
    paragraphs << "<b>" + qs(comparison.causes[i].name).toHtmlEscaped() + ":</b> " + linkedHtml(found[i]);
  if (!comparison.causes.empty())
    paragraphs << QObject::tr("<b>What to do:</b> ") + linkedHtml(comparison.causes.front().advice);
  if (const auto groups = group_lines(comparison); comparison.odd_one_out())
    paragraphs << linkedHtml(groups.back());
  // The notes on engines are about their environments, and are kept for the inspector.
  if (comparison.kind != Comparison::Kind::arrays ||
      std::ranges::count(comparison.runs, Run::Origin::file, &Run::origin) > 0)
    paragraphs << linkedHtml(sentences(remarks(comparison)));
  paragraphs.removeAll(QString());
  return paragraphs.join("<br>");
}

QString assumptionsHtml(const Comparison& comparison) {
  QStringList assumed;
  for (const std::string& option : comparison.assumed) assumed << linkedHtml(option);
  QString html = assumed.empty() ? "" : QObject::tr("Assumed, from the data: %1.").arg(assumed.join(", "));
  for (const CauseKind kind : comparison.nearly) {
    if (std::ranges::count(conventions(), kind) > 0 && std::ranges::count(comparison.acceptable, kind) == 0)
      html += " " + link(name_of(kind), QObject::tr("Accept %1, and judge the rest.").arg(qs(name_of(kind))));
  }
  return html;
}

std::optional<GaugeReading> gaugeReadingOf(const Comparison& comparison) {
  const Timeline& timeline = comparison.timeline;
  GaugeReading reading = readingOfStages(comparison);
  if (comparison.kind != Comparison::Kind::arrays && !timeline.steps.empty()) {
    const StepResult& step = timeline.deciding_step();
    reading = {
        step.measure.size() / step.measure.limit,
        QObject::tr("at %1").arg(qs(to_integer(step.name) ? timeline.noun + " " + step.name : step.name))};
  } else if (comparison.steps && comparison.steps->nearest_to_limit) {
    reading = {comparison.steps->nearest_to_limit->excess, QObject::tr("at the last step")};
  } else if (!comparison.accepted.empty()) {
    reading.place = QObject::tr("after what was accepted");
  }
  if (!std::isfinite(reading.ratio) || passes(comparison.verdict()) != (reading.ratio <= 1))
    return std::nullopt;
  return reading;
}

QString shareOfLimit(double ratio) {
  if (ratio == 0) return QObject::tr("No difference");
  if (ratio > 1)
    return QObject::tr("%1 × the limit")
        .arg(qs(format_number(ratio, ratio < 1.1 || (ratio > 99 && ratio < 1e3) ? 3 : 2)));
  return ratio < 0.01 ? QObject::tr("Under 1% of the limit")
                      : QObject::tr("%1% of the limit").arg(qRound(100 * ratio));
}

NextStep nextStepFor(const Comparison& comparison) {
  if (passes(comparison.verdict())) return NextStep::saveReport;
  const bool areFiles = std::ranges::count(comparison.runs, Run::Origin::file, &Run::origin) > 0;
  if (hasNamedCause(comparison) || comparison.calls.lockstep || !comparison.all_left_out().empty())
    return NextStep::showCause;
  if (comparison.kind != Comparison::Kind::arrays)
    return comparison.calls.recordings.size() == 1 ? NextStep::showCause : NextStep::runInLockstep;
  if (!areFiles || comparison.has_reference()) return NextStep::showCause;
  return comparison.operands.input.empty() ? NextStep::addInput : NextStep::addReference;
}

}  // namespace fftscope::ui
