#pragma once

#include "core/analysis/judge.hpp"

namespace fftscope {

/// Each side against the user's own result in a higher precision. Nothing is known of the computation, so the
/// side that is nearest shows how much rounding it leaves. docs/verdict.md gives the rules and their reasons.
StageResult judge_by_given_reference(Stage stage, const StageSides& sides, const Array& given,
                                     const Peers& peers);

}  // namespace fftscope
