#include "core/analysis/wording.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

std::string doubt_text(Doubt doubt) {
  switch (doubt) {
    case Doubt::empty: return "Both arrays are empty, so there is nothing to compare.";
    case Doubt::non_finite_input:
      return "The input has NaN or Inf, or its exact result overflows, so nothing can be said of rounding.";
    case Doubt::non_finite_in_both:
      return "Both have NaN or Inf in the same places, which is never a pass; the rest agrees.";
    case Doubt::whole_numbers:
      return "The values were saved as whole numbers and differ by at most 1, which hides whether rounding "
             "explains it: save them as floats.";
    case Doubt::cancellation:
      return "That is over the limit, but small and evenly spread, as cancellation in a convolution leaves "
             "it. Only the input can settle this: give --input, and --kernel if there is one.";
    case Doubt::paired_members:
      return "A weak batch member is off by no more than its neighbour's rounding, which a real transform of "
             "odd length can pass on. Only the input can settle this: give --input.";
    case Doubt::printed_input:
      return "The two agree, but the input was printed with too few digits to check them against: save it in "
             "binary.";
    case Doubt::none: break;
  }
  return {};
}

std::string of_peak(double value, double peak) {
  return peak > 0 ? format_number(value / peak, 2) + " of the peak" : format_number(value, 2);
}

std::string largest_difference(const Difference& difference, std::string_view noun = "difference") {
  return fmt::format("The largest {}, {}, is {}", noun, format_number(difference.error.peak),
                     of_peak(difference.error.peak, difference.peak()));
}

/// What printing adds to the limit at the peak.
double printing_allowance(const Study& study, const StageResult& result, double peak) {
  double allowance = 0;
  for (const Run& run : study.runs) {
    const auto values = run.stages.find(result.stage);
    if (values == run.stages.end()) continue;
    if (const auto& printed = values->second.values.meaning().printed) allowance += printed->half_unit(peak);
  }
  return allowance;
}

std::string passing_text(const Study& study, const StageResult& result) {
  const Assessment& pair = *result.pair.assessment;
  const double peak = pair.difference.peak();
  const double printing = printing_allowance(study, result, peak);
  std::string text =
      pair.difference.unequal == 0 ? "The results are equal" : largest_difference(pair.difference);
  if (study.verdict == Verdict::rounding) {
    text += fmt::format("; {} rounding{} explains up to {}, and anything larger would have been caught.",
                        study.format.name, printing > 0.1 * pair.worst_limit ? " and printing" : "",
                        of_peak(pair.worst_limit + printing, peak));
  } else {
    text += study.has_reference() ? ", and within rounding of the reference." : ".";
  }
  if (!study.has_reference()) text += " A fault that both share would show only with the input.";
  return text;
}

std::string failing_text(const Study& study, const StageResult& result) {
  const auto wrong = study.at_fault();
  const bool by_reference = study.has_reference() && !wrong.empty();
  const auto& assessment = by_reference ? result.sides[wrong.front()].assessment : result.pair.assessment;
  if (by_reference && !result.sides[wrong.front()].lapses.empty())
    return "One plan did not behave the same on every execution.";
  if (!assessment) return "The shapes do not match.";
  if (assessment->difference.one_sided > 0) return "NaN and Inf are never rounding.";
  const Index members = (by_reference ? result.reference_limits : result.pair.limits).members.count();
  std::string text = fmt::format(
      "{}, and {} times what rounding explains{}.",
      largest_difference(assessment->difference, by_reference ? "error" : "difference"),
      std::isfinite(assessment->excess) ? format_number(assessment->excess, 2) : "countless",
      members > 1 ? fmt::format(", in {} of {} batch members", assessment->failing_members, members) : "");
  if (study.drift.first_failing_round)
    text += fmt::format(" It first fails in round {}.", *study.drift.first_failing_round);
  if (!study.has_reference()) {
    const bool unexplained = !study.causes.empty() && study.causes.front().name == "unknown";
    text += unexplained ? " Heavy cancellation in a convolution could also do that; the input would tell."
                        : (wrong.empty() ? " The input would tell which side is wrong." : "");
  }
  return text;
}

std::string stage_line(const Study& study, const StageResult& result) {
  std::string line = fmt::format("  {:<16} {:<13}", name_of(result.stage), name_of(result.verdict));
  std::vector<std::string> errors;
  for (std::size_t run = 0; run < study.runs.size(); ++run) {
    const auto& assessment = result.sides[run].assessment;
    if (!assessment || result.verdict == Verdict::identical) continue;
    errors.push_back(
        fmt::format("{}: {}", study.names[run], format_number(assessment->difference.relative_l2(), 2)));
  }
  return "  " + std::string(trimmed(fmt::format("{}{}", line, fmt::join(errors, "   "))));
}

void add_drift_lines(const Study& study, std::vector<std::string>& lines) {
  const std::size_t rounds = study.drift.limits.size();
  lines.emplace_back("\nRelative L2 error by round:");
  for (std::size_t round = 1; round <= rounds;
       round = round == rounds ? rounds + 1 : std::min(rounds, round * 2)) {
    std::string line =
        fmt::format("  {:<6} limit: {}", round, format_number(study.drift.limits[round - 1], 2));
    for (std::size_t run = 0; run < study.runs.size(); ++run) {
      if (const double error = study.drift.errors[run][round - 1]; !std::isnan(error))
        line += fmt::format("   {}: {}", study.names[run], format_number(error, 2));
    }
    lines.push_back(line);
  }
}

}  // namespace

