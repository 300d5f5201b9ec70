#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// Which differences from the truth are fitted and removed before a reconstruction is measured.
struct FitChoice {
  /// From a list such as "scale,shift". Throws InputError.
  static FitChoice parse(std::string_view list);

  [[nodiscard]] bool any() const { return scale || phase || shift; }

  bool scale = false;
  bool phase = false;
  bool shift = false;

  bool operator==(const FitChoice&) const = default;
};

/// The least-squares fit of a reconstruction to the truth. What was not fitted is empty.
struct Fit {
  /// "scale 1.3, shift [0.5, 0]".
  [[nodiscard]] std::string description() const;

  std::optional<double> scale;
  /// In radians. Only complex data has one.
  std::optional<double> phase;
  /// In samples along each of the truth's axes, and circular. Channels, coils and time are never shifted.
  std::vector<double> shift;
  /// The reconstruction with all that undone, in the truth's shape.
  Array aligned;
};

/// Throws InputError for unequal shapes, and for NaN or Inf if there is anything to fit.
Fit fit_to(const Array& truth, const Array& test, const FitChoice& choice);

}  // namespace fftscope
