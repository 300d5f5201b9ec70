#include "core/record/recording_pair.hpp"

#include <fmt/format.h>

#include "core/compare/series/compare_series.hpp"
#include "core/record/lined_up_calls.hpp"
#include "core/record/program.hpp"

namespace fftscope {
namespace {

constexpr std::array<std::string_view, 2> recording_names{"A", "B"};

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
          recording_names.at(side), threads);
  }
  const bool has_skipped = calls.recordings[0]->unjudged() + calls.recordings[1]->unjudged() > 0;
  if (has_skipped && calls.pairs[pair].call->number - (pair > 0 ? calls.pairs[pair - 1].call->number : 0) > 1)
    return "The calls just before this one were not judged in both, so the difference may have grown little "
           "by little. Record both programs without --sample.";
  return {};
}

Array multiplied(const Array& values, double factor) {
  return Array::generate(values.shape(), values.type(), [&](Index i) { return factor * values[i]; });
}

/// The factor that brings one array nearest to another.
double fitted_factor(const Array& from, const Array& to) {
  double product = 0;
  for (Index i = 0; i < from.size(); ++i) product += (std::conj(from[i]) * to[i]).real();
  const double factor = product / std::pow(magnitude_of(from).l2, 2);
  return std::isnormal(factor) ? factor : 1;
}

/// A's in B's form, and B's. Fingerprints stand in for arrays that were not kept.
std::array<Array, 2> sides_of(const LinedUpCalls::Pair& pair, record::Side side) {
  const CallValues& call = *pair.call;
  if (pair.has_arrays())
    return side == record::input_side ? comparable_inputs(call, pair.partners)
                                      : std::array{handed_output(call, pair.partners), call.arrays.at(side)};
  const MemberRun& run = pair.partners.front();
  const auto sums_of = [side](const CallValues& own) {
    return Array::copy_of(own.fingerprints.at(side).data(), {std::tuple_size_v<Fingerprint>});
  };
  return {multiplied(sums_of(*run.call), factor_of(call, run, side)), sums_of(call)};
}

/// Each pair of calls gives an input step and an output step. `step.version` holds the step's index.
ArrayRequest pair_request(const LinedUpCalls& calls, const Step& step,
                          const std::vector<CauseKind>& accepted) {
  const LinedUpCalls::Pair& pair = calls.pairs[step.version / 2];
  const record::Side side = record::both_sides.at(step.version % 2);
  ArrayRequest request{.experiment = {.operation = Operation::unknown}, .accepted = accepted};
  const NumberFormat format = coarser(format_of(pair.call->signature().number),
                                      format_of(pair.partners.front().call->signature().number));
  request.experiment.set_format(format);
  if (!pair.has_arrays()) {
    // The limits are for as few points as a fingerprint has, and it may double a difference.
    request.experiment.iterations = 2;
    request.obstacle = fmt::format(
        "Only the fingerprints of this call were kept, which cannot tell a bug from a value that crossed a "
        "threshold: record both again with --keep-from {}, or run the programs in `lockstep`.",
        std::min(pair.call->number, pair.partners.front().call->number));
  }
  if (std::string reason = why_inputs_may_differ(calls, step.version / 2); !reason.empty())
    request.obstacle = std::move(reason);
  auto [of_a, of_b] = sides_of(pair, side);
  // A fit is less exact than a factor that is known.
  if (const double factor = accepts_scale(accepted) ? fitted_factor(of_a, of_b) : 1;
      std::abs(factor - 1) > 1e-3)
    of_a = multiplied(of_a, factor);
  request.sides = {file_run("A", of_a), file_run("B", of_b)};
  return request;
}

