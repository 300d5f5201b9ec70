#include "core/analysis/judge.hpp"

#include "core/array/spectrum.hpp"

namespace fftscope {
namespace {

/// `values` with the shape and the meaning of the reference, if they hold the same elements.
Array shaped_like(const Array& values, const Shape& shape, Meaning meaning) {
  const bool is_flat = squeezed(values.shape()).size() == 1;
  if (values.size() != element_count(shape) || (!is_flat && squeezed(values.shape()) != squeezed(shape))) {
    return values.rank() > std::ssize(shape) ? values.reshaped(squeezed(values.shape())) : values;
  }
  meaning.stored_as = values.meaning().stored_as;
  meaning.printed = values.meaning().printed;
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

/// Sets the stage's verdict from its sides', and picks the worst side and a better one as its pair.
void conclude(StageResult& result) {
  std::vector<std::size_t> present;
  for (std::size_t run = 0; run < result.sides.size(); ++run) {
    SideResult& side = result.sides[run];
    if (!side.lapses.empty()) side.verdict = Verdict::mismatch;
    if (side.verdict) present.push_back(run);
    result.verdict = std::max(result.verdict, side.verdict.value_or(Verdict::identical));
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

bool holds_whole_numbers(const Array& array) {
  return array.meaning().stored_as_integers() ||
         (array.meaning().stored_as == "text" && !array.meaning().printed);
}

/// A failure that the rounding of the saved values, or cancellation in making them, may explain.
Doubt doubt_about(const Aligned& pair, const Assessment& assessment, Standing standing) {
  const Difference& difference = assessment.difference;
  if (assessment.verdict == Verdict::inconclusive) {
    return standing == Standing::reference ? Doubt::non_finite_input : Doubt::non_finite_in_both;
  }
  if (assessment.verdict != Verdict::mismatch || difference.one_sided > 0) return Doubt::none;
  if ((holds_whole_numbers(pair.a) || holds_whole_numbers(pair.b)) &&
      difference.error.peak <= (pair.a.is_complex() ? 1.5 : 1) && difference.peak() > 16) {
    return Doubt::whole_numbers;
  }
  return standing == Standing::peer && assessment.diffuse ? Doubt::cancellation : Doubt::none;
}

bool may_be_paired_rounding(const Aligned& pair, const Limits& limits) {
  if (limits.each.size() < 2) return false;
  const Index length = pair.a.is_complex()
                           ? apparent_real_length(pair.a, static_cast<int>(pair.axes.size())).value_or(0)
                           : pair.a.shape()[pair.axes.back()];
  return length % 2 == 1 && passes(assess(pair.a, pair.b, shared_in_pairs(limits), Standing::peer).verdict);
}

struct Duel {
  PairResult pair;
  Verdict verdict = Verdict::mismatch;
  Doubt doubt = Doubt::none;
  std::string note;
};

Duel duel(const StageSides& sides, std::size_t a, std::size_t b, const Axes& axes, FloatFormat format) {
  const Aligned pair = align(sides[a]->values, sides[b]->values, axes);
  Duel result{.pair = {.a = a, .b = b, .axes = axes}, .note = pair.note};
  if (!pair.matched()) return result;
  if (pair.a.empty()) return {result.pair, Verdict::inconclusive, Doubt::empty};
  const Members members(pair.a.shape(), pair.axes);
  Differences differences = measure_differences(pair.a, pair.b, members);
  result.pair.limits = limits_between_dumps(differences, members, model_for_dump(pair.a, pair.axes, format));
  result.pair.assessment = assess(pair.a, pair.b, result.pair.limits, Standing::peer, std::move(differences));
  result.doubt = doubt_about(pair, *result.pair.assessment, Standing::peer);
  if (result.pair.assessment->verdict == Verdict::mismatch &&
      may_be_paired_rounding(pair, result.pair.limits))
    result.doubt = Doubt::paired_members;
  result.verdict = result.doubt == Doubt::none ? result.pair.assessment->verdict : Verdict::inconclusive;
  return result;
}

}  // namespace

Aligned aligned_to_reference(const Array& exact, const Array& values) {
  const Array shaped = shaped_like(values, exact.shape(), exact.meaning());
  return shaped.rank() > exact.rank() || exact.size() == shaped.size()
             ? Aligned{exact, shaped, exact.meaning().transformed}
             : align(exact, shaped, exact.meaning().transformed);
}

Limits limits_in(const Aligned& pair, const Limits& limits) {
  return {{pair.a.shape(), limits.members.axes()}, limits.each};
}

Aligned aligned_pair(const StageResult& result, const Array& a, const Array& b) {
  if (result.reference_limits.each.empty()) return align(a, b, result.pair.axes);
  const Shape& shape = result.reference_limits.members.shape();
  const Array left = shaped_like(a, shape, result.reference_meaning);
  const Array right = shaped_like(b, shape, result.reference_meaning);
  return align(left, right,
               std::max(left.rank(), right.rank()) == std::ssize(shape) ? result.reference_meaning.transformed
                                                                        : Axes());
}

StageResult judge_by_reference(Stage stage, const StageSides& sides, const Array& exact,
                               const Limits& limits) {
  StageResult result = grouped(stage, sides);
  result.reference = exact;
  result.reference_limits = limits;
  result.reference_meaning = exact.meaning();
  const auto is_exact = [&](std::size_t run) { return sides[run]->values.storage() == exact.storage(); };
  for (std::size_t run = 0; run < sides.size(); ++run) {
    SideResult& side = result.sides[run];
    if (sides[run] == nullptr) continue;
    const Aligned pair = aligned_to_reference(exact, sides[run]->values);
    if (is_exact(run) && std::ranges::any_of(sides, [&](const StageValues* other) {
          return other != nullptr && other->values.storage() != exact.storage();
        })) {
      side.verdict = Verdict::identical;
    } else if (!pair.matched()) {
      side.verdict = Verdict::mismatch;
    } else {
      side.assessment = result.sides[side.group].assessment;
      if (!side.assessment)
        side.assessment = assess(pair.a, pair.b, limits_in(pair, limits), Standing::reference);
      const Doubt doubt = doubt_about(pair, *side.assessment, Standing::reference);
      side.verdict = doubt == Doubt::none ? side.assessment->verdict : Verdict::inconclusive;
      result.doubt = std::max(result.doubt, doubt);
    }
  }
  conclude(result);

  PairResult& pair = result.pair;
  if (pair.b >= sides.size() || sides[pair.a] == nullptr || sides[pair.b] == nullptr) return result;
  if (pair.a == pair.b || is_exact(pair.a) || is_exact(pair.b)) {
    pair.assessment = result.sides[is_exact(pair.b) ? pair.a : pair.b].assessment;
    pair.limits =
        limits_in(aligned_to_reference(exact, sides[is_exact(pair.b) ? pair.a : pair.b]->values), limits);
    return result;
  }
  const Aligned both = aligned_pair(result, sides[pair.a]->values, sides[pair.b]->values);
  if (!both.matched()) return result;
  const bool same_batch =
      both.a.rank() == exact.rank() && limits_in(both, limits).members.count() == limits.members.count();
  pair.limits = same_batch ? limits_in(both, limits) : Limits{{both.a.shape(), {}}, {limits.each.front()}};
  pair.assessment = assess(both.a, both.b, pair.limits, Standing::peer);
  if (passes(result.verdict)) {
    const auto equals_first = [&](const SideResult& side) {
      return !side.verdict || side.group == result.sides[pair.a].group ||
             side.group == result.sides[pair.b].group;
    };
    result.verdict =
        pair.assessment->difference.unequal == 0 && std::ranges::all_of(result.sides, equals_first)
            ? Verdict::identical
            : Verdict::rounding;
  }
  return result;
}

StageResult judge_by_agreement(Stage stage, const StageSides& sides, const Axes& axes, FloatFormat format,
                               std::vector<std::string>& notes) {
  StageResult result = grouped(stage, sides);
  std::vector<std::size_t> present;
  for (std::size_t run = 0; run < sides.size(); ++run) {
    if (sides[run] != nullptr) present.push_back(run);
  }
  std::map<std::pair<std::size_t, std::size_t>, Duel> duels;
  const auto between = [&](std::size_t a, std::size_t b) -> const Duel& {
    const std::pair<std::size_t, std::size_t> key = std::minmax(result.sides[a].group, result.sides[b].group);
    if (!duels.contains(key)) duels[key] = duel(sides, key.first, key.second, axes, format);
    return duels[key];
  };
  const auto support = [&](std::size_t run) {
    return std::ranges::count_if(present,
                                 [&](std::size_t other) { return passes(between(run, other).verdict); });
  };
  const std::size_t baseline = present.size() > 2 ? std::ranges::max(present, {}, support) : present.front();
  for (const std::size_t run : present) {
    if (run == baseline && present.size() > 1) {
      result.sides[run].verdict = Verdict::identical;
      continue;
    }
    const Duel& outcome = between(baseline, run);
    result.sides[run].verdict = outcome.verdict;
    result.sides[run].assessment = outcome.pair.assessment;
    result.doubt = std::max(result.doubt, outcome.doubt);
    if (!outcome.note.empty() && std::ranges::count(notes, outcome.note) == 0) notes.push_back(outcome.note);
  }
  conclude(result);
  const auto [a, b] = std::pair(result.pair.a, result.pair.b);
  result.pair = between(a, b).pair;
  result.pair.a = a;
  result.pair.b = b;
  return result;
}

}  // namespace fftscope
