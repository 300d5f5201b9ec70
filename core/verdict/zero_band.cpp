#include "core/verdict/zero_band.hpp"

#include <atomic>

namespace fftscope {
namespace {

constexpr Index run_length = 8;
constexpr Index neighbours = 4;

/// Whether the zeros from `first` on in steps of `step` follow directly on a signal of their own size.
bool starts_band(const Array& zeroed, const Array& other, Index first, Index step) {
  // GPUs may flush float32's subnormal numbers to zero, and so the squares of values this small.
  constexpr double flushed = 1e-18;
  constexpr double agreement = 0.02;
  constexpr double alike = 30;
  if (zeroed[first - step] == 0.0) return false;
  double missing = 0;
  for (Index i = first; i != first + run_length * step; i += step) {
    if (zeroed[i] != 0.0 || !(modulus(other[i]) > flushed)) return false;
    missing += modulus(other[i]) / run_length;
  }
  double signal = 0;
  double error = 0;
  for (Index i = first - neighbours * step; i != first; i += step) {
    signal += modulus(other[i]) / neighbours;
    error += modulus(zeroed[i] - other[i]) / neighbours;
  }
  return error <= agreement * std::min(signal, missing) && signal <= alike * missing;
}

}  // namespace

bool has_zero_band(const Array& zeroed, const Array& other) {
  const Shape& shape = zeroed.shape();
  const Shape strides = strides_of(shape);
  std::atomic<bool> found = false;
  parallel_for(zeroed.size(), default_grain, [&](Index begin, Index end) {
    for (Index i = begin; i < end && !found.load(std::memory_order_relaxed); ++i) {
      if (zeroed[i] != 0.0 || other[i] == 0.0) continue;
      for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const Index before = i / strides[axis] % shape[axis];
        const Index after = shape[axis] - 1 - before;
        if ((before >= neighbours && after >= run_length - 1 &&
             starts_band(zeroed, other, i, strides[axis])) ||
            (after >= neighbours && before >= run_length - 1 &&
             starts_band(zeroed, other, i, -strides[axis])))
          found = true;
      }
    }
  });
  return found;
}

bool has_zero_band_on_either_side(const Array& a, const Array& b, const Difference& difference) {
  return difference.lone_zeros >= run_length && (has_zero_band(a, b) || has_zero_band(b, a));
}

}  // namespace fftscope
