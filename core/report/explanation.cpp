/// The headline and its explanation: what was seen, what it means, and the one next step.
#include <fmt/format.h>

#include "core/record/lockstep/lockstep.hpp"
#include "core/record/recording_series.hpp"
#include "core/report/series_wording.hpp"
#include "core/report/step_wording.hpp"
#include "core/report/wording.hpp"

namespace fftscope {
namespace {

/// "1200 times", to two significant digits.
std::string times(double ratio) {
  // Beside a side of zeros, the bounds are next to nothing.
  if (!(ratio < 1 / float64_format.unit_roundoff())) return "far more than";
  const double rounded = to_number(fmt::format("{:.1e}", ratio)).value_or(ratio);
  return (rounded >= 10 && rounded < 1e7 ? fmt::format("{:.0f}", rounded) : format_number(rounded, 2)) +
         " times";
}

std::string of_peak(double value, double peak) {
  return peak > 0 ? format_share(value / peak) + " the peak" : format_number(value, 2);
}

std::string largest_difference(const Difference& difference, std::string_view noun = "difference") {
  const std::string size = format_number(difference.error.peak);
  return difference.peak() > 0 ? fmt::format("The largest {}, {}, is {}", noun, size,
                                             of_peak(difference.error.peak, difference.peak()))
                               : fmt::format("The largest {} is {}", noun, size);
}

/// How many times the limit for a pass a side's difference is: "7 times what the tolerance allows".
std::string beside_the_limit(const Comparison& comparison, const SideResult& side) {
  std::string_view limit =
      comparison.computed() != nullptr ? "what rounding explains" : "what one transform rounds";
  if (comparison.stated.iterations > 1) limit = "what rounding explains";
  if (comparison.measured_limits.source == LimitSource::measurement) limit = "what the spread allows";
  if (comparison.has_reference() && comparison.computed() == nullptr &&
      side.limits.source != LimitSource::none)
    limit = "what the other side's error allows";
  if (comparison.stated.tolerance > 0) limit = "what the tolerance allows";
  const double factor = side.findings.excess / side.limits.pass_below;
  return fmt::format("{} {}", factor > 1 && factor < 1.1 ? "slightly more than" : times(factor), limit);
}

/// What printing adds to the limit at the peak.
double printing_allowance(const Comparison& comparison, const StageResult& result, double peak) {
  double allowance = 0;
  for (const Run& run : comparison.runs) {
    const auto values = run.stages.find(result.stage);
    if (values == run.stages.end()) continue;
    if (const auto& printed = values->second.values.metadata().printed) allowance += printed->half_unit(peak);
  }
  return allowance;
}

/// How far each side is from a reference that the user gave.
std::string errors_text(const Comparison& comparison, const StageResult& result) {
  std::vector<std::string> errors;
  for (std::size_t run = 0; run < result.reference_errors.size() && comparison.accepted.empty(); ++run) {
    if (!std::isnan(result.reference_errors[run]))
      errors.push_back(
          fmt::format("{} in {}", format_number(result.reference_errors[run], 2), comparison.names[run]));
  }
  return errors.empty() ? ""
                        : fmt::format("The relative L2 error against the reference is {}.", listed(errors));
}

std::string agreement_text(const Comparison& comparison, const StageResult& result) {
  const SideResult& side = result.deciding_side();
  if (!comparison.accepted.empty()) return "With the accepted conventions undone, only rounding is left.";
  if (!result.pair.assessment || !side.assessment) return {};
  if (comparison.stated.tolerance > 0 &&
      side.assessment->difference.relative_l2() <= comparison.stated.tolerance)
    return fmt::format("The relative L2 {} is {}, which is within the tolerance of {}.",
                       comparison.has_reference() ? "error" : "difference",
                       format_number(side.assessment->difference.relative_l2(), 2),
                       format_number(comparison.stated.tolerance));
  if (!comparison.reference.values.empty())
    return sentences(
        {errors_text(comparison, result), side.limits.source == LimitSource::reference
                                              ? "Correct programs err about equally, and these do."
                                              : ""});
  const Assessment& pair = *result.pair.assessment;
  if (pair.difference.unequal == 0)
    return comparison.has_reference() ? "The results are equal, and within rounding of the reference."
                                      : "The results are equal.";
  if (result.pair.bounds.keep == Keep::power || result.pair.bounds.keep == Keep::phase) {
    return fmt::format("The {} differ by {} what {} rounding of the complex values behind them explains.",
                       result.pair.bounds.keep == Keep::power ? "powers" : "phases",
                       format_share(pair.excess), comparison.format.name);
  }
  const double peak = pair.difference.peak();
  const double printing = printing_allowance(comparison, result, peak);
  // The batch member that is nearest to its own limit may be a weak one, far below the peak.
  double limit = pair.worst_limit;
  for (const ErrorBound& member : result.pair.bounds.each) limit = std::max(limit, member.element);
  const bool has_printing = printing > 0.1 * limit || comparison.operands.input.metadata().printed;
  return fmt::format("{}; {} rounding{} explains up to {}, and anything larger would have been caught.",
                     largest_difference(pair.difference), comparison.format.name,
                     has_printing ? " and printing" : "",
                     of_peak(limit * side.limits.pass_below + printing, peak));
}

/// The one step that this user can take to settle a difference that has no proved cause.
std::string next_step(const Comparison& comparison) {
  const bool has_wider_format = comparison.format != float64_format;
  const std::string_view spread =
      "measure how far rounding moves it with `spread`, and give that with --spread";
  if (comparison.kind == Comparison::Kind::recordings)
    return "To settle it, run the second program in `lockstep` with the first, or with its recording.";
  if (comparison.reference_was_set_aside) return {};
  const bool is_step = comparison.history.has_value();
  if (comparison.limits().source == LimitSource::reference ||
      comparison.measured_limits.source == LimitSource::measurement) {
    return is_step ? "To settle it, dump more often before this step, or look for one that a program does in "
                     "a lower precision."
                   : "To settle it, save the programs' steps, and compare the two folders: a bug is a jump "
                     "there.";
  }
  if (!comparison.reference.values.empty())
    return fmt::format(
        "To settle it, compare a second {} result too, such as the CPU's, to show how much rounding the "
        "computation leaves.",
        comparison.format.name);
  const std::string any_computation =
      has_wider_format ? fmt::format("give {} with --reference",
                                     is_step ? "the dumps of a float64 run" : "the result of a float64 run")
                       : std::string(spread);
  const std::string_view by_lockstep = "If you have both programs, `lockstep` settles it with no more work.";
  if (is_step || !comparison.operands.input.empty())
    return fmt::format("To settle it, {}. {}", any_computation, by_lockstep);
  return fmt::format(
      "If the results are one transform or convolution, settle it with --input, and --kernel if there is "
      "one. For any other computation, {}. {}",
      any_computation, by_lockstep);
}

/// For a side that is beyond its limit for a pass, and not proved wrong.
std::string open_difference_text(const Comparison& comparison, const StageResult& result) {
  const SideResult& side = result.deciding_side();
  const auto& assessment = side.what_remains();
  std::string size = "Their shapes do not match.";
  if (assessment && assessment->difference.one_sided > 0) {
    size =
        fmt::format("In {}, only one side is finite.", counted(assessment->difference.one_sided, "element"));
  } else if (assessment) {
    const std::string subject = !comparison.has_reference() ? "They are"
                                                            : comparison.names[&side - result.sides.data()] +
                                                                  " and the reference are";
    const double distance = assessment->difference.relative_l2();
    size = fmt::format("{} {} apart{}, {}.", subject,
                       distance >= 1e-3 && distance < 10 ? format_number(100 * distance, 2) + "%"
                                                         : "a relative " + format_number(distance, 2),
                       side.after_accepting ? " with the accepted conventions undone" : "",
                       beside_the_limit(comparison, side));
  }
  return sentences({size, errors_text(comparison, result),
                    side.innocent_explanation.empty() ? next_step(comparison) : side.innocent_explanation});
}

std::string measured_failure(const Comparison& comparison, const StageResult& result) {
  const auto wrong = comparison.at_fault();
  const bool by_reference = comparison.has_reference() && !wrong.empty();
  const SideResult& side = by_reference ? result.sides[wrong.front()] : result.deciding_side();
  if (!side.repeat_failures.empty()) return "One plan did not behave the same on every execution.";
  if (!comparison.accepted.empty())
    return "More than rounding is left when the accepted conventions are undone.";
  if (!side.assessment) return "The shapes do not match.";
  if (side.assessment->difference.one_sided > 0) return "NaN and Inf are never rounding.";
  if (!side.differs())
    return "The difference is small beside the peak, but not beside the weak values that it lies in.";
  if (side.findings.excess <= side.limits.pass_below)
    return "The difference is within the spread, but rounding has no such cause.";

  const Index members = comparison.bounds_of(result).members.count();
  return fmt::format(
      "{}, and {}{}.",
      largest_difference(side.assessment->difference, comparison.has_reference() ? "error" : "difference"),
      beside_the_limit(comparison, side),
      members > 1 ? fmt::format(", in {} of {} batch members", side.assessment->failing_members, members)
                  : "");
}

std::string blame_text(const Comparison& comparison) {
  if (comparison.blame == Comparison::Blame::undefined_input)
    return "Neither side is wrong, since no library defines the result for such an input.";
  if (comparison.blame == Comparison::Blame::either_may_be_intended)
    return "Each side is exactly a transform of the input, so only you can say which is intended.";
  if (comparison.stated.iterations > 1 && comparison.kind == Comparison::Kind::arrays &&
      comparison.timeline.worst == Verdict::mismatch)
    return fmt::format("It first fails in round {}.", comparison.timeline.deciding_step().name);
  return errors_text(comparison, *comparison.deciding());
}

bool is_open_difference(const Comparison& comparison) {
  if (comparison.verdict() != Verdict::inconclusive || comparison.deciding() == nullptr ||
      !comparison.obstacle.empty())
    return false;
  const SideResult& side = comparison.deciding()->deciding_side();
  return side.findings.excess > side.limits.pass_below;
}

/// What the sides of the deciding stage show, apart from anything that was left out.
std::string sides_text(const Comparison& comparison) {
  const StageResult* result = comparison.deciding();
  if (!comparison.faults.empty() || result == nullptr) return {};
  if (result->verdict() == Verdict::mismatch)
    return sentences({measured_failure(comparison, *result), blame_text(comparison)});
  if (is_open_difference(comparison)) return open_difference_text(comparison, *result);
  if (!comparison.obstacle.empty() && result->deciding_side().differs())
    return std::ranges::count(comparison.left_out, comparison.obstacle) > 0 ? "" : comparison.obstacle;
  if (comparison.kind != Comparison::Kind::arrays || comparison.steps) return {};
  if (passes(comparison.verdict()))
    return sentences(
        {agreement_text(comparison, *result),
         comparison.has_reference() ? "" : "A fault that both share would show only with the input."});
  if (comparison.reference_was_set_aside) return errors_text(comparison, *result);
  const auto& between = result->pair.assessment;
  return comparison.runs.size() > 1 && result->stage != Stage::input && between && between->agrees() &&
                 passes(result->verdict())
             ? "As far as they were compared, the sides agree."
             : "";
}

/// Whether the sides that are beyond their limits may merely be approximate methods.
bool are_nearly_exact(const Comparison& comparison) {
  return comparison.problem && !comparison.steps && comparison.stated.tolerance == 0 &&
         !comparison.causes.empty() && std::ranges::all_of(comparison.causes, [&](const Cause& cause) {
           const auto& assessment = comparison.deciding()->sides[cause.run].assessment;
           // Noise that is just over its limit is so only in a few places.
           return cause.kind == CauseKind::unknown && assessment &&
                  (!cause.region || assessment->excess < 2) &&
                  assessment->difference.relative_l2() < nearly_exact;
         });
}

std::string headline_of_mismatch(const Comparison& comparison) {
  std::vector<std::string> wrong;
  for (const std::size_t run : comparison.at_fault()) wrong.push_back(comparison.names[run]);
  std::string lead = "Mismatch";
  if (comparison.steps) {
    lead += " in " + shown_step_text(comparison);
  } else if (comparison.stages.size() > 1) {
    lead += " at the " + name_of(*comparison.first_mismatch());
  }
  const bool is_one = wrong.size() == 1;
  if (wrong.empty()) return lead + ".";
  if (wrong.size() == 2 && comparison.runs.size() == 2) return lead + ": both differ from the reference.";
  if (comparison.blame == Comparison::Blame::by_convention)
    return fmt::format("{}: {} {} another convention.", lead, listed(wrong), is_one ? "follows" : "follow");
  if (!comparison.has_reference() && comparison.blame == Comparison::Blame::by_measurement)
    return fmt::format("{}: {} {} from the others.", lead, listed(wrong), is_one ? "differs" : "differ");
  return fmt::format("{}: {} {} {}.", lead, listed(wrong), is_one ? "is" : "are",
                     are_nearly_exact(comparison) ? "not exact" : "wrong");
}

}  // namespace

std::string headline(Verdict verdict) {
  switch (verdict) {
    case Verdict::identical: return "Identical.";
    case Verdict::rounding: return "Rounding only.";
    case Verdict::inconclusive: return "Inconclusive.";
    case Verdict::mismatch: break;
  }
  return "Mismatch.";
}

std::string headline(const Comparison& comparison) {
  const Verdict verdict = comparison.verdict();
  if (const auto& lockstep = comparison.calls.lockstep)
    return lockstep->location.empty()
               ? headline(verdict)
               : fmt::format("{} {}.", verdict == Verdict::mismatch ? "Mismatch" : "Inconclusive",
                             lockstep->location);
  if (comparison.calls.recordings.size() == 1 && comparison.calls.call) {
    const Recording& recording = *comparison.calls.recordings.front();
    return fmt::format("{} at {}.", verdict == Verdict::mismatch ? "Mismatch" : "Inconclusive",
                       call_text(recording, *recording.deciding));
  }
  if (is_open_difference(comparison)) return "Inconclusive: they differ, and no cause is proved.";
  if (passes(verdict) && verdict != Verdict::identical && comparison.stated.tolerance > 0)
    return "Within the tolerance.";
  return verdict == Verdict::mismatch ? headline_of_mismatch(comparison) : headline(verdict);
}

std::string explanation(const Comparison& comparison) {
  const std::string left_out = sentences(comparison.all_left_out());
  const Timeline& timeline = comparison.timeline;
  if (comparison.calls.lockstep) return sentences({comparison.calls.account, left_out});
  if (comparison.calls.recordings.size() == 1)
    return sentences({sides_text(comparison), comparison.calls.account, left_out});
  if (comparison.steps)
    return sentences(
        {steps_lead_text(comparison), sides_text(comparison), left_out, final_difference_text(comparison)});
  if (comparison.kind == Comparison::Kind::arrays) {
    const bool has_difference =
        comparison.deciding() != nullptr && comparison.deciding()->deciding_side().differs();
    return has_difference ? sentences({sides_text(comparison), growth_text(timeline), left_out})
                          : sentences({left_out, sides_text(comparison), growth_text(timeline)});
  }
  const std::string lead =
      comparison.kind == Comparison::Kind::recordings ? comparison.calls.account : lead_text(timeline);
  if (!passes(timeline.worst))
    return sentences({lead, growth_text(timeline), sides_text(comparison), largest_text(timeline), left_out});
  const bool is_unchecked = comparison.kind == Comparison::Kind::folders && passes(comparison.verdict()) &&
                            !comparison.has_reference();
  return sentences({left_out, lead, growth_text(timeline),
                    is_unchecked ? "A fault that both share would show only with a reference." : ""});
}

}  // namespace fftscope
