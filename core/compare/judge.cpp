#include "core/compare/judge.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

/// `values` with the shape and the metadata of the reference, if they hold the same elements.
Array shaped_like(const Array& values, const Shape& shape, ArrayMetadata metadata) {
  if (values.size() != element_count(shape) ||
      (!is_flat(values.shape()) && squeezed(values.shape()) != squeezed(shape))) {
    return values.rank() > std::ssize(shape) ? values.reshaped(squeezed(values.shape())) : values;
  }
  metadata.stored_as = values.metadata().stored_as;
  metadata.printed = values.metadata().printed;
  metadata.stored_step = values.metadata().stored_step;
  return values.reshaped(shape).with_metadata(metadata);
}

/// Fills in each side's repeat failures and its group.
StageResult grouped(Stage stage, const StageSides& sides) {
  StageResult result{stage, std::vector<SideResult>(sides.size())};
  for (std::size_t run = 0; run < sides.size(); ++run) {
    result.sides[run].group = run;
    if (sides[run] == nullptr) continue;
    result.sides[run].is_present = true;
    result.sides[run].repeat_failures = sides[run]->repeat_failures;
    for (std::size_t other = 0; other < run && result.sides[run].group == run; ++other) {
      if (sides[other] != nullptr && same_bits(sides[other]->values, sides[run]->values))
        result.sides[run].group = other;
    }
  }
  return result;
}

/// A plan that does not repeat itself is a fault, whatever its first result.
void give_judgement(SideResult& side, Judgement judgement) {
  static_cast<Judgement&>(side) = std::move(judgement);
  if (!side.repeat_failures.empty()) side.findings.has_fault = side.awaits_diagnosis = true;
}

/// The side that the others are measured against passes by definition.
Judgement judgement_of_baseline(const JudgingContext& context) {
  return {{.are_equal = true}, context.limits};
}

std::vector<std::size_t> present_runs(const StageResult& result) {
  std::vector<std::size_t> present;
  for (std::size_t run = 0; run < result.sides.size(); ++run) {
    if (result.sides[run].is_present) present.push_back(run);
  }
  return present;
}

/// Makes the worst side and a better one the stage's pair.
void choose_pair(StageResult& result) {
  const std::vector<std::size_t> present = present_runs(result);
  if (present.empty()) return;
  const auto verdict_of = [&](std::size_t run) { return *result.sides[run].verdict(); };
  std::size_t worst = present.back();
  std::size_t best = present.front();
  if (passes(result.verdict()) && present.size() > 2) {
    const auto excess_of = [&](std::size_t run) { return result.sides[run].findings.excess; };
    if (const std::size_t furthest = std::ranges::max(present, {}, excess_of); furthest != best)
      worst = furthest;
  } else if (present.size() > 2) {
    worst = *std::ranges::find(present, result.verdict(), verdict_of);
    best = std::ranges::min(present, {},
                            [&](std::size_t run) { return std::pair(verdict_of(run), run == worst); });
  }
  result.pair.a = std::min(best, worst);
  result.pair.b = std::max(best, worst);
}

Judgement against_reference(const Array& exact, const Array& values, const ErrorBounds& bounds,
                            const JudgingContext& context) {
  const Aligned pair = aligned_to_reference(exact, values);
  if (!pair.matched()) return judgement_of_other_shape(context);
  const ErrorBounds own = bounds_in(pair, bounds);
  return judgement_of(pair, own, assess(pair.a, pair.b, own, ExpectedKind::reference), context);
}

/// Excuses NaN and Inf where the exact values are near the top of the range, unless some side gets them
/// right.
void allow_for_overflow(StageResult& result, const JudgingContext& context) {
  if (!result.reference_bounds.may_overflow || std::ranges::any_of(result.sides, &SideResult::agrees)) return;
  for (SideResult& side : result.sides) {
    if (!side.assessment || side.assessment->difference.one_sided == 0 || !side.repeat_failures.empty())
      continue;
    side.awaits_diagnosis = false;
    side.allow_for(fmt::format(
        "The values overflow {}, as they would in any library, so no side is wrong. Scale the input down.",
        context.peers.format.name));
  }
}

