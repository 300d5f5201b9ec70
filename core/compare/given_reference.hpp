#pragma once

#include "core/compare/judge.hpp"

namespace fftscope {

/// Each side against the comparison's own reference, which is the user's result in a higher precision.
/// Nothing is known of the computation, so the side that is nearest shows how much rounding it leaves. A
/// reference that can judge none of the sides is set aside, and they are judged against each other.
StageResult judge_by_given_reference(Stage stage, const StageSides& sides, const Axes& axes,
                                     Comparison& comparison);

}  // namespace fftscope
