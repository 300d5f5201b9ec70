#include "core/record/recording_pair.hpp"

#include <fmt/format.h>

#include "core/compare/series/compare_series.hpp"
#include "core/record/lined_up_calls.hpp"
#include "core/record/program.hpp"

namespace fftscope {
namespace {

bool accepts_scale(const std::vector<CauseKind>& accepted) {
  return std::ranges::count(accepted, CauseKind::scale) > 0;
}

/// Why inputs that differ at this pair need show no bug; empty if nothing speaks against one.
std::string why_inputs_may_differ(const LinedUpCalls& calls, std::size_t pair) {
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

/// Each pair of calls gives an input step and an output step. `step.version` holds the step's index.
ArrayRequest pair_request(const LinedUpCalls& calls, const Step& step, bool wants_arrays,
                          const std::vector<CauseKind>& accepted) {
  const std::size_t pair = step.version / 2;
  const bool is_output = step.version % 2 == 1;
  ArrayRequest request{.experiment = {.operation = Operation::unknown}};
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
    request.obstacle = fmt::format(
        "Only the fingerprints of this call were kept, which cannot tell a bug from a value that crossed a "
        "threshold: record both again with --keep-from {}.",
        calls.number(pair));
  }
  request.accepted = accepted;
  const bool has_equal_inputs = relative_distance(calls.pairs[pair][0]->input, calls.pairs[pair][1]->input) <
                                64 * request.experiment.format()->unit_roundoff();
  if (std::string reason = is_output && has_equal_inputs ? "" : why_inputs_may_differ(calls, pair);
      !reason.empty())
    request.obstacle = std::move(reason);
  if (const double factor = factor_between(calls, pair, is_output, accepts_scale(accepted)); factor != 1)
    arrays[0] =
        Array::generate(arrays[0].shape(), arrays[0].type(), [&](Index i) { return factor * arrays[0][i]; });
  request.sides = {file_run("A", arrays[0]), file_run("B", arrays[1])};
  return request;
}

Timeline timeline_of_lined_up(const std::shared_ptr<const LinedUpCalls>& calls,
                              const std::vector<CauseKind>& accepted) {
  Timeline series{.sides = {"A", "B"}, .noun = "step"};
  for (std::size_t place = 0; place < 2 * calls->pairs.size(); ++place) {
    const Call& call = *calls->pairs[place / 2].front();
    const std::string_view side = place % 2 == 0 ? "input" : "output";
    series.steps.push_back({{.name = fmt::format("the {} of call {}", side, call.number),
                             .quantity = fmt::format("{}s of site {}", side, call.site + 1),
                             .version = place}});
  }
  const auto loader = [=](bool wants_arrays, const Step& step) {
    return pair_request(*calls, step, wants_arrays, accepted);
  };
  series.load = std::bind_front(loader, true);
  series.estimate = std::bind_front(loader, false);
  return series;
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
    return fmt::format(
        "They first differ in a transform: B's {} has the same input as A's, and another output.",
        named(pair));
  return fmt::format("They first differ in the programs' own code, which in B lies {} {}.",
                     pair > 0 ? "between " + named(pair - 1) + " and" : "before", named(pair));
}

std::string normalisation_text(const LinedUpCalls& calls, std::size_t pair) {
  return fmt::format("The programs normalise at different places: B's input to call {} is A's times {}. {}",
                     calls.number(pair), format_number(moved_normalisation(calls, pair)),
                     is_made_up_for(calls, pair) ? "A later call shows that this is made up for."
                                                 : "No later call shows whether that is made up for: compare "
                                                   "the final results, or add --accept scale.");
}

/// Fills in where the recordings first differ.
void locate_difference(const LinedUpCalls& calls, Comparison& comparison) {
  const Timeline& timeline = comparison.timeline;
  const std::size_t step = timeline.earlier_jump.value_or(timeline.deciding);
  const std::size_t pair = step / 2;
  CallFindings& found = comparison.calls;
  found.call = calls.number(pair);
  found.is_in_transform = step % 2 == 1;
  if (!why_inputs_may_differ(calls, pair).empty() &&
      comparison.obstacle == why_inputs_may_differ(calls, pair)) {
    found.account = fmt::format("The inputs of call {} differ.", *found.call);
  } else if (timeline.steps[step].history.grew_gradually) {
    found.account =
        fmt::format("From call {} on they differ by more than one transform rounds.", *found.call);
  } else {
    found.account = parting_text(calls, pair, found.is_in_transform);
  }
  if (timeline.earlier_jump)
    found.account += fmt::format(" The first fault that is proved is in {}.", timeline.deciding_step().name);
}

void note_agreement(const LinedUpCalls& calls, const std::vector<CauseKind>& accepted,
                    Comparison& comparison) {
  comparison.calls.account =
      fmt::format("The inputs and outputs of {} agree.", counted(std::ssize(calls.pairs), "call"));
  const auto moved = accepts_scale(accepted) ? std::nullopt : first_moved_normalisation(calls);
  if (!moved) return;
  const std::string text = normalisation_text(calls, *moved);
  if (is_made_up_for(calls, *moved)) {
    comparison.calls.account += " " + text;
  } else {
    comparison.left_out.push_back(text);
  }
}

/// What keeps a pass from one recording, whatever the other holds.
std::vector<std::string> gaps_of(const Recording& recording, std::string_view name) {
  const std::string gaps =
      sentences({recording.calls.empty() ? "No call was judged." : "", sentences(recording.left_out()),
                 failure_text(recording.program_status)});
  return {own_fault_text(recording, name), gaps.empty() ? "" : fmt::format("In {}: {}", name, gaps)};
}

}  // namespace

Comparison compare_recordings(EnginePool& pool, const RecordingPtr& a, const RecordingPtr& b,
                              const std::vector<CauseKind>& accepted, const std::stop_token& stop,
                              const ComparisonObserver& observer) {
  const auto calls = std::make_shared<LinedUpCalls>(a, b);
  Comparison comparison;
  if (!calls->pairs.empty()) {
    comparison = compare_series(pool, timeline_of_lined_up(calls, accepted), stop, observer);
    passes(comparison.timeline.worst) ? note_agreement(*calls, accepted, comparison)
                                      : locate_difference(*calls, comparison);
  }
  comparison.kind = Comparison::Kind::recordings;
  comparison.calls.recordings = {a, b};
  comparison.calls.count = std::ssize(calls->pairs);

  comparison.left_out.push_back(calls->remainder);
  std::ranges::copy(gaps_of(*a, "A"), std::back_inserter(comparison.left_out));
  std::ranges::copy(gaps_of(*b, "B"), std::back_inserter(comparison.left_out));
  if (const Index unpaired = std::min(a->call_count, b->call_count) - comparison.calls.count;
      unpaired > 0 && calls->remainder.empty())
    comparison.left_out.push_back(
        fmt::format("{} could not be compared, for want of a judged partner.", counted(unpaired, "call")));
  std::erase(comparison.left_out, "");
  return comparison;
}

}  // namespace fftscope
