#pragma once

#include <fmt/format.h>

#include "core/formats/load.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {

/// A solver's state at a step, before it is rounded to float32.
inline Array widened_state_at(int step) {
  return mapped(noise({24, 32}, complex128),
                [&](Complex value, Index i) { return value * std::polar(1.0, 1e-3 * step * i); });
}

inline Array state_at(int step) {
  const Array exact = widened_state_at(step);
  return Array::generate(exact.shape(), complex64, [&](Index i) { return exact[i]; });
}

/// With noise of this relative size added.
inline Array disturbed(const Array& values, double size, std::uint64_t seed = 5) {
  const Array error = noise(values.shape(), values.type(), seed);
  const double gain = size * magnitude_of(values).l2 / magnitude_of(error).l2;
  return mapped(values, [&](Complex value, Index i) { return value + gain * error[i]; });
}

/// Saves the steps from 1 on. `pattern` makes a name of a step's number.
inline void write_dumps(const std::string& folder, int steps, const std::function<Array(int)>& values_at,
                        const std::string& pattern = "{}.npy") {
  std::filesystem::create_directories(folder);
  for (int step = 1; step <= steps; ++step)
    save_array(folder + "/" + fmt::format(fmt::runtime(pattern), step), values_at(step));
}

}  // namespace fftscope::test
