#include "tests/support/helpers.hpp"

#include <fstream>

#include "core/engine/engine_name.hpp"
#include "core/engine/opencl_core.hpp"

namespace fftscope::test {

std::vector<Complex> values_of(const Array& array) {
  std::vector<Complex> values(array.size());
  for (Index i = 0; i < array.size(); ++i) values[i] = array[i];
  return values;
}

Array mapped(const Array& array, const std::function<Complex(Complex, Index)>& change) {
  return Array::generate(array.shape(), array.type(), [&](Index i) { return change(array[i], i); });
}

Array with_element(const Array& array, Index at, Complex value) {
  const ArrayBuilder copy(array.shape(), array.type());
  std::ranges::copy(array.bytes(), copy.data());
  with_element_type(array.type(), [&]<class T>(T) { copy.data<T>()[at] = element_cast<T>(value); });
  return ArrayBuilder(copy).finish();
}

double relative_error(const Array& expected, const Array& actual) {
  constexpr double infinite = std::numeric_limits<double>::infinity();
  if (expected.shape() != actual.shape()) return infinite;
  double peak = 0;
  double error = 0;
  for (Index i = 0; i < expected.size(); ++i) {
    if (!is_finite(expected[i]) || !is_finite(actual[i])) return infinite;
    peak = std::max(peak, std::abs(expected[i]));
    error = std::max(error, std::abs(actual[i] - expected[i]));
  }
  return error == 0 ? 0 : error / peak;
}

Array computed(const Experiment& experiment, const Operands& operands, std::string_view engine) {
  return compute_stage(Problem(experiment, operands), *make_engine(engine)).with_metadata({});
}

StageValues output_stage(const Problem& problem, Engine& engine, const PipelineOptions& options) {
  StageValues output;
  Pipeline(engine).run(problem, options,
                       {[](Stage stage) { return stage == Stage::output; },
                        [&](Stage /*stage*/, StageValues values) { output = std::move(values); }});
  return output;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

std::string unavailable(const std::string& engine) {
  if (engine.starts_with("opencl") && opencl_devices().empty()) return "There is no OpenCL device.";
  return engine.starts_with("cuda") ? error_of([&] { make_engine(engine); }) : "";
}

TempFolder::TempFolder() {
  std::string name = std::filesystem::temp_directory_path() / "fftscope é XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("No temporary folder.");
  root_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string TempFolder::write(std::string_view name, std::string_view content) const {
  std::filesystem::create_directories((root_ / name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string TempFolder::read(std::string_view name) const {
  std::ostringstream content;
  content << std::ifstream(path(name), std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace fftscope::test
