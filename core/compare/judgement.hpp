#pragma once

#include "core/compare/comparison.hpp"
#include "core/verdict/alignment.hpp"

/// From a measured difference to the findings and the limits that the rule takes.
namespace fftscope {

/// What a comparison knows of its sides, apart from their values.
struct JudgingContext {
  /// For sides with these transformed axes, which are empty if unknown.
  JudgingContext(const Comparison& of, const Axes& axes);

  const Comparison& comparison;
  Peers peers;
  Limits limits;
};

/// Judges a side whose shape cannot be matched with the other's.
Judgement judgement_of_other_shape(const JudgingContext& context);

/// Judges the pair's `b`, from its assessment against the pair's `a`.
Judgement judgement_of(const Aligned& pair, const ErrorBounds& bounds, const Assessment& assessment,
                       const JudgingContext& context);

/// Of the two, the coarser format that saved whole numbers, if either did and they are not labels or a mask.
/// They may come from fixed-point arithmetic, whose every step rounds.
std::optional<NumberFormat> whole_number_storage(const Aligned& pair);

}  // namespace fftscope
