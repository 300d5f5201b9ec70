#pragma once

#include "core/compare/file_attributes.hpp"
#include "core/compare/request_loading.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/file_axes.hpp"
#include "core/formats/load.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {

class Files : public testing::Test {
 protected:
  [[nodiscard]] Array loaded(const std::string& source) const { return load_array(folder.path(source)); }
  [[nodiscard]] std::string refusal(const std::string& source) const {
    return error_of([&] { load_array(folder.path(source)); });
  }

  /// What would keep two files from passing, even if their values were the same.
  [[nodiscard]] std::string objections(const std::string& a, const std::string& b) const {
    return sentences(left_out_of_files({.sides = {file_run(a, loaded(a)), file_run(b, loaded(b))}}));
  }

  /// Cuts the file at several places in its first `share`, and expects a refusal that names it each time.
  void expect_cuts_are_refused(const std::string& name, double share = 0.9) const {
    const std::string whole = folder.read(name);
    for (int step = 1; step <= 40; ++step) {
      folder.write(name, whole.substr(0, static_cast<std::size_t>(share * step / 40 * whole.size())));
      EXPECT_THAT(refusal(name), HasSubstr(name)) << step;
    }
    folder.write(name, whole);
  }

  TempFolder folder;
};

/// 0, 1, 2 and so on.
inline Array ramp(const Shape& shape) {
  return Array::generate(shape, float32, [](Index i) { return i; });
}

/// The result of a transform on FFTW, with all that is known about it.
inline Array result_of(const Experiment& experiment, const Array& input) {
  return compute_stage(Problem(experiment, {input}), *make_engine("fftw"));
}

/// Zero where it is unknown.
inline std::vector<double> spacings_of(const Array& array) {
  std::vector<double> spacings;
  for (const AxisLabel& label : array.metadata().labels) spacings.push_back(label.spacing.value_or(0));
  return spacings;
}

/// The bytes of each value, in either order.
template <class Number>
std::string bytes_of(const std::vector<Number>& values, bool big_endian = false) {
  std::string bytes(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Number));
  for (auto value = bytes.begin(); big_endian && value != bytes.end(); value += sizeof(Number))
    std::reverse(value, value + sizeof(Number));
  return bytes;
}

}  // namespace fftscope::test
