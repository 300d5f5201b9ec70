#include "core/record/recording_pair.hpp"

#include <fmt/format.h>

#include "core/analysis/wording.hpp"
#include "core/record/lined_up_calls.hpp"
#include "core/record/program.hpp"
#include "core/series/series_wording.hpp"

namespace fftscope {
namespace {

bool accepts_scale(const std::vector<CauseKind>& accepted) {
  return std::ranges::count(accepted, CauseKind::scale) > 0;
}

/// Each pair of calls gives an input step and an output step. `step.version` holds the step's index.
Request pair_request(const LinedUpCalls& calls, const Series::Step& step, bool wants_arrays,
                     const std::vector<CauseKind>& accepted) {
  const std::size_t pair = step.version / 2;
  const bool is_output = step.version % 2 == 1;
  Request request{.experiment = {.operation = Operation::unknown}};
  std::array<Array, 2> arrays;
  std::array<Array, 2> fingerprints;
  for (const int side : {0, 1}) {
    const Recording& recording = *calls.recordings.at(side);
    const Call& call = *calls.pairs[pair].at(side);
    const Fingerprint& sums = is_output ? call.output : call.input;
    fingerprints.at(side) = Array::copy_of(sums.data(), {std::ssize(sums)});
    if (const auto kept = recording.kept.find(call.number); kept != recording.kept.end())
      arrays.at(side) = is_output ? kept->second.output : kept->second.input;
  }
  request.experiment.set_format(coarser(format_of(calls.site(pair, 0).signature.number),
                                        format_of(calls.site(pair, 1).signature.number)));
  if (!wants_arrays || arrays[0].empty() || arrays[1].empty()) {
    arrays = fingerprints;
    // The limits are for as few points as a fingerprint has, and it may double a difference.
    request.experiment.iterations = 2;
    if (wants_arrays) {
      request.obstacle = fmt::format(
          "Only the fingerprints of this call were kept, which cannot tell a bug from a value that crossed a "
          "threshold: record both again with --keep-from {}.",
          calls.number(pair));
    }
  }
  request.accepted = accepted;
  if (const double factor = factor_between(calls, pair, is_output, accepts_scale(accepted)); factor != 1)
    arrays[0] =
        Array::generate(arrays[0].shape(), arrays[0].type(), [&](Index i) { return factor * arrays[0][i]; });
  request.sides = {file_run("A", arrays[0]), file_run("B", arrays[1])};
  return request;
}

/// Why inputs that differ at this pair need show no bug; empty if nothing speaks against one.
std::string doubt_of_inputs(const LinedUpCalls& calls, std::size_t pair) {
  for (const int side : {0, 1}) {
    if (const Index threads = calls.recordings.at(side)->threads; threads > 1)
      return fmt::format(
          "{} made its calls from {} threads or processes, in an order that can change from run to run, so "
          "these need not be the same call. Record both programs with one thread in one process.",
          side == 0 ? "A" : "B", threads);
  }
  if (calls.number(pair) - (pair > 0 ? calls.number(pair - 1) : 0) > 1)
    return "The calls just before this one were not judged in both, so the difference may have grown little "
           "by little. Record both programs without --sample.";
  return {};
}

Series series_of_lined_up(const std::shared_ptr<const LinedUpCalls>& calls,
                          const std::vector<CauseKind>& accepted) {
  Series series{.sides = {"A", "B"}, .noun = "step"};
  for (std::size_t place = 0; place < 2 * calls->pairs.size(); ++place) {
    const Call& call = *calls->pairs[place / 2].front();
    const std::string_view side = place % 2 == 0 ? "input" : "output";
    series.steps.push_back({.name = fmt::format("the {} of call {}", side, call.number),
                            .quantity = fmt::format("{}s of site {}", side, call.site + 1),
                            .version = place});
  }
  const auto loader = [=](bool wants_arrays, const Series::Step& step) {
    return pair_request(*calls, step, wants_arrays, accepted);
  };
  series.load = std::bind_front(loader, true);
  series.estimate = std::bind_front(loader, false);
  return series;
}

void withdraw_mismatch(SeriesStudy& series, const std::string& doubt) {
  series.timeline.verdict = series.study.verdict = Verdict::inconclusive;
  for (StepResult& step : series.timeline.steps) step.verdict = std::min(step.verdict, Verdict::inconclusive);
  series.study.obstacle = doubt;
  series.study.causes.clear();
  series.study.nearly.clear();
}

std::string own_fault_text(const Recording& recording, std::string_view name) {
  return recording.verdict == Verdict::mismatch && recording.deciding
             ? fmt::format("By itself, {} is wrong at {}.", name, call_text(recording, *recording.deciding))
             : "";
}

std::string parting_text(const LinedUpCalls& calls, std::size_t pair, bool is_in_transform) {
  const auto named = [&](std::size_t at) {
    return fmt::format("call {} ({})", calls.number(at), calls.site(at, 1).text());
  };
  if (is_in_transform)
    return fmt::format("They part in a transform: B's {} has the same input as A's, and another output.",
                       named(pair));
  return fmt::format("They part in the programs' own code, which in B lies {} {}.",
                     pair > 0 ? "between " + named(pair - 1) + " and" : "before", named(pair));
}

std::string normalisation_text(const LinedUpCalls& calls, std::size_t pair) {
  return fmt::format("The programs normalise at different places: B's input to call {} is A's times {}. {}",
                     calls.number(pair), format_number(moved_normalisation(calls, pair)),
                     is_made_up_for(calls, pair) ? "A later call shows that this is made up for."
                                                 : "No later call shows whether that is made up for: compare "
                                                   "the final results, or add --accept scale.");
}

/// The usual advice on a doubt names options that recordings do not take.
std::string explanation_of_parting(const Study& study) {
  const Doubt doubt = study.deciding() != nullptr ? study.deciding()->doubt : Doubt::none;
  if (study.verdict != Verdict::inconclusive || !study.obstacle.empty() ||
      (doubt != Doubt::cancellation && doubt != Doubt::tiny_noise && doubt != Doubt::gradual_growth &&
       doubt != Doubt::unclear_jump))
    return explanation(study);
  return "That may be a bug, but cancellation or amplified rounding can leave as much in a correct program. "
         "To settle it, save both programs' results, and compare those files with --reference or --spread.";
}

/// Fills in where the recordings first differ, and returns the sentences about it.
std::string locate_difference(const LinedUpCalls& calls, RecordingComparison& comparison) {
  const Timeline& timeline = comparison.series.timeline;
  const std::size_t pair = timeline.deciding / 2;
  comparison.call = calls.number(pair);
  comparison.is_in_transform = timeline.deciding % 2 == 1;
  const bool is_sudden = timeline.deciding_step().precedent.course != Course::gradual;
  // A first mismatch in an output follows on inputs that had already drifted apart, unless those passed.
  const bool inputs_agree = comparison.is_in_transform && passes(timeline.steps[2 * pair].verdict);
  if (const std::string doubt = is_sudden && !inputs_agree ? doubt_of_inputs(calls, pair) : "";
      !doubt.empty()) {
    withdraw_mismatch(comparison.series, doubt);
    return sentences({fmt::format("The inputs of call {} differ.", *comparison.call), doubt});
  }
  return sentences({is_sudden ? parting_text(calls, pair, comparison.is_in_transform)
                              : fmt::format("From call {} on they differ by more than rounding adds up to.",
                                            *comparison.call),
                    growth_text(timeline), explanation_of_parting(comparison.series.study)});
}

}  // namespace

Series series_of_pair(const RecordingPtr& a, const RecordingPtr& b, const std::vector<CauseKind>& accepted) {
  return series_of_lined_up(std::make_shared<LinedUpCalls>(a, b), accepted);
}

RecordingComparison study_pair(Lab& lab, const RecordingPtr& a, const RecordingPtr& b,
                               const std::vector<CauseKind>& accepted, const std::stop_token& stop,
                               const StudyObserver& observer) {
  const auto calls = std::make_shared<LinedUpCalls>(a, b);
  RecordingComparison comparison;
  Timeline& timeline = comparison.series.timeline;
  std::vector<std::string> parts;
  if (!calls->pairs.empty()) {
    comparison.series = study_series(lab, series_of_lined_up(calls, accepted), stop, observer);
    if (passes(timeline.verdict)) {
      parts = {fmt::format("The inputs and outputs of {} agree.", counted(std::ssize(calls->pairs), "call")),
               growth_text(timeline)};
      if (const auto moved = accepts_scale(accepted) ? std::nullopt : first_moved_normalisation(*calls)) {
        parts.push_back(normalisation_text(*calls, *moved));
        if (!is_made_up_for(*calls, *moved)) timeline.verdict = Verdict::inconclusive;
      }
    } else {
      parts = {locate_difference(*calls, comparison)};
    }
  }
  const bool is_partial = calls->pairs.empty() || !calls->remainder.empty() ||
                          a->unjudged() + b->unjudged() > 0 || a->program_status != 0 ||
                          b->program_status != 0;
  if (is_partial || a->verdict == Verdict::mismatch || b->verdict == Verdict::mismatch)
    timeline.verdict = std::max(timeline.verdict, Verdict::inconclusive);
  parts.insert(parts.end(), {calls->remainder, own_fault_text(*a, "A"), own_fault_text(*b, "B")});
  for (const auto& [name, recording] : {std::pair("A", a), {"B", b}}) {
    const std::string gaps = sentences({recording->calls.empty() ? "No call was judged." : "",
                                        unjudged_text(*recording), failure_text(recording->program_status)});
    if (!gaps.empty()) parts.push_back(fmt::format("In {}: {}", name, gaps));
  }
  comparison.series.summary = {timeline.verdict, headline(timeline.verdict), sentences(parts)};
  return comparison;
}

}  // namespace fftscope
