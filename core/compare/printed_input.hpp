#pragma once

#include "core/compare/judge.hpp"

namespace fftscope {

/// `strict` was judged as if the input were exact. If that was read from text, the programs had more digits
/// than the reference has, and this judges the sides again with room for those.
StageResult allowing_for_printed_input(StageResult strict, const StageSides& sides,
                                       const JudgingContext& context);

}  // namespace fftscope
