#pragma once

#include "core/engine/stencils.hpp"
#include "core/run/steps/sample_positions.hpp"

namespace fftscope {

/// What turns an engine's FFT into a non-uniform one. A picture is multiplied by `correction`, padded to
/// twice its size and transformed, and the samples are interpolated from that grid. The kernel is the
/// exponential of a semicircle, after Barnett, Magland and af Klinteberg (2019).
struct Nufft {
  /// Throws OutOfMemory.
  Nufft(const SamplePositions& positions, const Shape& picture, Precision precision);

  std::shared_ptr<const Stencils> stencils;
  /// One over the kernel's transform, as float64 in the picture's shape.
  Array correction;
};

/// The area or volume of k-space that each sample stands for, where a Cartesian one has 1. It is found by the
/// iteration of Pipe and Menon (1999), as float64 with an axis for the frames and one for the samples.
Array sample_areas(const SamplePositions& positions, const Shape& picture);

}  // namespace fftscope