Timeline timeline_of_lined_up(const std::shared_ptr<const LinedUpCalls>& calls,
                              const std::vector<CauseKind>& accepted) {
  Timeline series{.sides = {"A", "B"}, .noun = "step"};
  std::map<CallSitePtr, std::size_t> sites;
  for (std::size_t place = 0; place < 2 * calls->pairs.size(); ++place) {
    const CallValues& call = *calls->pairs[place / 2].call;
    const std::string_view side = place % 2 == 0 ? "input" : "output";
    series.steps.push_back(
        {{.name = fmt::format("the {} of call {}", side, call.number),
          .quantity = fmt::format("{}s at call site {}", side,
                                  sites.try_emplace(call.site, sites.size() + 1).first->second),
          .version = place,
          .bytes = std::ssize(call.arrays.at(place % 2).bytes())}});
  }
  series.load = [=](const Step& step) { return pair_request(*calls, step, accepted); };
  return series;
}

std::string own_fault_text(const Recording& recording, std::string_view name) {
  return recording.verdict == Verdict::mismatch && recording.deciding
             ? fmt::format("By itself, {} is wrong at {}.", name, call_text(recording, *recording.deciding))
             : "";
}

/// A transform that is right for its own input has only passed on a difference that was there already.
bool has_wrong_transform(const LinedUpCalls& calls, const LinedUpCalls::Pair& pair) {
  const auto is_wrong = [&](int side, Index number) {
    return !passes(
        std::ranges::lower_bound(calls.recordings.at(side)->calls, number, {}, &Call::number)->verdict);
  };
  return is_wrong(1, pair.call->number) || std::ranges::any_of(pair.partners, [&](const MemberRun& run) {
           return is_wrong(0, run.call->number);
         });
}

std::string parting_text(const LinedUpCalls& calls, std::size_t pair, bool is_in_transform) {
  const auto named = [&](std::size_t at) {
    return fmt::format("call {} ({})", calls.pairs[at].call->number, calls.pairs[at].call->site->text());
  };
  if (is_in_transform)
    return fmt::format(
        "They first differ in a transform: B's {} has the same input as A's, and another output.",
        named(pair));
  return fmt::format("They first differ in the programs' own code, which in B lies {} {}.",
                     pair > 0 ? "between " + named(pair - 1) + " and" : "before", named(pair));
}

/// Fills in where the recordings first differ.
void locate_difference(const LinedUpCalls& calls, Comparison& comparison) {
  const Timeline& timeline = comparison.timeline;
  const std::size_t step = timeline.earlier_jump.value_or(timeline.deciding);
  const std::size_t pair = step / 2;
  CallFindings& found = comparison.calls;
  found.call = calls.pairs[pair].call->number;
  found.is_in_transform = step % 2 == 1 && has_wrong_transform(calls, calls.pairs[pair]);
  if (!why_inputs_may_differ(calls, pair).empty()) {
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
  if (!calls.moved_factor || accepts_scale(accepted)) return;
  if (calls.moved_factor->is_made_up_for) {
    comparison.calls.account += " " + calls.moved_factor->text();
  } else {
    comparison.left_out.push_back(calls.moved_factor->text() +
                                  " Compare the final results, or add --accept scale.");
  }
}

/// What keeps a pass from one recording, whatever the other holds.
std::vector<std::string> gaps_of(const Recording& recording, std::string_view name) {
  const std::string gaps =
      sentences({recording.calls.empty() ? "No call was judged." : "", sentences(recording.left_out()),
                 recording.unjudged_counts.contains(std::string(skipped_by_sampling))
                     ? "The calls that sampling skipped could not be compared."
                     : "",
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
  } else {
    comparison.left_out.emplace_back(
        "The calls cannot be lined up, since none of B's computes what one of A's does.");
  }
  comparison.kind = Comparison::Kind::recordings;
  comparison.calls.recordings = {a, b};
  comparison.calls.count = std::ssize(calls->pairs);
  for (const int side : {0, 1}) {
    const UnpairedCalls& unpaired = calls->unpaired.at(side);
    (unpaired.others > 0 ? comparison.left_out : comparison.notes)
        .push_back(
            unpaired.text(recording_names.at(side), unpaired.first_site ? unpaired.first_site->place : ""));
    std::ranges::copy(gaps_of(*calls->recordings.at(side), recording_names.at(side)),
                      std::back_inserter(comparison.left_out));
  }
  std::erase(comparison.left_out, "");
  std::erase(comparison.notes, "");
  return comparison;
}

}  // namespace fftscope
