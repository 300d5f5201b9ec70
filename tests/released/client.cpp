// A program written against release 0.1.0, which must keep compiling and passing. Add to it, but change
// nothing in it to suit a later release. Its argument is a capture that 0.1.0 wrote.
#include <core/analysis/requests.hpp>
#include <core/analysis/run_study.hpp>
#include <core/analysis/wording.hpp>
#include <core/array/rearrange.hpp>
#include <core/diagnosis/hypothesis.hpp>
#include <core/engine/engine_name.hpp>
#include <core/engine/fftw_plan.hpp>
#include <core/experiment/patterns.hpp>
#include <core/fftscope.hpp>
#include <iostream>

namespace {

using namespace fftscope;

int failures = 0;

void expect(bool holds, const char* promise) {
  if (holds) return;
  std::cerr << "Broken since 0.1.0: " << promise << ".\n";
  ++failures;
}

void check_the_capture(const std::string& path) {
  const Capture capture = read_capture(path);
  const Experiment& experiment = capture.experiment;
  expect(
      experiment.kernel == "box:3" && experiment.mode == Mode::same && experiment.edits.at(0).amount == 0.3,
      "a capture keeps its experiment");
  expect(capture.operands.input.shape() == Shape{6, 10} && capture.operands.kernel.size() == 9,
         "a capture keeps its operands");
  const Array& product = capture.runs.at(0).stages.at(Stage::product).values;
  expect(product[ravel({2, 3}, product.shape())] == Complex(-0.89075184F, -0.22926056F) &&
             product.meaning().full_length == 12 && capture.runs.at(0).stages.size() == 6,
         "a capture keeps its stages");
  const Lapse& lapse = capture.runs.at(1).stages.at(Stage::spectrum).lapses.at(0);
  expect(lapse.execution == 2 && lapse.count == 8 && !lapse.values.empty(), "a capture keeps its lapses");

  Lab lab;
  Study study = run_study(lab, capture_request(capture));
  diagnose_study(lab, study);
  expect(study.first_mismatch() == Stage::spectrum && study.at_fault() == std::vector<std::size_t>{1} &&
             study.causes.at(0).name == "not-repeatable" && headline(study).starts_with("Mismatch"),
         "a capture keeps its verdict");
}

void check_comparisons() {
  const Array input = make_pattern(Pattern::noise, {12, 20}, float32, 1);
  for (const char* kernel : {"gaussian:2", "box:5"}) {
    const Array right = compute_stage({{.kernel = kernel}, {input}}, *make_engine("fftw"));
    expect(compare(right, right, {.kernel = kernel}, {.input = input}).passed(),
           "naming a kernel asks for a convolution");
    const Answer answer = compare(right, rolled(right, {0, 3}), {.kernel = kernel}, {.input = input});
    expect(answer.verdict == Verdict::mismatch && answer.causes.at(0).name == "shift" &&
               answer.text.starts_with("Mismatch: B"),
           "a fault is named, with its side");
  }
  expect(diagnose({input, transposed(input, {1, 0}), "A", "B", {}, float32_format}).causes.at(0).name ==
             "transposed",
         "a mismatch can be diagnosed by itself");
}

void check_declarations() {
  const Experiment positional{"in.npy", Operation::roundtrip, "delta", Domain::space, Mode::full, {0}, true};
  expect(experiment_from_json(experiment_to_json(positional)) == positional, "an experiment survives JSON");
  expect(Experiment().kernel == "gaussian:2" && Experiment().operation == Operation::convolve,
         "the default experiment is a Gaussian convolution");
  const FloatFormat eight_bits{"", 8, -126};
  expect(eight_bits.rounded(257.0) == 256 && coarser(float16_format, float32_format) == float16_format,
         "formats round");
  expect(RoundingModel(format_of(Precision::f32), {16}).unit() == 0x1p-23, "the rounding unit is u·√log₂N");
  const FftwPlan plan({.sizes = {8}, .precision = Precision::f64}, Width::twice);
  expect(families().front().name == "not-written", "families have names");
}

}  // namespace

int main(int argc, char** argv) {
  try {
    check_the_capture(argc > 1 ? argv[1] : "");
    check_comparisons();
    check_declarations();
  } catch (const std::exception& error) {
    expect(false, error.what());
  }
  return failures > 0 ? 1 : 0;
}
