#include "core/run/contradictions.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/run/options.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

class Rules {
 public:
  explicit Rules(const Experiment& experiment) : options_(options_of(experiment)) {}

  /// Refuses the two options together if both were given and `clash` holds.
  void exclude(std::string_view first, std::string_view second, bool clash, std::string_view reason) const {
    const auto a = std::ranges::find(options_, first, &Option::flag);
    const auto b = std::ranges::find(options_, second, &Option::flag);
    if (clash && a != options_.end() && b != options_.end())
      throw InputError(fmt::format("{} contradicts {}: {}.", a->text(), b->text(), reason));
  }

 private:
  std::vector<Option> options_;
};

void check_operation(const Experiment& experiment, const Rules& rules) {
  using enum Operation;
  const Operation operation = experiment.operation;
  const bool is_packed = experiment.packing.value_or(Packing::none) != Packing::none;
  for (const char* flag : {"--size", "--keep", "--shift-input", "--shift-output", "--packing"})
    rules.exclude(flag, "--op", !direction_of(operation), "it describes a single transform");
  for (const char* flag : {"--centered", "--shift-input", "--shift-output"}) {
    rules.exclude(flag, "--op", is_dct_or_dst(operation) && is_shifted(experiment),
                  "a DCT or DST has no negative frequencies to shift");
  }
  rules.exclude("--orthogonalize", "--op", !is_dct_or_dst(operation),
                "only a DCT or DST has terms to weight");
  rules.exclude("--orthogonalize", "--op",
                experiment.orthogonalize == Orthogonalize::first_term && operation != dst2 &&
                    operation != dst3 && operation != idst2 && operation != idst3,
                "only a DST-II or DST-III has that variant");
  rules.exclude("--packing", "--op", is_packed && operation != fft, "only a forward real FFT is packed");
  rules.exclude("--keep", "--op", is_dct_or_dst(operation) && experiment.keep == Keep::phase,
                "a DCT or DST has no phase");

  const auto transform = experiment.transform;
  rules.exclude("--transform", "--op", is_dct_or_dst(operation) && transform != Transform::c2c,
                "a DCT or DST has no half spectrum");
  rules.exclude("--transform", "--op", operation == ifft && transform == Transform::r2c,
                "r2c is a forward transform, so use c2r or c2c");
  rules.exclude("--transform", "--op", operation == fft && transform == Transform::c2r,
                "c2r is an inverse transform, so use it with --op ifft");
  rules.exclude("--transform", "--op", operation == hfft && transform != Transform::c2r, "hfft is c2r");
  rules.exclude("--transform", "--op", operation == ihfft && transform != Transform::r2c, "ihfft is r2c");
}

void check_steps(const Rules& rules) {
  for (const char* flag :
       {"--size", "--keep", "--shift-input", "--shift-output", "--packing", "--orthogonalize"})
    rules.exclude(flag, "--step", true, "it describes a single transform, so use it with --op");
  rules.exclude("--iterations", "--step", true,
                "only one operation is iterated, so repeat the steps themselves");
}

void check_conventions(const Experiment& experiment, const Rules& rules) {
  const bool is_packed = experiment.packing.value_or(Packing::none) != Packing::none;
  constexpr std::string_view centred =
      "centring is an ifftshift before the transform and an fftshift after it";
  rules.exclude("--shift-input", "--centered", experiment.input_shift != Shift::ifftshift, centred);
  rules.exclude("--shift-output", "--centered", experiment.output_shift != Shift::fftshift, centred);
  rules.exclude("--transform", "--centered", experiment.transform != Transform::c2c,
                "a half spectrum cannot be centred, so use c2c");
  rules.exclude("--kernel-origin", "--mode", experiment.mode != Mode::circular,
                "a linear convolution's mode says where it starts");
  rules.exclude("--kernel-origin", "--kernel-domain", true, "a kernel in k-space is multiplied in as it is");
  rules.exclude("--size", "--axes", experiment.lengths.size() != experiment.axes.size(),
                "there must be one length for each axis");
  rules.exclude("--size", "--length",
                !experiment.lengths.empty() && experiment.lengths.back() != experiment.length,
                "the last length is the real one");
  rules.exclude("--packing", "--keep", is_packed && experiment.keep != Keep::complex,
                "a packed spectrum holds both parts of each bin");
  rules.exclude("--packing", "--transform", is_packed && experiment.transform != Transform::r2c,
                "only a forward real FFT is packed");
  rules.exclude("--packing", "--centered", is_packed, "a half spectrum cannot be centred");
  constexpr std::string_view one_axis = "these packings are of a transform along one axis";
  rules.exclude("--packing", "--axes", is_packed && experiment.axes.size() > 1, one_axis);
  rules.exclude("--packing", "--size", is_packed && experiment.lengths.size() > 1, one_axis);
}

void check_iterations(const Experiment& experiment, const Rules& rules) {
  constexpr int most_iterations = 100000;
  if (experiment.iterations < 1 || experiment.iterations > most_iterations)
    throw InputError(fmt::format("The number of iterations must be from 1 to {}.", most_iterations));
  constexpr std::string_view reason =
      "iterations feed the output back in, which needs --op roundtrip or a convolution in mode circular or "
      "same";
  const bool convolves = experiment.operation == Operation::convolve;
  rules.exclude("--iterations", "--op", direction_of(experiment.operation).has_value(), reason);
  rules.exclude("--iterations", "--mode", experiment.mode == Mode::full || experiment.mode == Mode::valid,
                reason);
  rules.exclude("--iterations", "--norm",
                experiment.norm == Norm::none || (convolves && experiment.norm != Norm::backward),
                "each round would change the scale by a power of N");
}

}  // namespace

void refuse_contradictions(const Experiment& experiment) {
  if (!experiment.lengths.empty() && std::ranges::min(experiment.lengths) < 1)
    throw InputError("--size needs lengths above zero.");
  element_count(experiment.lengths);
  constexpr double widest_tolerance = 0.1;
  if (!(experiment.tolerance >= 0 && experiment.tolerance <= widest_tolerance))
    throw InputError(
        fmt::format("--tolerance is a relative error of at most {}, since a wider one would pass bugs.",
                    widest_tolerance));
  if (!experiment.edits.empty() && direction_of(experiment.operation) &&
      experiment.operation != Operation::ifft) {
    throw InputError(
        fmt::format("k-space edits come before an inverse FFT, and --op {} has none: use roundtrip.",
                    name_of(experiment.operation)));
  }
  if (!experiment.edits.empty() && experiment.keep.value_or(Keep::complex) != Keep::complex)
    throw InputError("--keep describes a single transform, and the experiment has k-space edits as well.");
  const Rules rules(experiment);
  check_steps(rules);
  check_operation(experiment, rules);
  check_conventions(experiment, rules);
  check_iterations(experiment, rules);
}

}  // namespace fftscope
