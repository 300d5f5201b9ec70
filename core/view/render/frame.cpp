#include "core/view/render/frame.hpp"

#include <algorithm>

namespace fftscope {
namespace {

template <class T>
FFTSCOPE_VECTORISED void read_run(const T* first, Index step, Index count, double gain, double imaginary_gain,
                                  double* real, double* imaginary) {
  const auto* parts = reinterpret_cast<const RealOf<T>*>(first);
  constexpr Index width = is_complex_v<T> ? 2 : 1;
  const auto copy = [&](Index i, Index from) {
    real[i] = gain * parts[width * from];
    imaginary[i] = is_complex_v<T> ? imaginary_gain * parts[width * from + 1] : 0;
  };
  if (step == 1) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) copy(i, i);
  } else {
    for (Index i = 0; i < count; ++i) copy(i, i * step);
  }
}

}  // namespace

Frame::Frame(const Array& array)
    : metadata_(array.metadata()), shape_(array.shape()), stored_(shape_), strides_(strides_of(shape_)) {
  if (metadata_.full_length > 0) shape_[metadata_.transformed.back()] = metadata_.full_length;
  Axes axes = all_axes(array.rank());
  std::erase_if(axes, [&](int axis) { return shape_[axis] == 1; });
  std::ranges::stable_sort(axes, {}, [&](int axis) {
    return std::pair(std::ranges::count(metadata_.transformed, axis), role(axis) != AxisRole::colour);
  });
  column_axis_ = axes.empty() ? array.rank() - 1 : axes.back();
  if (axes.size() > 1) std::tie(row_axis_, column_axis_) = std::minmax(axes[axes.size() - 2], axes.back());
}

Axes Frame::slice_axes() const {
  Axes axes = all_axes(static_cast<int>(shape_.size()));
  std::erase_if(axes,
                [&](int axis) { return shape_[axis] <= 1 || axis == row_axis_ || axis == column_axis_; });
  return axes;
}

bool Frame::is_frequency(int axis) const {
  return is_spectrum() && std::ranges::count(metadata_.transformed, axis) > 0;
}

std::string Frame::axis_name(int axis) const {
  if (std::string name = metadata_.label(axis).name; !name.empty()) return name;
  const std::string prefix = is_frequency(axis) ? "k" : "";
  if (axis == column_axis_) return prefix + "x";
  if (axis == row_axis_) return prefix + "y";
  if (std::ranges::count(metadata_.transformed, axis) > 0) return prefix + "z";
  return role(axis) == AxisRole::none ? "axis " + std::to_string(axis) : name_of(role(axis));
}

Shape Frame::slice(const Shape& wanted) const {
  Shape result(shape_.size(), 0);
  for (const int axis : slice_axes()) {
    const bool is_depth =
        role(axis) == AxisRole::slice || std::ranges::count(metadata_.transformed, axis) > 0;
    const bool fits = wanted.size() == shape_.size() && wanted[axis] >= 0 && wanted[axis] < shape_[axis];
    result[axis] = fits ? wanted[axis] : shape_[axis] / 2 * (is_depth ? 1 : 0);
  }
  return result;
}

Shape Frame::position(Shape slice, Index row, Index column) const {
  if (row_axis_ >= 0) slice[row_axis_] = row;
  slice[column_axis_] = column;
  return slice;
}

Shape Frame::position_of(Index flat) const {
  Shape result = unravel(flat, stored_);
  for (int axis = 0; axis < std::ssize(shape_); ++axis)
    result[axis] = (result[axis] + roll(axis)) % shape_[axis];
  return result;
}

Frame::Element Frame::element_at(const Shape& position) const {
  const auto bin = [&](int axis) { return wrapped(position[axis] - roll(axis), shape_[axis]); };
  Element element{0, metadata_.full_length > 0 &&
                         bin(metadata_.transformed.back()) >= stored_[metadata_.transformed.back()]};
  for (int axis = 0; axis < std::ssize(shape_); ++axis) {
    const bool mirrors = element.mirrored && std::ranges::count(metadata_.transformed, axis) > 0;
    element.flat += (mirrors ? wrapped(-bin(axis), shape_[axis]) : bin(axis)) * strides_[axis];
  }
  return element;
}

Complex Frame::value_at(const Array& array, const Shape& position) const {
  const Element element = element_at(position);
  return element.mirrored ? std::conj(array[element.flat]) : array[element.flat];
}

void Frame::read_row(const Array& array, Shape position, Index count, double gain, double* real,
                     double* imaginary) const {
  const int axis = column_axis_;
  for (Index done = 0; done < count;) {
    // A run ends where the bins wrap round, or pass into the mirrored half.
    const Index bin = wrapped(position[axis] - roll(axis), shape_[axis]);
    const Element element = element_at(position);
    const bool backwards = element.mirrored && std::ranges::count(metadata_.transformed, axis) > 0;
    const Index run =
        backwards && bin == 0
            ? 1
            : std::min(count - done, (bin < stored_[axis] ? stored_[axis] : shape_[axis]) - bin);
    array.visit([&](auto values) {
      read_run(&values[element.flat], backwards ? -strides_[axis] : strides_[axis], run, gain,
               element.mirrored ? -gain : gain, real + done, imaginary + done);
    });
    done += run;
    position[axis] += run;
  }
}

}  // namespace fftscope
