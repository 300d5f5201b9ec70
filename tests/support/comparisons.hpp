#pragma once

#include "core/compare/compare.hpp"
#include "core/compare/request_loading.hpp"
#include "core/report/wording.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {

inline const Experiment plain_fft{.operation = Operation::fft};
inline const Experiment nothing_stated{.operation = Operation::unknown};

inline Comparison comparison_of(EnginePool& pool, const ArrayRequest& request) {
  return compare(pool, request);
}

inline Comparison comparison_of(const ArrayRequest& request) {
  EnginePool pool;
  return comparison_of(pool, request);
}

/// Through the door that users' requests take.
inline Comparison answered(const Request& request) {
  EnginePool pool;
  return compare(pool, request);
}

inline Comparison compared(const Array& a, const Array& b,
                           const Experiment& experiment = {.operation = Operation::fft},
                           const Operands& operands = {}) {
  return comparison_of({experiment, operands, {file_run("a", a), file_run("b", b)}});
}

/// In alphabetical order, joined by +.
inline std::string cause_names(const Comparison& comparison) {
  std::vector<std::string> names;
  names.reserve(comparison.causes.size());
  for (const Cause& cause : comparison.causes) names.push_back(cause.name);
  std::ranges::sort(names);
  std::string joined;
  for (const std::string& name : names) joined += (joined.empty() ? "" : "+") + name;
  return joined;
}

inline Array scaled(const Array& values, Complex factor) {
  return mapped(values, [factor](Complex value, Index /*i*/) { return value * factor; });
}

/// A bright picture with texture, whose spectrum has a towering zero bin.
inline Array photograph(const Shape& shape, ElementType type = float32, std::uint64_t seed = 1) {
  const Array head = make_pattern(Pattern::phantom, shape, type);
  return mapped(noise(shape, type, seed),
                [&](Complex value, Index i) { return 100.0 + 120.0 * head[i] + 10.0 * value; });
}

/// The same result as another library would round it.
inline Array jittered(const Array& array, std::uint64_t seed = 9) {
  const Array error = noise(array.shape(), array.type(), seed);
  const double rms = magnitude_of(array).l2 / std::sqrt(array.size());
  const double size = format_of(array.type().precision).unit_roundoff() * rms;
  return mapped(array, [&](Complex value, Index i) { return value + size * error[i]; }).with_metadata({});
}

}  // namespace fftscope::test
