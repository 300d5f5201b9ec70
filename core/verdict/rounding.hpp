#pragma once

#include "core/array/conventions.hpp"
#include "core/array/precision.hpp"
#include "core/array/statistics.hpp"

namespace fftscope {

/// The most that rounding can change one batch member.
struct ErrorBound {
  double l2 = 0;
  double element = 0;
  /// With a large prime factor, an element that dominates its member may err `dominant_gain` times as much.
  double dominant_above = std::numeric_limits<double>::infinity();
  double dominant_gain = 1;

  [[nodiscard]] double at(double modulus) const {
    return modulus > dominant_above ? element * dominant_gain : element;
  }
  [[nodiscard]] ErrorBound scaled(double factor) const {
    return {l2 * factor, element * factor, dominant_above, dominant_gain};
  }
  /// Any error whose L2 norm is at most `error` is then within it.
  [[nodiscard]] ErrorBound at_least(double error) const {
    return {std::max(l2, error), std::max(element, error), dominant_above, dominant_gain};
  }
  [[nodiscard]] ErrorBound plus(const ErrorBound& other) const {
    return {l2 + other.l2, element + other.element, dominant_above, dominant_gain};
  }
};

struct ErrorBounds {
  Members members;
  std::vector<ErrorBound> each;
  /// What the arrays hold. The limits are those of the complex values behind them.
  Keep keep = Keep::complex;
  /// For phases, the exact magnitudes that weight them. Empty if they are unknown.
  Array magnitudes;
  /// The exact values come so near the top of the format's range that a correct library may overflow.
  bool may_overflow = false;

  [[nodiscard]] const ErrorBound& of(Index flat) const {
    return each[members.count() == 1 ? 0 : members.member_of(flat)];
  }
  /// The L2 bound of all members together.
  [[nodiscard]] double l2() const;
  [[nodiscard]] ErrorBounds scaled(double factor) const;
  [[nodiscard]] ErrorBounds plus(const ErrorBound& more) const;
};

/// cuFFT computes real transforms of many odd lengths two batch members at a time, as the two parts of one
/// complex transform. Members 2j and 2j+1 then carry each other's rounding, so each gets the larger limit.
ErrorBounds shared_in_pairs(ErrorBounds bounds);

/// The sizes of one member's operands, in space (x, k) and in k-space (X, K). The kernel's defaults are a
/// delta.
struct OperandSizes {
  Magnitude x;
  double spectrum_peak = 0;
  Magnitude k{1, 1};
  double kernel_spectrum_peak = 1;
};

/// What a correct FFT of these lengths can err by. docs/verdict.md gives the formulas and their reasons.
class RoundingModel {
 public:
  RoundingModel(NumberFormat format, const Shape& sizes);

  /// U = u·√log₂N.
  [[nodiscard]] double unit() const { return unit_; }

  // Each of these takes the size of the exact result.
  [[nodiscard]] ErrorBound transform(const Magnitude& result) const;
  [[nodiscard]] ErrorBound product(const OperandSizes& operands, const Magnitude& result) const;
  [[nodiscard]] ErrorBound output(const OperandSizes& operands, const Magnitude& uncropped) const;
  /// Between two results that were each rounded, when nothing else is known.
  [[nodiscard]] ErrorBound between_dumps(const Magnitude& result) const;
  /// Whether a step of a correct transform may overflow, if its unscaled result reaches `peak`.
  [[nodiscard]] bool may_overflow(double peak) const;

 private:
  [[nodiscard]] double signal(const OperandSizes& operands, double output_l2) const;
  /// Adds the error that does not shrink with the values: the steps of a format that has fixed ones, or else
  /// what underflow can lose, which is `gain` times the smallest value, times √N, in the rms.
  [[nodiscard]] ErrorBound with_floor(ErrorBound limit, double gain) const;

  NumberFormat format_;
  double points_;
  double prime_;
  double prime_gain_;
  double unit_;
  /// The multiples of the unit that are allowed against the exact result, and against another rounded one.
  double against_reference_;
  double against_another_;
};

/// What the steps of a format that has fixed ones add to the limits of each batch member.
ErrorBound step_allowance(const NumberFormat& format, const Members& members);

/// The most that printing can have changed an array, in the relative L2 norm. Zero if it was not printed.
double printing_error(const Array& values);
/// An input whose printing error is above this cannot earn its results a pass.
inline constexpr double coarsest_usable_input = 1e-2;

/// The relative error that a float sum of so many terms can reach when it adds them one by one.
double long_sum_error(Index terms, const NumberFormat& format);

/// For a result of unknown origin over `axes`, or over all of them if there are none.
RoundingModel model_for_dump(const Array& result, const Axes& axes, NumberFormat format);

}  // namespace fftscope