std::string headline(const Study& study) {
  switch (study.verdict) {
    case Verdict::identical: return "Identical.";
    case Verdict::rounding: return "Rounding only.";
    case Verdict::inconclusive: return "Inconclusive.";
    case Verdict::mismatch: break;
  }
  std::vector<std::string> wrong;
  for (const std::size_t run : study.at_fault()) wrong.push_back(study.names[run]);
  const std::string where = study.stages.size() > 1 ? " at the " + name_of(*study.first_mismatch()) : "";
  if (wrong.empty()) return fmt::format("Mismatch{}.", where);
  if (wrong.size() == 2 && study.runs.size() == 2)
    return fmt::format("Mismatch{}: both differ from the reference.", where);
  return fmt::format("Mismatch{}: {} {} wrong.", where, listed(wrong), wrong.size() > 1 ? "are" : "is");
}

std::string explanation(const Study& study) {
  const StageResult* result = study.deciding();
  if (!study.obstacle.empty() || result == nullptr) return study.obstacle;
  if (study.verdict == Verdict::mismatch) return failing_text(study, *result);
  if (result->doubt == Doubt::cancellation && result->pair.assessment)
    return largest_difference(result->pair.assessment->difference) + ". " + doubt_text(result->doubt);
  return passes(study.verdict) && result->pair.assessment ? passing_text(study, *result)
                                                          : doubt_text(result->doubt);
}

std::string finding(const Cause& cause) {
  std::string text = cause.detail;
  if (cause.residual && cause.name != "not-written") {
    const std::string_view lead =
        cause.region ? "Elsewhere" : (cause.name == "reduced-precision" ? "On that footing" : "Undone");
    text += *cause.residual == 0 ? fmt::format(" {}, they are equal.", lead)
                                 : fmt::format(" {}, they differ by {}, which is rounding.", lead,
                                               format_number(*cause.residual, 2));
  }
  return text;
}

std::vector<std::string> group_lines(const Study& study) {
  std::vector<std::string> lines;
  const StageResult* result = study.deciding();
  if (study.runs.size() < 3 || result == nullptr || !study.obstacle.empty()) return lines;
  for (std::size_t group = 0; group < study.runs.size(); ++group) {
    std::vector<std::string> names;
    for (std::size_t run = 0; run < study.runs.size(); ++run) {
      if (result->sides[run].group == group && result->sides[run].verdict) names.push_back(study.names[run]);
    }
    if (names.empty()) continue;
    const SideResult& side = result->sides[group];
    const std::string judgement = side.assessment || side.verdict != Verdict::identical
                                      ? name_of(*side.verdict)
                                      : (study.has_reference() ? "the reference" : "the baseline");
    lines.push_back(
        fmt::format("{}{}: {}", listed(names), names.size() > 1 ? " (equal bit for bit)" : "", judgement));
  }
  if (const auto odd = study.odd_one_out())
    lines.push_back(fmt::format("The odd one out is {}{}.", study.names[*odd],
                                passes(study.verdict) ? ", by rounding only" : ""));
  return lines;
}

std::string format_seconds(double seconds) {
  return seconds < 1 ? format_number(seconds * 1e3) + " ms" : format_number(seconds) + " s";
}

std::string study_text(const Study& study) {
  std::vector<std::string> lines{headline(study) + " " + explanation(study)};
  for (const Cause& cause : study.causes)
    lines.push_back(fmt::format("\n{}: {}\n  {}", cause.name, finding(cause), cause.advice));
  if (!study.notes.empty()) lines.emplace_back();
  lines.insert(lines.end(), study.notes.begin(), study.notes.end());
  if (const auto groups = group_lines(study); !groups.empty())
    lines.push_back(
        fmt::format("\nAt the {}:\n  {}", name_of(study.deciding()->stage), fmt::join(groups, "\n  ")));
  if (study.stages.size() > 1 && study.obstacle.empty()) {
    lines.emplace_back(study.has_reference() ? "\nStages, with each relative L2 error against the reference:"
                                             : "\nStages:");
    for (const StageResult& result : study.stages) lines.push_back(stage_line(study, result));
  }
  if (!study.drift.limits.empty()) add_drift_lines(study, lines);
  lines.emplace_back();
  for (std::size_t i = 0; i < study.runs.size(); ++i) {
    const Run& run = study.runs[i];
    const Timings& time = run.timings;
    if (run.origin == Run::Origin::file) {
      if (study.runs.size() == 2) lines.push_back(fmt::format("{}: {}", study.names[i], run.engine));
    } else if (run.error.empty()) {
      lines.push_back(fmt::format("{}: plan {}, upload {}, execute {}, download {}", study.names[i],
                                  format_seconds(time.plan), format_seconds(time.upload),
                                  format_seconds(time.execute), format_seconds(time.download)));
    }
  }
  return std::string(trimmed(fmt::format("{}", fmt::join(lines, "\n")))) + "\n";
}

}  // namespace fftscope
