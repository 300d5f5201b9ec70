#pragma once

#include "core/record/lockstep/walk.hpp"

namespace fftscope {

/// The last stretch: what the programs wrote or returned, once both have ended. With the walk's twin, its
/// limits are measured, and its `obstacle` may say why a mismatch proves nothing. Nothing if no results were
/// named. Throws InputError.
std::optional<Comparison> compare_final_results(EnginePool& pool, Walk& walk, const std::stop_token& stop);

}  // namespace fftscope
