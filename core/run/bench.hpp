#pragma once

#include "core/run/engine_pool.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {

struct BenchResult {
  std::string engine;
  std::string label;
  /// Planning from nothing, and the median of each other part.
  Timings timings;
  /// The median seconds from host to host.
  double total = 0;
  Provenance provenance;
};

/// Times warm executions that keep no stage, from the engine's fastest host memory and with a lone
/// convolution's kernel spectrum kept. FFTW measures its plans, which takes seconds and changes no later run.
BenchResult run_bench(EnginePool& pool, const std::string& engine, const Chain& chain, int runs,
                      const std::stop_token& stop = {});

}  // namespace fftscope
