#pragma once

#include "core/compare/array_request.hpp"
#include "core/engine/engine_name.hpp"

namespace fftscope {

/// Where a side is computed, in the order in which the sides are awaited. Host engines take turns while GPUs
/// run ahead, and another process comes last since it need not send an array that this one already has.
enum class Place { finished, host, gpu, other_process };

inline Place place_of(const Side& side) {
  if (!is_live(side)) return Place::finished;
  const EngineName name = EngineName::parse(source_of(side));
  if (name.is_in_another_process()) return Place::other_process;
  return name.kind == EngineName::Kind::cuda ? Place::gpu : Place::host;
}

/// An OpenCL device of unknown type counts as a GPU.
inline bool ran_on_gpu(const Run& run) {
  const auto kind = EngineName::kind_of(run.engine);
  if (kind != EngineName::Kind::opencl) return kind == EngineName::Kind::cuda;
  return !run.provenance.contains("device type") || run.provenance.at("device type") == "GPU";
}

}  // namespace fftscope
