#pragma once

#include "core/run/experiment.hpp"
#include "core/run/steps/formula.hpp"

namespace fftscope {

/// What a step multiplies each bin of a whole spectrum by, with zero frequency first.
struct Multiplier {
  Array values;
  /// It has the symmetry with which a real picture stays real.
  bool keeps_real = false;
};

/// The kernel that a step names.
class StepKernel {
 public:
  /// For `rank` transformed axes. Throws InputError.
  StepKernel(const ExperimentStep& step, const Experiment& experiment, const Operands& operands, int rank);

  /// Convolving with that one is correlating with this one.
  [[nodiscard]] StepKernel mirrored() const;
  /// Empty for a kernel in k-space.
  [[nodiscard]] Array samples() const { return is_in_space_ ? values_ : Array(); }
  [[nodiscard]] bool starts_in_corner() const { return starts_in_corner_; }
  [[nodiscard]] Multiplier spectrum(const Shape& sizes) const;
  /// conj(H) / (|H|² + balance). Throws InputError if that divides by zero.
  [[nodiscard]] Multiplier wiener_filter(const Shape& sizes, double balance) const;

 private:
  [[nodiscard]] Array given_spectrum(const Shape& sizes) const;
  /// The element of a kernel in space that leaves the data where it is.
  [[nodiscard]] Index origin_along(int axis) const;

  std::string name_;
  const Experiment* experiment_;
  /// Empty for a named kernel in k-space.
  Array values_;
  bool is_in_space_ = true;
  bool starts_in_corner_ = false;
  /// Of a kernel in k-space.
  bool is_conjugated_ = false;
};

/// The formula at NumPy's frequencies. For real data and a formula that keeps it real, a Nyquist bin gets the
/// mean of its two aliases, which is what taking the real part of the result does. Throws InputError where it
/// is not finite.
Multiplier sampled_formula(const Formula& formula, const Shape& sizes, bool is_for_real_data);

}  // namespace fftscope
