#include "core/analysis/judge.hpp"

#include "core/analysis/doubts.hpp"
#include "core/analysis/verdict_rules.hpp"
#include "core/verdict/zero_band.hpp"

namespace fftscope {
namespace {

/// `values` with the shape and the meaning of the reference, if they hold the same elements.
Array shaped_like(const Array& values, const Shape& shape, Meaning meaning) {
  if (values.size() != element_count(shape) ||
      (!is_flat(values.shape()) && squeezed(values.shape()) != squeezed(shape))) {
    return values.rank() > std::ssize(shape) ? values.reshaped(squeezed(values.shape())) : values;
  }
  meaning.stored_as = values.meaning().stored_as;
  meaning.printed = values.meaning().printed;
  meaning.stored_step = values.meaning().stored_step;
  return values.reshaped(shape).with_meaning(meaning);
}

/// Fills in each side's lapses and its group.
StageResult grouped(Stage stage, const StageSides& sides) {
  StageResult result{stage, Verdict::identical, std::vector<SideResult>(sides.size())};
  for (std::size_t run = 0; run < sides.size(); ++run) {
    result.sides[run].group = run;
    if (sides[run] == nullptr) continue;
    result.sides[run].lapses = sides[run]->lapses;
    for (std::size_t other = 0; other < run && result.sides[run].group == run; ++other) {
      if (sides[other] != nullptr && same_bits(sides[other]->values, sides[run]->values))
        result.sides[run].group = other;
    }
  }
  return result;
}

/// Zeros in place of a weak signal are a fault even within the limits.
Verdict measured_verdict(const Aligned& pair, const Assessment& assessment) {
  const bool hides_band =
      passes(assessment.verdict) && has_zero_band_on_either_side(pair.a, pair.b, assessment.difference);
  return hides_band ? Verdict::mismatch : assessment.verdict;
}

/// The worst side and a better one.
void choose_pair(StageResult& result) {
  std::vector<std::size_t> present;
  for (std::size_t run = 0; run < result.sides.size(); ++run) {
    if (result.sides[run].verdict) present.push_back(run);
  }
  if (present.empty()) return;
  const auto verdict_of = [&](std::size_t run) { return *result.sides[run].verdict; };
  std::size_t worst = present.back();
  std::size_t best = present.front();
  if (!passes(result.verdict) && present.size() > 2) {
    worst = *std::ranges::find(present, result.verdict, verdict_of);
    best = std::ranges::min(present, {},
                            [&](std::size_t run) { return std::pair(verdict_of(run), run == worst); });
  }
  result.pair.a = std::min(best, worst);
  result.pair.b = std::max(best, worst);
}

void measure_against_reference(SideResult& side, const Array& exact, const Array& values,
                               const Limits& limits, const DoubtFinder& find_doubt) {
  const Aligned pair = aligned_to_reference(exact, values);
  side.measured = Verdict::mismatch;
  if (!pair.matched()) return;
  const Limits own = limits_in(pair, limits);
  side.assessment = assess(pair.a, pair.b, own, Standing::reference);
  side.measured = measured_verdict(pair, *side.assessment);
  side.doubt = find_doubt(pair, own, *side.assessment);
}

/// Measures the stage's pair of sides against each other, under the reference's limits.
void measure_pair(StageResult& result, const StageSides& sides) {
  PairResult& pair = result.pair;
  const Array& exact = result.reference;
  const Limits& limits = result.reference_limits;
  const auto is_exact = [&](std::size_t run) { return sides[run]->values.storage() == exact.storage(); };
  if (pair.b >= sides.size() || sides[pair.a] == nullptr || sides[pair.b] == nullptr) return;
  if (pair.a == pair.b || is_exact(pair.a) || is_exact(pair.b)) {
    const std::size_t judged = is_exact(pair.b) ? pair.a : pair.b;
    pair.assessment = result.sides[judged].assessment;
    pair.limits = limits_in(aligned_to_reference(exact, sides[judged]->values), limits);
    return;
  }
  const Aligned both = aligned_pair(result, sides[pair.a]->values, sides[pair.b]->values);
  if (!both.matched() || both.a.empty()) return;
  const bool same_batch =
      both.a.rank() == exact.rank() && limits_in(both, limits).members.count() == limits.members.count();
  pair.limits = same_batch ? limits_in(both, limits) : Limits{{both.a.shape(), {}}, {limits.each.front()}};
  if (result.sides[pair.a].measured == Verdict::mismatch &&
      result.sides[pair.b].measured == Verdict::mismatch) {
    // Two wrong sides may agree on another scale than the reference's, and round on that one.
    const double ratio = std::min(magnitude_of(both.a).l2, magnitude_of(both.b).l2) / magnitude_of(exact).l2;
    if (std::isnormal(ratio))
      pair.limits = pair.limits.scaled(limits.keep == Keep::power ? std::sqrt(ratio) : ratio);
  }
  pair.assessment = assess(both.a, both.b, pair.limits, Standing::peer);
  const auto is_in_pair = [&](const SideResult& side) {
    return !side.measured || side.group == result.sides[pair.a].group ||
           side.group == result.sides[pair.b].group;
  };
  result.sides_are_equal =
      pair.assessment->difference.unequal == 0 && std::ranges::all_of(result.sides, is_in_pair);
}

/// One side against another, with no reference.
struct Comparison {
  PairResult pair;
  Verdict measured = Verdict::mismatch;
  Doubt doubt = Doubt::none;
  std::string note;
};

Comparison compared(const StageSides& sides, std::size_t a, std::size_t b, Peers peers) {
  const Aligned pair = align(sides[a]->values, sides[b]->values, peers.axes);
  Comparison result{.pair = {.a = a, .b = b, .axes = peers.axes}, .note = pair.note};
  if (!pair.matched()) return result;
  if (pair.a.empty()) return {result.pair, Verdict::inconclusive, Doubt::empty};
  peers.axes = pair.axes;
  PeerAssessment outcome = assess_peers(pair.a, pair.b, peers);
  result.measured = measured_verdict(pair, outcome.assessment);
  result.doubt = doubt_between_peers(pair, peers, outcome);
  result.pair.limits = std::move(outcome.limits);
  result.pair.assessment = std::move(outcome.assessment);
  return result;
}

}  // namespace

Aligned aligned_to_reference(const Array& exact, const Array& values) {
  const Array shaped = shaped_like(joined_like(values, exact), exact.shape(), exact.meaning());
  return shaped.rank() > exact.rank() || exact.size() == shaped.size()
             ? Aligned{exact, shaped, exact.meaning().transformed}
             : align(exact, shaped, exact.meaning().transformed);
}

Limits limits_in(const Aligned& pair, const Limits& limits) {
  Limits own = limits;
  own.members = {pair.a.shape(), limits.members.axes()};
  if (own.magnitudes.shape() != pair.a.shape()) own.magnitudes = {};
  return own;
}

Aligned aligned_pair(const StageResult& result, const Array& a, const Array& b) {
  if (result.reference_limits.each.empty()) return align(a, b, result.pair.axes);
  const Shape& shape = result.reference_limits.members.shape();
  const auto like_reference = [&](const Array& values) {
    const bool holds_both_parts = result.reference_field == Field::complex;
    return shaped_like(holds_both_parts ? joined_like(values, shape) : values, shape,
                       result.reference_meaning);
  };
  const Array left = like_reference(a);
  const Array right = like_reference(b);
  return align(left, right,
               std::max(left.rank(), right.rank()) == std::ssize(shape) ? result.reference_meaning.transformed
                                                                        : Axes());
}

StageResult judge_by_reference(Stage stage, const StageSides& sides, const Array& exact,
                               const Limits& limits) {
  return judge_by_reference(stage, sides, exact, limits, doubt_against_reference);
}

StageResult judge_by_reference(Stage stage, const StageSides& sides, const Array& exact, const Limits& limits,
                               const DoubtFinder& find_doubt) {
  StageResult result = grouped(stage, sides);
  result.reference = exact;
  result.reference_limits = limits;
  result.reference_meaning = exact.meaning();
  result.reference_field = exact.type().field;
  const auto is_result = [&](const StageValues* side) {
    return side != nullptr && side->values.storage() != exact.storage();
  };
  bool any_result_passes = false;
  for (std::size_t run = 0; run < sides.size(); ++run) {
    SideResult& side = result.sides[run];
    if (sides[run] == nullptr) continue;
    if (!is_result(sides[run]) && std::ranges::any_of(sides, is_result)) {
      side.measured = Verdict::identical;
      continue;
    }
    if (const SideResult& twin = result.sides[side.group]; twin.assessment) {
      std::tie(side.assessment, side.measured, side.doubt) =
          std::tie(twin.assessment, twin.measured, twin.doubt);
    } else {
      measure_against_reference(side, exact, sides[run]->values, limits, find_doubt);
    }
    any_result_passes = any_result_passes || passes(*side.measured);
  }
  // A library that gets these values right shows that they need not overflow.
  for (SideResult& side : result.sides) {
    if (any_result_passes && side.doubt == Doubt::overflow) side.doubt = Doubt::none;
  }
  settle_verdict(result);
  choose_pair(result);
  measure_pair(result, sides);
  settle_verdict(result);
  return result;
}

StageResult judge_by_agreement(Stage stage, const StageSides& sides, const Peers& peers,
                               std::vector<std::string>& notes, std::optional<std::size_t> baseline) {
  StageResult result = grouped(stage, sides);
  std::vector<std::size_t> present;
  for (std::size_t run = 0; run < sides.size(); ++run) {
    if (sides[run] != nullptr) present.push_back(run);
  }
  std::map<std::pair<std::size_t, std::size_t>, Comparison> comparisons;
  const auto between = [&](std::size_t a, std::size_t b) -> const Comparison& {
    const std::pair<std::size_t, std::size_t> key = std::minmax(result.sides[a].group, result.sides[b].group);
    if (!comparisons.contains(key)) comparisons[key] = compared(sides, key.first, key.second, peers);
    return comparisons[key];
  };
  const auto support = [&](std::size_t run) {
    return std::ranges::count_if(present,
                                 [&](std::size_t other) { return passes(between(run, other).measured); });
  };
  if (!baseline) baseline = present.size() > 2 ? std::ranges::max(present, {}, support) : present.front();
  result.baseline = *baseline;
  for (const std::size_t run : present) {
    SideResult& side = result.sides[run];
    side.measured = Verdict::identical;
    if (run == result.baseline && present.size() > 1) continue;
    const Comparison& outcome = between(result.baseline, run);
    std::tie(side.assessment, side.measured, side.doubt) =
        std::tie(outcome.pair.assessment, outcome.measured, outcome.doubt);
    if (!outcome.note.empty() && std::ranges::count(notes, outcome.note) == 0) notes.push_back(outcome.note);
  }
  settle_verdict(result);
  choose_pair(result);
  const auto [a, b] = std::pair(result.pair.a, result.pair.b);
  result.pair = between(a, b).pair;
  result.pair.a = a;
  result.pair.b = b;
  return result;
}

StageResult judge_by_agreement(Stage stage, const StageSides& sides, const Axes& axes, NumberFormat format,
                               std::vector<std::string>& notes) {
  return judge_by_agreement(stage, sides, {axes, format}, notes);
}

Peers peers_of(const Study& study, const Axes& axes) {
  return {axes, study.format, study.stated.keep.value_or(Keep::complex),
          study.stated.iterations * study.precedent.allowance, study.precedent.course};
}

}  // namespace fftscope
