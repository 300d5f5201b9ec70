#pragma once

#include "core/record/lockstep/walk.hpp"

namespace fftscope {

/// The verdict on a walk that has ended, and on the programs' `results` if there are any.
Lockstep conclude(EnginePool& pool, Walk& walk, const std::optional<Comparison>& results,
                  const std::stop_token& stop);

}  // namespace fftscope
