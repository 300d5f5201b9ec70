#include "core/array/spectrum.hpp"

#include <algorithm>
#include <utility>

#include "core/array/rearrange.hpp"
#include "core/array/statistics.hpp"

namespace fftscope {

Array full_spectrum(const Array& half, const Axes& axes, Index full_length) {
  const int halved = axes.back();
  Shape shape = half.shape();
  const Index kept = std::exchange(shape[halved], full_length);
  const Shape strides = strides_of(half.shape());
  const IndexMap direct(shape, [&](int axis, Index i) { return i * strides[axis]; });
  const IndexMap mirror(shape, [&](int axis, Index i) {
    return (std::ranges::count(axes, axis) > 0 ? wrapped(-i, shape[axis]) : i) * strides[axis];
  });
  const Index stride = strides_of(shape)[halved];
  ArrayMetadata metadata = half.metadata();
  metadata.full_length = 0;
  const auto bin = [&](Index i) {
    return i / stride % full_length < kept ? half[direct(i)] : std::conj(half[mirror(i)]);
  };
  return Array::generate(shape, half.type(), bin).with_metadata(metadata);
}

Array half_spectrum(const Array& full, const Axes& axes) {
  Shape shape = full.shape();
  ArrayMetadata metadata = full.metadata();
  metadata.domain = Domain::frequency;
  metadata.transformed = axes;
  metadata.full_length = std::exchange(shape[axes.back()], half_length(shape[axes.back()]));
  return cropped(full, Shape(shape.size(), 0), shape).with_metadata(metadata);
}

bool is_hermitian(const Array& spectrum, const Axes& axes, double tolerance) {
  const double limit = tolerance * magnitude_of(spectrum).peak;
  const IndexMap mirror = IndexMap::mirroring(spectrum.shape(), axes);
  for (Index i = 0; i < spectrum.size(); ++i) {
    if (!(modulus(spectrum[i] - std::conj(spectrum[mirror(i)])) <= limit)) return false;
  }
  return true;
}

std::optional<Index> apparent_real_length(const Array& array, int count) {
  return apparent_real_length_along(array, last_axes(array.rank(), count));
}

std::optional<Index> apparent_real_length_along(const Array& array, const Axes& axes) {
  const int halved = axes.back();
  const Index bins = array.shape()[halved];
  if (!array.is_complex() || bins < 3) return std::nullopt;
  const auto self_mirrored = [&](Index bin) {
    Shape origin(array.rank(), 0);
    Shape shape = array.shape();
    origin[halved] = bin;
    shape[halved] = 1;
    return is_hermitian(cropped(array, origin, shape), axes, 1e-3);
  };
  if (!self_mirrored(0)) return std::nullopt;
  // In a full spectrum of real data, bin 1 mirrors the last bin.
  const Index stride = strides_of(array.shape())[halved];
  if (modulus(array[stride] - std::conj(array[(bins - 1) * stride])) < 1e-3 * modulus(array[stride]))
    return std::nullopt;
  return self_mirrored(bins - 1) ? 2 * bins - 2 : 2 * bins - 1;
}

}  // namespace fftscope
