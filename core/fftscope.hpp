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
  /// What was inferred of how the results were made, as options of `fftscope-cli compare`.
  std::vector<std::string> assumed;
  /// The accepted conventions that were found and undone.
  std::vector<Cause> accepted;
  /// Causes that remove most of an unknown difference. They are hints, and prove nothing.
  std::vector<CauseKind> nearly;
  /// Which sides are wrong, where that can be told: 0 is the first, and 1 the second.
  std::vector<std::size_t> at_fault;
  /// Of folders, the first dump that goes wrong; empty if none does.
  std::string first_mismatch;
};

/// With `operands`, each side is judged against a reference made as `experiment` says, and what that leaves
/// open is inferred. An experiment that has only the default kernel may mean it or not, so both are tried.
/// Throws Error.
Answer compare(const Array& a, const Array& b, const Experiment& experiment = {.operation = Operation::fft},
               const Operands& operands = {});
/// The same where the two are known to differ in some conventions, which are undone first.
Answer compare(const Array& a, const Array& b, const Experiment& experiment, const Operands& operands,
               const std::vector<CauseKind>& accepted);

/// For any computation at all: `reference` is its result in a higher precision, which tells the side at
/// fault.
Answer compare_with_reference(const Array& a, const Array& b, const Array& reference,
                              const std::vector<CauseKind>& accepted = {});

/// Two folders of dumps with the same names, and if it is not empty a third from a run in a higher precision.
Answer compare_folders(const std::string& a, const std::string& b, const std::string& reference = {});

/// Row-major buffers of float, double, std::complex of either, or the complex types of FFTW and cuFFT.
template <class A, class B>
Answer compare(const A* a, const B* b, const Shape& shape) {
  return compare(Array::copy_of(a, shape), Array::copy_of(b, shape));
}

}  // namespace fftscope