/// Measures the stage's pair of sides against each other, under the reference's limits.
void measure_pair(StageResult& result, const StageSides& sides) {
  PairResult& pair = result.pair;
  const Array& exact = result.reference;
  const ErrorBounds& bounds = result.reference_bounds;
  const auto is_exact = [&](std::size_t run) { return sides[run]->values.storage() == exact.storage(); };
  if (pair.b >= sides.size() || sides[pair.a] == nullptr || sides[pair.b] == nullptr) return;
  if (pair.a == pair.b || is_exact(pair.a) || is_exact(pair.b)) {
    const std::size_t judged = is_exact(pair.b) ? pair.a : pair.b;
    pair.assessment = result.sides[judged].assessment;
    pair.bounds = bounds_in(aligned_to_reference(exact, sides[judged]->values), bounds);
    return;
  }
  const Aligned both = aligned_pair(result, sides[pair.a]->values, sides[pair.b]->values);
  if (!both.matched() || both.a.empty()) return;
  const bool same_batch =
      both.a.rank() == exact.rank() && bounds_in(both, bounds).members.count() == bounds.members.count();
  pair.bounds =
      same_batch ? bounds_in(both, bounds) : ErrorBounds{{both.a.shape(), {}}, {bounds.each.front()}};
  if (result.sides[pair.a].differs() && result.sides[pair.b].differs()) {
    // Two wrong sides may agree on another scale than the reference's, and round on that one.
    const double ratio = std::min(magnitude_of(both.a).l2, magnitude_of(both.b).l2) / magnitude_of(exact).l2;
    if (std::isnormal(ratio))
      pair.bounds = pair.bounds.scaled(bounds.keep == Keep::power ? std::sqrt(ratio) : ratio);
  }
  pair.assessment = assess(both.a, both.b, pair.bounds, ExpectedKind::peer);
  const auto is_in_pair = [&](const SideResult& side) {
    return !side.is_present || side.group == result.sides[pair.a].group ||
           side.group == result.sides[pair.b].group;
  };
  result.sides_are_equal =
      pair.assessment->difference.unequal == 0 && std::ranges::all_of(result.sides, is_in_pair);
}

/// One side against another, with no reference.
struct JudgedPair {
  PairResult pair;
  Judgement judgement;
  std::string note;
};

JudgedPair judged_pair(const StageSides& sides, std::size_t a, std::size_t b, JudgingContext context) {
  const Aligned pair = align(sides[a]->values, sides[b]->values, context.peers.axes);
  JudgedPair result{
      {.a = a, .b = b, .axes = context.peers.axes}, judgement_of_other_shape(context), pair.note};
  if (!pair.matched()) return result;
  if (pair.a.empty())
    return {result.pair, {.left_out = {"Both arrays are empty, so there is nothing to compare."}}};

  context.peers.axes = pair.axes;
  auto [bounds, assessment] = assess_peers(pair.a, pair.b, context.peers);
  result.judgement = judgement_of(pair, bounds, assessment, context);
  result.pair.bounds = std::move(bounds);
  result.pair.assessment = std::move(assessment);
  return result;
}

}  // namespace

StageSides stage_sides(const std::vector<Run>& runs, Stage stage) {
  StageSides sides;
  for (const Run& run : runs) sides.push_back(run.stages.contains(stage) ? &run.stages.at(stage) : nullptr);
  return sides;
}

Aligned aligned_to_reference(const Array& exact, const Array& values) {
  const Array shaped = shaped_like(joined_like(values, exact), exact.shape(), exact.metadata());
  return shaped.rank() > exact.rank() || exact.size() == shaped.size()
             ? Aligned{exact, shaped, exact.metadata().transformed}
             : align(exact, shaped, exact.metadata().transformed);
}

ErrorBounds bounds_in(const Aligned& pair, const ErrorBounds& bounds) {
  ErrorBounds own = bounds;
  own.members = {pair.a.shape(), bounds.members.axes()};
  if (own.magnitudes.shape() != pair.a.shape()) own.magnitudes = {};
  // A half spectrum that was completed has each error twice.
  for (ErrorBound& limit : own.each)
    limit.l2 *= std::sqrt(std::max(1.0, static_cast<double>(own.members.size()) / bounds.members.size()));
  return own;
}

Aligned aligned_pair(const StageResult& result, const Array& a, const Array& b) {
  if (result.reference_bounds.each.empty()) return align(a, b, result.pair.axes);
  const Shape& shape = result.reference_bounds.members.shape();
  const auto like_reference = [&](const Array& values) {
    const bool holds_both_parts = result.reference_field == Field::complex;
    return shaped_like(holds_both_parts ? joined_like(values, shape) : values, shape,
                       result.reference_metadata);
  };
  const Array left = like_reference(a);
  const Array right = like_reference(b);
  return align(left, right,
               std::max(left.rank(), right.rank()) == std::ssize(shape)
                   ? result.reference_metadata.transformed
                   : Axes());
}

