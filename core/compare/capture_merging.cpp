#include "core/compare/capture_merging.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/array/error.hpp"
#include "core/formats/source.hpp"
#include "core/run/experiment_options.hpp"
#include "core/run/kernels.hpp"
#include "core/run/options.hpp"
#include "core/run/stated_options.hpp"

namespace fftscope {
namespace {

bool is_from_engine(const Side& side) { return std::get<Run>(side).origin != Run::Origin::file; }

/// What two captures differ in that changes the exact result; empty if nothing does.
std::string essential_difference(const ArrayRequest& first, const Capture& other) {
  const Experiment& a = first.experiment;
  const Experiment& b = other.experiment;
  std::vector<std::string> parts;
  const auto check = [&](bool same, std::string part) {
    if (!same) parts.push_back(std::move(part));
  };
  check(same_bits(first.operands.input, other.operands.input),
        fmt::format("input values ({} against {})", short_name(a.input), short_name(b.input)));
  const auto name_if_known = [](auto value) {
    return value == decltype(value)::unknown ? "unknown" : name_of(value);
  };
  check(a.operation == b.operation,
        fmt::format("operation ({} against {})", name_if_known(a.operation), name_if_known(b.operation)));
  if (!a.steps.empty() || !b.steps.empty()) {
    const auto are_alike = [&](ExperimentStep own, const ExperimentStep& theirs) {
      const auto array_of = [](const Operands& operands, const ExperimentStep& step) {
        return operands.of_steps.contains(step.operand) ? operands.of_steps.at(step.operand) : Array();
      };
      if (!same_bits(array_of(first.operands, own), array_of(other.operands, theirs))) return false;
      if (own.names_source() && theirs.names_source()) own.operand = theirs.operand;
      return own == theirs;
    };
    check(std::ranges::equal(a.steps, b.steps, are_alike), "their steps");
    // Each of these changes how the steps are divided, and what they multiply by.
    check(a.format() == b.format() && a.transform == b.transform,
          "the precision or the kind of transform of their steps");
  }
  if (a.operation == Operation::convolve && b.operation == Operation::convolve) {
    const bool same_kernel =
        NamedKernel::parse(a.kernel)
            ? a.kernel == b.kernel
            : !other.operands.kernel.empty() && same_bits(first.operands.kernel, other.operands.kernel);
    check(same_kernel && a.kernel_domain == b.kernel_domain,
          fmt::format("kernel ({} against {})", short_name(a.kernel), short_name(b.kernel)));
    check(a.mode == b.mode,
          fmt::format("mode ({} against {})", name_if_known(a.mode), name_if_known(b.mode)));
    check(a.padded == b.padded, "padding");
    check((a.kernel_origin == KernelOrigin::corner) == (b.kernel_origin == KernelOrigin::corner),
          "the kernel's origin");
  }
  check(a.axes == b.axes, "axes");
  check(std::tie(a.centered, a.input_shift, a.output_shift) ==
            std::tie(b.centered, b.input_shift, b.output_shift),
        "centring");
  check(a.norm.value_or(Norm::backward) == b.norm.value_or(Norm::backward) &&
            a.orthogonalize == b.orthogonalize,
        "scaling");
  check(a.lengths == b.lengths, "the lengths of the transform");
  check(a.keep.value_or(Keep::complex) == b.keep.value_or(Keep::complex) && a.packing == b.packing,
        "what they keep of the result");
  check(a.length == b.length && (a.transform == Transform::c2r) == (b.transform == Transform::c2r),
        "real length");
  check(a.edits == b.edits && a.symmetry == b.symmetry, "k-space edits");
  check(a.iterations == b.iterations, "number of iterations");
  return listed(parts);
}

/// What the user states of a capture's results is added to what the capture says, and must not contradict it.
void add_stated(ArrayRequest& request, const Experiment& stated, const std::string& name) {
  const bool has_engines = std::ranges::any_of(request.sides, is_from_engine);
  Experiment saved = request.experiment;
  if (has_engines) saved.norm = saved.norm.value_or(Norm::backward);
  const std::vector<Option> known = options_of(saved);
  for (const Option& option : options_of(stated)) {
    if (std::ranges::count(known, option) > 0) continue;
    const auto other = std::ranges::find(known, option.flag, &Option::flag);
    // An engine's run is described in full, and only what it is held to can still be chosen.
    const bool is_described = has_engines || (other != known.end() && !request.operands.input.empty());
    if (is_described && option.flag != "--tolerance") {
      throw InputError(fmt::format(
          "{} contradicts {}, which was made {}. Leave it out, or name the capture's arrays, as in "
          "{}::runs/0/output.",
          option.text(), name, other != known.end() ? "with " + other->text() : "without it", name));
    }
    experiment_option(option.flag.substr(2))
        ->apply(request.experiment, option.value.empty() ? "yes" : option.value);
  }
}

}  // namespace

void merge_capture(ArrayRequest& request, const Capture& capture, const std::string& first_name,
                   const std::string& name) {
  if (const std::string difference = essential_difference(request, capture); !difference.empty()) {
    request.obstacle = fmt::format(
        "{} and {} are not the same experiment: they differ in {}. Replay one capture on the other machine "
        "instead.",
        first_name, name, difference);
    request.left_out.push_back(request.obstacle);
    return;
  }
  Experiment& experiment = request.experiment;
  const Experiment& other = capture.experiment;
  std::vector<std::string> parts;
  if (experiment.format() != other.format()) parts.emplace_back("precision");
  if (experiment.transform != other.transform) parts.emplace_back("kind of transform");
  if (experiment.placement != other.placement) parts.emplace_back("placement");
  if (!parts.empty())
    request.notes.push_back(
        fmt::format("The experiments of {} and {} differ in {}, which can change only the rounding.",
                    first_name, name, listed(parts)));
  const auto format = experiment.format();
  experiment.set_format(format && other.format() ? std::optional(coarser(*format, *other.format()))
                                                 : std::nullopt);
  experiment.transform = std::max(experiment.transform, other.transform);
}

void add_to_capture(ArrayRequest& request, const Experiment& stated, const Operands& operands,
                    const std::string& name) {
  if (request.operands.input.empty() && !operands.input.empty()) {
    const Experiment saved = std::exchange(request.experiment, stated);
    if (!stated.format()) request.experiment.set_format(saved.format());
    if (!stated.keep) request.experiment.keep = saved.keep;
    request.operands = operands;
    return;
  }
  const Array& own = request.operands.input;
  if (!operands.input.empty() && !same_bits(converted(operands.input, own.type()), own))
    throw InputError(
        fmt::format("{} holds its own input, and {} is another: leave out --input.", name, stated.input));
  add_stated(request, stated, name);
}

void note_captured_transform(ArrayRequest& request, const std::string& name) {
  const Operation operation = request.experiment.operation;
  if ((operation != Operation::fft && operation != Operation::ifft) || request.operands.input.empty() ||
      !std::ranges::all_of(request.sides, is_from_engine))
    return;
  request.notes.push_back(fmt::format("{} is judged by the options that it was made with: {}.", name,
                                      transform_options(Problem(request.experiment, request.operands))));
}

}  // namespace fftscope
