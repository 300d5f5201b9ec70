#include "core/compare/printed_input.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

/// A result with all its digits that fits the printed input shows that the input was printed in full.
bool shows_an_exact_input(const StageResult& strict, const StageSides& sides) {
  for (std::size_t run = 0; run < sides.size(); ++run) {
    const auto& assessment = strict.sides[run].assessment;
    if (assessment && assessment->agrees() && !sides[run]->values.metadata().printed) return true;
  }
  return false;
}

bool agree_with_each_other(const StageResult& result, const StageSides& sides,
                           const JudgingContext& context) {
  return std::ranges::all_of(sides, [&](const StageValues* side) {
    if (side == nullptr || sides[result.pair.a] == nullptr) return true;
    const Aligned pair = aligned_pair(result, sides[result.pair.a]->values, side->values);
    if (!pair.matched()) return false;
    // Each of the two may be off by as much as the strict bounds allow.
    return assess(pair.a, pair.b, bounds_in(pair, result.reference_bounds).scaled(2), ExpectedKind::peer)
               .agrees() ||
           context.peers.tolerance > 0;
  });
}

}  // namespace

StageResult allowing_for_printed_input(StageResult strict, const StageSides& sides,
                                       const JudgingContext& context) {
  if (passes(strict.verdict()) || shows_an_exact_input(strict, sides)) return strict;
  const Problem& problem = *context.comparison.problem;
  const double error =
      printing_error(context.comparison.operands.input) + printing_error(context.comparison.operands.kernel);
  if (error == 0) return strict;
  // The bounds are 16 units of rounding, and are to grow by 4 times that error.
  const double factor = 1 + error / (4 * std::max(RoundingModel(context.peers.format, problem.sizes).unit(),
                                                  context.peers.tolerance / 16));
  const std::string advice =
      fmt::format("The input was printed to only {} its values. Save it in binary.", format_share(error));

  if (error > coarsest_usable_input) {
    for (SideResult& side : strict.sides) {
      if (side.differs() && side.findings.excess <= factor && side.repeat_failures.empty())
        side.allow_for(advice);
    }
    return strict;
  }
  StageResult result = judge_by_reference(strict.stage, sides, strict.reference,
                                          strict.reference_bounds.scaled(factor), context);
  if (passes(result.verdict()) && !agree_with_each_other(strict, sides, context))
    result.sides[result.pair.b].left_out.push_back(
        "The results differ by more than rounding, and the input cannot show which is right. " + advice);
  return result;
}

}  // namespace fftscope
