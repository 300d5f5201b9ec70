#pragma once

#include "core/run/pipeline.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {

/// Drives an engine through a chain of steps, as far as the last part that is wanted. The data stays in the
/// engine's memory, and each part's stages end with its output.
Timings run_steps(Engine& engine, const Chain& chain, const WantedStages& wanted,
                  const PipelineOptions& options, const std::function<void(Stage, StageValues)>& receive);

/// The output of a part that is no transform. `operand` is null unless the part combines.
BufferPtr run_arithmetic(Engine& engine, const Part& part, BufferPtr input, const Buffer* operand);

}  // namespace fftscope
