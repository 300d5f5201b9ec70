#pragma once

#include "core/transform/transform_spec.hpp"

/// The last step of a transform: keeping one part of each value, or packing a half spectrum.
namespace fftscope {

/// The real or the imaginary part of one bin.
struct BinPart {
  Index bin = 0;
  bool imaginary = false;
};

/// What lies at `place` among the `length` real numbers of a packed half spectrum.
BinPart packed_at(Packing packing, Index length, Index place);
/// The inverse of packed_at. Nothing for the imaginary parts that are always zero, and so are not stored.
std::optional<Index> place_of(Packing packing, Index length, BinPart part);

/// The element at `place` along the last transformed axis of a result. `bin_at` gives the transform's own
/// values along that axis.
Complex result_element(const TransformSpec& spec, Index place, const std::function<Complex(Index)>& bin_at);

/// The result that a program holds, from the transform's own values.
Array kept_result(const Array& transformed, const TransformSpec& spec);

}  // namespace fftscope
