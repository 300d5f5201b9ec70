#include "core/report/wording.hpp"

#include <fmt/ranges.h>

#include "core/compare/fleet.hpp"
#include "core/report/series_wording.hpp"
#include "core/report/step_wording.hpp"

namespace fftscope {
namespace {

std::string stage_line(const Comparison& comparison, const StageResult& result) {
  std::string line = fmt::format("  {:<16} {:<13}", name_of(result.stage), name_of(result.verdict()));
  std::vector<std::string> errors;
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    const auto& assessment = result.sides[run].assessment;
    if (!assessment || result.verdict() == Verdict::identical) continue;
    errors.push_back(
        fmt::format("{}: {}", comparison.names[run], format_number(assessment->difference.relative_l2(), 2)));
  }
  return "  " + std::string(trimmed(fmt::format("{}{}", line, fmt::join(errors, "   "))));
}

void add_drift_lines(const Comparison& comparison, std::vector<std::string>& lines) {
  const std::size_t rounds = comparison.timeline.steps.size();
  lines.emplace_back("\nRelative L2 error by round:");
  for (std::size_t round = 1; round <= rounds;
       round = round == rounds ? rounds + 1 : std::min(rounds, round * 2)) {
    const StepMeasure& measure = comparison.timeline.steps[round - 1].measure;
    std::string line = fmt::format("  {:<6} limit: {}", round, format_number(measure.limit, 2));
    for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
      if (const double error = measure.errors[run]; !std::isnan(error))
        line += fmt::format("   {}: {}", comparison.names[run], format_number(error, 2));
    }
    lines.push_back(line);
  }
}

/// What was assumed, the causes with their advice, the remarks and the groups.
std::vector<std::string> finding_lines(const Comparison& comparison) {
  std::vector<std::string> lines;
  if (!comparison.assumed.empty()) lines.push_back(assumptions(comparison));
  const std::vector<std::string> found = findings(comparison.causes);
  for (std::size_t i = 0; i < found.size(); ++i) {
    const Cause& cause = comparison.causes[i];
    lines.push_back(fmt::format("\n{}: {}", cause.name, found[i]));
    if (i + 1 == found.size() || comparison.causes[i + 1].advice != cause.advice)
      lines.push_back("  " + cause.advice);
  }
  if (const auto more = remarks(comparison); !more.empty())
    lines.push_back(fmt::format("\n{}", fmt::join(more, "\n")));
  if (is_fleet_check(comparison)) {
    lines.push_back("\n" + fleet_of(comparison).text());
  } else if (const auto groups = group_lines(comparison); !groups.empty()) {
    lines.push_back(
        fmt::format("\nAt the {}:\n  {}", name_of(comparison.deciding()->stage), fmt::join(groups, "\n  ")));
  }
  return lines;
}

}  // namespace

std::string finding(const Cause& cause) {
  if (!cause.residual || cause.kind == CauseKind::not_written) return cause.detail;
  if (cause.leaves_more_than_rounding)
    return fmt::format("{} {}, a relative difference of {} is left, which is more than rounding.",
                       cause.detail, cause.region ? "Everywhere else" : "With that undone",
                       format_number(*cause.residual, 2));
  if (cause.kind == CauseKind::reduced_precision && *cause.residual > 0)
    return fmt::format("{} The relative difference that is left is {}.", cause.detail,
                       format_number(*cause.residual, 2));
  return fmt::format("{} {}, {}.", cause.detail, cause.region ? "Everywhere else" : "With that undone",
                     *cause.residual == 0 ? "they are equal"
                                          : fmt::format("their relative difference is {}, which is rounding",
                                                        format_number(*cause.residual, 2)));
}

std::vector<std::string> findings(const std::vector<Cause>& causes) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < causes.size(); ++i) {
    const bool shares_proof = i + 1 < causes.size() && causes[i + 1].residual == causes[i].residual &&
                              causes[i + 1].kind != causes[i].kind;
    texts.push_back(shares_proof ? causes[i].detail : finding(causes[i]));
  }
  return texts;
}

