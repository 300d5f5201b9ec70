#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/api/enums.hpp"
#include "core/api/error.hpp"

/// The C++ interface, which core/fftscope.hpp brings into the namespace fftscope.
namespace fftscope::api {

/// Lengths, slowest axis first.
using Shape = std::vector<std::int64_t>;

/// An immutable row-major array. Copies share the values.
struct Array {
  /// `T` is float, double, a std::complex of either, or the complex type of FFTW or cuFFT. Throws Error.
  template <class T>
  static Array copy_of(const T* values, const Shape& shape) {
    if constexpr (std::is_array_v<T>) {
      return of_parts(&values[0][0], shape, true);
    } else if constexpr (requires { values->y; }) {
      return of_parts(&values->x, shape, true);
    } else if constexpr (requires { values->imag(); }) {
      return of_parts(reinterpret_cast<const typename T::value_type*>(values), shape, true);
    } else {
      return of_parts(values, shape, false);
    }
  }

  /// Complex values are pairs of parts.
  static Array of_parts(const float* parts, const Shape& shape, bool is_complex);
  static Array of_parts(const double* parts, const Shape& shape, bool is_complex);

  /// The library's own array; null if there is none.
  std::shared_ptr<const void> handle;
};

/// What is known of how the results were made, as the options of `fftscope-cli compare` say it. Whatever is
/// left empty is inferred from the input.
struct Experiment {
  Operation operation = Operation::unknown;
  /// A name such as "gaussian:2", or a file. Either makes the operation a convolution.
  std::string kernel{};
  Domain kernel_domain = Domain::unknown;
  Mode mode = Mode::unknown;
  std::vector<int> axes{};
  bool centered = false;
  std::optional<Precision> precision{};
  std::optional<Transform> transform{};
  /// The real length of an inverse real transform.
  std::int64_t length = 0;
  int iterations = 1;
  std::optional<Norm> norm{};
  /// Those of the transform, where the input was padded or cut.
  Shape lengths{};
  std::optional<Keep> keep{};
  std::optional<Shift> input_shift{};
  std::optional<Shift> output_shift{};
  std::optional<Packing> packing{};
  std::optional<Orthogonalize> orthogonalize{};
  std::optional<KernelOrigin> kernel_origin{};
  /// The relative L2 accuracy of an approximate method.
  double tolerance = 0;
};

/// What the results were made from.
struct Operands {
  Array input{};
  Array kernel{};
};

struct Cause {
  /// One of the names in the manual, such as "scale".
  std::string name;
  /// What was found.
  std::string detail;
  /// What to change in the code.
  std::string advice;
};

struct Answer {
  /// Identical, or different by rounding only.
  [[nodiscard]] bool passed() const { return verdict <= Verdict::rounding; }

  Verdict verdict = Verdict::inconclusive;
  std::vector<Cause> causes;
  /// What `fftscope-cli compare` would print, without and with --json.
  std::string text;
  std::string json;
  /// What was inferred of how the results were made, as options of `fftscope-cli compare`.
  std::vector<std::string> assumed;
  /// The accepted conventions that were found and undone.
  std::vector<Cause> accepted;
  /// What was not read, matched or judged, and so kept a pass from being earned.
  std::vector<std::string> left_out;
  /// Which sides are wrong, where that can be told: 0 is the first, and 1 the second.
  std::vector<std::size_t> at_fault;
  /// Of folders, the first dump that goes wrong; empty if none does.
  std::string first_mismatch;
};

// Each of these throws Error. `accepted` names conventions that are meant to differ, such as "scale".

/// With an input, each side is judged against a reference, and the answer tells which is wrong.
Answer compare(const Array& a, const Array& b, const Experiment& experiment = {},
               const Operands& operands = {}, const std::vector<std::string>& accepted = {});

/// For any computation at all: `reference` is its result in a higher precision.
Answer compare_with_reference(const Array& a, const Array& b, const Array& reference,
                              const std::vector<std::string>& accepted = {});

/// Two folders of dumps with the same names, and if it is not empty a third from a run in a higher precision.
Answer compare_folders(const std::string& a, const std::string& b, const std::string& reference = {});

/// Row-major buffers of the types that Array::copy_of takes.
template <class A, class B>
Answer compare(const A* a, const B* b, const Shape& shape) {
  return compare(Array::copy_of(a, shape), Array::copy_of(b, shape));
}

}  // namespace fftscope::api
