#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <random>

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/run/patterns.hpp"
#include "core/run/pipeline.hpp"

namespace fftscope::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline Array noise(const Shape& shape, ElementType type = complex64, std::uint64_t seed = 1) {
  return make_pattern(Pattern::noise, shape, type, seed);
}

inline Array array_of(const Shape& shape, const std::vector<Complex>& values, ElementType type = float64) {
  return Array::generate(shape, type, [&](Index i) { return values.at(i); });
}

std::vector<Complex> values_of(const Array& array);
/// Each element replaced by `change(value, index)`.
Array mapped(const Array& array, const std::function<Complex(Complex, Index)>& change);
Array with_element(const Array& array, Index at, Complex value);
/// The largest difference over the peak of `expected`. Infinite if the shapes differ or a value is NaN.
double relative_error(const Array& expected, const Array& actual);
/// The output of an experiment on an engine made for the occasion.
Array computed(const Experiment& experiment, const Operands& operands, std::string_view engine = "fftw");
/// The output stage, with its repeat failures and its raw order.
StageValues output_stage(const Problem& problem, Engine& engine, const PipelineOptions& options);

/// The message of the Error that `action` throws; empty if it throws none.
std::string error_of(const std::function<void()>& action);
/// Why an engine cannot run here; empty if it can.
std::string unavailable(const std::string& engine);

/// Draws test cases. The same seed gives the same cases with every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}
  Index between(Index low, Index high) { return low + static_cast<Index>(bits_() % (high - low + 1)); }
  bool coin() { return between(0, 1) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }
  Shape shape(Index rank, Index low, Index high) {
    Shape lengths(rank);
    for (Index& length : lengths) length = between(low, high);
    return lengths;
  }

 private:
  std::mt19937_64 bits_;
};

/// A folder that is removed with its content. Its name has a space and an accent, as users' folders do.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] std::string path(std::string_view name = "") const { return root_ / name; }
  /// Returns the file's path.
  std::string write(std::string_view name,
                    std::string_view content) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  std::filesystem::path root_;
};

}  // namespace fftscope::test