std::vector<std::string> remarks(const Comparison& comparison) {
  std::vector<std::string> lines;
  if (!comparison.nearly.empty()) {
    lines.push_back(fmt::format("A hint, not a proof: undoing {} removes most of the difference.",
                                listed(names_of(comparison.nearly))));
  }
  const std::vector<std::string> accepted = findings(comparison.accepted);
  for (std::size_t i = 0; i < accepted.size(); ++i) {
    const Cause& cause = comparison.accepted[i];
    lines.push_back(fmt::format("Accepted {}: {}", cause.name,
                                passes(comparison.verdict()) ? accepted[i] : cause.detail));
  }
  lines.insert(lines.end(), comparison.notes.begin(), comparison.notes.end());
  lines.insert(lines.end(), comparison.timeline.notes.begin(), comparison.timeline.notes.end());
  return lines;
}

std::string assumptions(const Comparison& comparison) {
  return comparison.assumed.empty()
             ? ""
             : fmt::format("Assumed, from the data: {}", fmt::join(comparison.assumed, " "));
}

std::vector<std::string> group_lines(const Comparison& comparison) {
  std::vector<std::string> lines;
  const StageResult* result = comparison.deciding();
  if (comparison.runs.size() < 3 || result == nullptr || !comparison.obstacle.empty()) return lines;
  for (std::size_t group = 0; group < comparison.runs.size(); ++group) {
    std::vector<std::string> names;
    for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
      if (result->sides[run].group == group && result->sides[run].is_present)
        names.push_back(comparison.names[run]);
    }
    if (names.empty()) continue;
    const SideResult& side = result->sides[group];
    const std::string judgement = side.assessment || side.verdict() != Verdict::identical
                                      ? name_of(*side.verdict())
                                      : (comparison.has_reference() ? "the reference" : "the baseline");
    lines.push_back(
        fmt::format("{}{}: {}", listed(names), names.size() > 1 ? " (equal bit for bit)" : "", judgement));
  }
  if (const auto odd = comparison.odd_one_out())
    lines.push_back(fmt::format("The odd one out is {}{}.", comparison.names[*odd],
                                passes(comparison.verdict()) ? ", by rounding only" : ""));
  return lines;
}

std::string format_seconds(double seconds) {
  return seconds < 1 ? format_number(seconds * 1e3) + " ms" : format_number(seconds) + " s";
}

std::string comparison_text(const Comparison& comparison) {
  std::vector<std::string> lines{sentences({headline(comparison), explanation(comparison)})};
  std::ranges::copy(finding_lines(comparison), std::back_inserter(lines));
  if (is_fleet_check(comparison)) return fmt::format("{}", fmt::join(lines, "\n"));
  if (comparison.kind != Comparison::Kind::arrays)
    return fmt::format(
        "{}\n{}", fmt::join(lines, "\n"),
        comparison.kind == Comparison::Kind::folders ? "\n" + steps_table(comparison.timeline) : "");
  if (comparison.steps) {
    std::ranges::copy(step_lines(comparison), std::back_inserter(lines));
  } else if (comparison.stages.size() > 1 && comparison.obstacle.empty()) {
    lines.emplace_back(comparison.has_reference()
                           ? "\nStages, with each relative L2 error against the reference:"
                           : "\nStages:");
    for (const StageResult& result : comparison.stages) lines.push_back(stage_line(comparison, result));
  }
  if (!comparison.timeline.steps.empty() && !comparison.steps) add_drift_lines(comparison, lines);
  lines.emplace_back();
  for (std::size_t i = 0; i < comparison.runs.size(); ++i) {
    const Run& run = comparison.runs[i];
    const Timings& time = run.timings;
    if (run.origin == Run::Origin::file) {
      if (comparison.runs.size() == 2)
        lines.push_back(fmt::format("{}: {}", comparison.names[i], run.engine));
    } else if (run.error.empty()) {
      lines.push_back(fmt::format("{}: plan {}, upload {}, execute {}, download {}", comparison.names[i],
                                  format_seconds(time.plan), format_seconds(time.upload),
                                  format_seconds(time.execute), format_seconds(time.download)));
    }
  }
  if (!comparison.reference.values.empty()) lines.push_back("Reference: " + comparison.reference.source);
  return std::string(trimmed(fmt::format("{}", fmt::join(lines, "\n")))) + "\n";
}

}  // namespace fftscope
