#pragma once

#include "core/engine/fftw/fftw_plan.hpp"

namespace fftscope {

/// An unscaled complex FFT for looking at data and measuring it. It is never a side, nor a reference.
class Fourier {
 public:
  /// For arrays whose last axes have `sizes`, with `batch` members before those.
  Fourier(Index batch, const Shape& sizes, Direction direction, Precision precision);

  /// The result has the shape of `values`, which may be real or of another precision.
  Array operator()(const Array& values) const;

 private:
  ElementType type_;
  FftwPlan plan_;
};

/// Over all axes, in float64. The inverse is not divided by N.
Array fourier_transformed(const Array& values, Direction direction = Direction::forward);

}  // namespace fftscope
