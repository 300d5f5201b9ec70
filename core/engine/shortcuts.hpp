#pragma once

#include "core/engine/engine.hpp"

namespace fftscope {

/// What Engine::pad, `forward`, Engine::multiply, its inverse and Engine::crop would do in turn.
struct Convolution {
  PlanKey forward;
  Shape input_origin;
  const Buffer& factor;
  Scale product_scale;
  Shape output_sizes;
  Shape output_origin;
  Scale output_scale;
};

/// Several of an engine's primitives at once, in fewer passes over memory. They take a transform of two or
/// three axes apart, so their bits are not those of the library's own plan, and they never compute what is
/// under test.
class Shortcuts {
 public:
  Shortcuts() = default;
  Shortcuts(const Shortcuts&) = delete;
  Shortcuts& operator=(const Shortcuts&) = delete;
  virtual ~Shortcuts() = default;

  /// Makes the plans that the shortcuts use in place of the plan of `key`.
  virtual void plan_in_parts(const PlanKey& key) = 0;
  /// Engine::pad, and then a forward transform.
  virtual BufferPtr padded_spectrum(const Buffer& source, const PlanKey& key, const Shape& origin) = 0;
  virtual BufferPtr convolved(const Buffer& source, const Convolution& convolution) = 0;
};

}  // namespace fftscope
