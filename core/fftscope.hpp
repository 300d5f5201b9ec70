#pragma once

#include "core/analysis/study.hpp"

/// What a user's own test needs: a verdict on two buffers.
namespace fftscope {

struct Answer {
  /// Identical, or different by rounding only.
  [[nodiscard]] bool passed() const { return passes(verdict); }

  Verdict verdict = Verdict::inconclusive;
  std::vector<Cause> causes;
  /// What `fftscope-cli compare` would print.
  std::string text;
};

/// With `operands`, each side is judged against a reference made as `experiment` says. Throws Error.
Answer compare(const Array& a, const Array& b, const Experiment& experiment = {.operation = Operation::fft},
               const Operands& operands = {});

/// Row-major buffers of float, double, or std::complex of either.
template <class A, class B>
Answer compare(const A* a, const B* b, const Shape& shape) {
  return compare(Array::copy_of(a, shape), Array::copy_of(b, shape));
}

}  // namespace fftscope
