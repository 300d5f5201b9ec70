#pragma once

#include "core/array/statistics.hpp"
#include "core/diagnosis/diagnosis.hpp"

namespace fftscope {

/// A mismatch in which `actual` is presumed wrong, with what every family of causes asks about it.
struct Evidence : Mismatch {
  Evidence(Mismatch mismatch, std::stop_token token);

  /// The same with the other side presumed wrong.
  [[nodiscard]] Evidence swapped() const;
  /// The same against other actual values of the expected shape.
  [[nodiscard]] Evidence with_actual(const Array& values) const;

  /// The same, with the expected values standing in for actual ones of another shape.
  [[nodiscard]] Evidence in_expected_shape() const { return same_shape() ? *this : with_actual(expected); }

  [[nodiscard]] const Shape& shape() const { return expected.shape(); }
  [[nodiscard]] bool same_shape() const { return actual.shape() == shape(); }
  [[nodiscard]] bool has_reference() const { return bounds.has_value(); }
  /// Whether a correct result must be within the limits. Otherwise a longer computation may have rounded
  /// more.
  [[nodiscard]] bool bounds_are_certain() const { return has_reference() && !may_have_more_steps; }
  [[nodiscard]] bool accepts(CauseKind kind) const { return std::ranges::count(accepted, kind) > 0; }
  // These two give sentences from magnified_rounding.hpp, and nothing where the limits are certain.
  [[nodiscard]] const std::string& long_sum() const;
  [[nodiscard]] const std::string& sensitive_values() const;
  [[nodiscard]] bool may_be_magnified_rounding() const {
    return !long_sum().empty() || !sensitive_values().empty();
  }
  /// Whether the two have one norm and one peak, as after any rearrangement.
  [[nodiscard]] bool same_sizes() const;
  /// The transformed axes if they are known, and otherwise the last three, two and one.
  [[nodiscard]] std::vector<Axes> likely_axes() const;
  /// The transformed axes if they are known, and otherwise every plausible set.
  [[nodiscard]] std::vector<Axes> possible_axes() const;
  /// Those of them that have this axis, which is moved to their end.
  [[nodiscard]] std::vector<Axes> axes_halved_at(int axis) const;
  /// Bounds that suit any array of the expected shape.
  [[nodiscard]] ErrorBounds bounds_for(const Array& values) const;

  [[nodiscard]] bool is_wrong(Index i, const ErrorBounds& against) const;
  /// In ascending order; nothing if there are more than `most`.
  [[nodiscard]] std::optional<std::vector<Index>> wrong_elements(const ErrorBounds& against,
                                                                 Index most) const;
  /// "B is ...", from a sentence in which {B} and {A} stand for the actual and the expected side.
  [[nodiscard]] std::string sentence(std::string_view pattern) const;

  std::stop_token stop;
  Magnitude expected_size;
  Magnitude actual_size;
  /// The bounds if `expected` is right.
  ErrorBounds expected_bounds;
  /// Bounds that a wild value on either side cannot widen.
  ErrorBounds strict_bounds;
  /// How far over its limit the difference is, where both sides are finite.
  double excess = std::numeric_limits<double>::infinity();
  /// The element that is furthest over its bound.
  Index worst = 0;
  /// The worst element, the largest expected ones from all over the array, and random ones.
  std::vector<Index> sample;
  /// The relative L2 difference between the two.
  double relative_error = std::numeric_limits<double>::infinity();
  /// The expected side is the one that the mismatch called actual.
  bool is_swapped = false;
  /// Its axes were put into another order than the user's.
  bool is_reordered = false;
  /// The transforms of the expected and the actual side, which transformed_sides caches here.
  mutable std::optional<std::pair<Array, Array>> transforms;
  mutable std::optional<bool> cannot_be_filtered;

 private:
  void measure_actual();
  [[nodiscard]] bool can_be_explained_away() const;
  [[nodiscard]] ErrorBounds with_leeway(ErrorBounds widened, const Array& values) const;

  std::optional<Assessment> assessment_;
  mutable std::optional<std::string> long_sum_;
  mutable std::optional<std::string> sensitive_values_;
};

/// The box round some elements.
Region region_of(const std::vector<Index>& elements, const Shape& shape);
/// "[24:48, :]".
std::string format_region(const Region& region, const Shape& shape);

}  // namespace fftscope
