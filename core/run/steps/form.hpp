#pragma once

#include "core/engine/plan.hpp"

namespace fftscope {

/// What is known of the data between two parts of a chain, before any of it is computed.
struct Form {
  /// The transformed axes, or those that count non-Cartesian samples.
  [[nodiscard]] const Axes& axes() const { return outline.metadata().transformed; }
  [[nodiscard]] Shape sizes() const { return lengths_along(outline.shape(), axes()); }
  /// The lengths of the other axes.
  [[nodiscard]] Shape members() const {
    return lengths_along(outline.shape(), other_axes(outline.rank(), axes()));
  }
  /// As an engine holds it.
  [[nodiscard]] Layout layout() const {
    return Layout::dense(element_count(members()), sizes(), outline.type());
  }
  [[nodiscard]] bool is_in_kspace() const { return outline.metadata().domain == Domain::frequency; }
  /// The lengths of the transform. They differ from `sizes` only for a half spectrum.
  [[nodiscard]] Shape lengths() const;

  [[nodiscard]] Form with_field(Field field) const;
  [[nodiscard]] Form with_sizes(const Shape& sizes) const;
  /// The same members, followed by other axes of complex values.
  [[nodiscard]] Form with_other_axes(const Shape& sizes, Domain domain) const;

  /// From the user's axes to an engine's batch, and back.
  [[nodiscard]] Array batched(const Array& values) const;
  [[nodiscard]] Array presented(const Array& batched) const;

  /// In the user's axes.
  Array outline;
};

}  // namespace fftscope
