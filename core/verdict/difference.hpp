#pragma once

#include "core/array/statistics.hpp"

namespace fftscope {

/// Counts of errors in bins half an octave wide. Exact zeros are not counted.
class ErrorHistogram {
 public:
  /// The bin of an error is the binary exponent of its square.
  void add(int bin, Index count);
  void add(const ErrorHistogram& other);

  [[nodiscard]] const std::vector<Index>& counts() const { return counts_; }
  /// The lower edge of `counts()[i]`.
  [[nodiscard]] double edge(Index i) const { return std::exp2(static_cast<double>(first_bin_ + i) / 2); }

 private:
  int first_bin_ = 0;
  std::vector<Index> counts_;
};

inline constexpr double coarse_error = 1e-3;

/// How two runs of elements differ. Sizes cover only the places where both are finite.
struct Difference {
  Magnitude a;
  Magnitude b;
  Magnitude error;
  /// Where the largest error is.
  Index worst = 0;
  Index unequal = 0;
  /// Places where just one side is NaN or Inf, and the first of them.
  Index one_sided = 0;
  Index first_one_sided = 0;
  /// Places where the error is more than `coarse_error` times the larger of the two values.
  Index coarse = 0;

  void add(const Difference& other);
  /// Relative to A, or to B if A is all zeros.
  [[nodiscard]] double relative_l2() const { return error.l2 == 0 ? 0 : error.l2 / (a.l2 > 0 ? a.l2 : b.l2); }
  [[nodiscard]] double peak() const { return std::max(a.peak, b.peak); }
};

struct Differences {
  Difference total;
  std::vector<Difference> members;
  ErrorHistogram histogram;
};

/// Everything in one threaded pass over two arrays of one shape. Their types may differ.
Differences measure_differences(const Array& a, const Array& b, const Members& members);

}  // namespace fftscope
