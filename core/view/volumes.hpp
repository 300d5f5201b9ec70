#pragma once

#include <stop_token>

#include "core/view/view_spec.hpp"

namespace fftscope {

/// What pictures are cut from. Each has the array's rank. If any axis is transformed, the sliders and
/// reductions of the other axes have been applied, which leaves those with length 1, and zero frequency is in
/// the middle.
struct Volumes {
  /// The array's own domain, after the edits.
  Array stored;
  /// Empty if no axis is transformed.
  Array transformed;
  /// The image of partial Fourier data by conjugate synthesis. Empty without that edit.
  Array synthesized;
};

/// It works through the reduced axes one block at a time, so 32 coils take the memory of one.
Volumes volumes_of(const Array& array, const ViewSpec& spec, const std::stop_token& stop = {});

/// Whether two views have the same volumes, as they do while a slider moves along a transformed axis.
bool have_same_volumes(ViewSpec a, ViewSpec b, const Shape& shape);

/// The whole array after the edits, and the same after the transform too. Neither is reduced or zero filled.
Array edited_array(const Array& array, const ViewSpec& spec, const std::stop_token& stop = {});
Array transformed_array(const Array& array, const ViewSpec& spec, const std::stop_token& stop = {});

}  // namespace fftscope