StageResult judge_by_reference(Stage stage, const StageSides& sides, const Array& exact,
                               const ErrorBounds& bounds, const JudgingContext& context) {
  StageResult result = grouped(stage, sides);
  result.reference = exact;
  result.reference_bounds = bounds;
  result.reference_metadata = exact.metadata();
  result.reference_field = exact.type().field;
  const auto is_result = [&](const StageValues* side) {
    return side != nullptr && side->values.storage() != exact.storage();
  };
  std::map<std::size_t, Judgement> of_groups;
  for (std::size_t run = 0; run < sides.size(); ++run) {
    if (sides[run] == nullptr) continue;
    SideResult& side = result.sides[run];
    if (!is_result(sides[run]) && std::ranges::any_of(sides, is_result)) {
      give_judgement(side, judgement_of_baseline(context));
      continue;
    }
    if (!of_groups.contains(side.group))
      of_groups[side.group] = against_reference(exact, sides[run]->values, bounds, context);
    give_judgement(side, of_groups[side.group]);
  }
  allow_for_overflow(result, context);
  choose_pair(result);
  measure_pair(result, sides);
  return result;
}

void measure_across_inputs(StageResult& result, const StageSides& sides, const JudgingContext& context) {
  const StageResult groups = grouped(result.stage, sides);
  for (std::size_t run = 0; run < sides.size(); ++run) {
    SideResult& side = result.sides[run];
    side.group = groups.sides[run].group;
    if (sides[run] != nullptr && !std::exchange(side.is_present, true))
      give_judgement(side, judgement_of_baseline(context));
  }
  result.pair = {.axes = context.peers.axes};
  choose_pair(result);
  PairResult& pair = result.pair;
  const Array& a = sides[pair.a]->values;
  const Array& b = sides[pair.b]->values;
  result.sides_are_equal = std::ranges::all_of(result.sides, [&](const SideResult& side) {
    return !side.is_present || side.group == result.sides[pair.a].group;
  });
  if (a.shape() != b.shape()) return;
  pair.bounds = result.reference_bounds.members.shape() == a.shape() ? result.reference_bounds
                                                                     : bounds_among_peers(a, context.peers);
  Differences differences = measure_differences(a, b, pair.bounds.members);
  for (std::size_t member = 0; passes(result.verdict()) && member < pair.bounds.each.size(); ++member) {
    const Magnitude& inherited = differences.members[member].error;
    pair.bounds.each[member] = pair.bounds.each[member].plus({inherited.l2, inherited.peak});
  }
  pair.assessment = assess(a, b, pair.bounds, ExpectedKind::peer, std::move(differences));
}

StageResult judge_by_agreement(Stage stage, const StageSides& sides, const JudgingContext& context,
                               std::vector<std::string>& notes, std::optional<std::size_t> baseline) {
  StageResult result = grouped(stage, sides);
  const std::vector<std::size_t> present = present_runs(result);
  std::map<std::pair<std::size_t, std::size_t>, JudgedPair> pairs;
  const auto between = [&](std::size_t a, std::size_t b) -> const JudgedPair& {
    const std::pair<std::size_t, std::size_t> key = std::minmax(result.sides[a].group, result.sides[b].group);
    if (!pairs.contains(key)) pairs[key] = judged_pair(sides, key.first, key.second, context);
    return pairs[key];
  };
  const auto support = [&](std::size_t run) {
    return std::ranges::count_if(
        present, [&](std::size_t other) { return passes(between(run, other).judgement.verdict()); });
  };
  if (!baseline) baseline = present.size() > 2 ? std::ranges::max(present, {}, support) : present.front();
  result.baseline = *baseline;
  for (const std::size_t run : present) {
    SideResult& side = result.sides[run];
    give_judgement(side, judgement_of_baseline(context));
    if (run == result.baseline && present.size() > 1) continue;
    const JudgedPair& outcome = between(result.baseline, run);
    give_judgement(side, outcome.judgement);
    if (!outcome.note.empty() && std::ranges::count(notes, outcome.note) == 0) notes.push_back(outcome.note);
  }

  choose_pair(result);
  const auto [a, b] = std::pair(result.pair.a, result.pair.b);
  result.pair = between(a, b).pair;
  result.pair.a = a;
  result.pair.b = b;
  return result;
}

}  // namespace fftscope
