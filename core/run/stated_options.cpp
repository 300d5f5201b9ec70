#include "core/run/stated_options.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "core/run/options.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

/// The problem's experiment without the parts that its arrays show plainly, and with its scaling spelt out.
Experiment essentials_of(const Problem& problem) {
  Experiment experiment = problem.experiment;
  experiment.set_format(std::nullopt);
  if (experiment.transform != Transform::c2r || experiment.operation == Operation::hfft)
    experiment.transform.reset();
  if (squeezed(problem.operands.input.shape()).size() == 1) experiment.axes.clear();
  if (problem.transform && problem.transform->keep != Keep::phase) experiment.norm = problem.transform->norm;
  return experiment;
}

/// The options of `to` that `from` lacks.
std::vector<Option> added_options(const Experiment& from, const Experiment& to) {
  std::vector<Option> options = options_of(to);
  std::erase_if(options, [known = options_of(from)](const Option& option) {
    return std::ranges::count(known, option) > 0;
  });
  return options;
}

/// Whether each length shows in the shape: whole, halved, or with the parts of each value side by side.
bool shows_lengths(const Shape& shape, const Shape& lengths) {
  const auto shows = [&](Index n) {
    const Shape forms{n, half_length(n), n / 2, 2 * half_length(n), 2 * n};
    return std::ranges::find_first_of(shape, forms) != shape.end();
  };
  const bool is_flat_list = squeezed(shape).size() == 1 && lengths.size() > 1;
  return is_flat_list || std::ranges::all_of(lengths, shows);
}

}  // namespace

bool is_fully_stated(const Experiment& stated, const Array& input) {
  if (stated.operation == Operation::convolve) return stated.mode != Mode::unknown;
  const bool has_axes = !stated.axes.empty() || squeezed(input.shape()).size() == 1;
  return stated.operation == Operation::roundtrip ||
         (stated.operation != Operation::unknown && has_axes && stated.norm);
}

std::vector<std::string> assumed_options(const Experiment& stated, const Problem& problem) {
  std::vector<std::string> texts;
  if (problem.experiment.input != stated.input)
    texts.push_back(Option{"--input", problem.experiment.input}.text());
  const std::vector<Option> known = options_of(stated);
  for (const Option& option : options_of(essentials_of(problem))) {
    if (std::ranges::count(known, option.flag, &Option::flag) == 0) texts.push_back(option.text());
  }
  return texts;
}

std::string transform_options(const Problem& problem) {
  return format_options(options_of(essentials_of(problem)));
}

std::string differing_options(const Problem& from, const Problem& to) {
  const std::vector<Option> added = added_options(essentials_of(from), essentials_of(to));
  std::vector<std::string> dropped;
  for (const Option& option : added_options(essentials_of(to), essentials_of(from))) {
    if (std::ranges::count(added, option.flag, &Option::flag) == 0) dropped.push_back(option.flag);
  }
  if (dropped.empty())
    return added.empty() ? format_options(added_options(from.experiment, to.experiment))
                         : format_options(added);
  return fmt::format("{}no {}", added.empty() ? "" : format_options(added) + " and ", listed(dropped, "or"));
}

void refuse_contradicted_results(const Experiment& stated, const Array& input,
                                 std::span<const Array> results) {
  if (results.empty()) return;
  const Array& widest = *std::ranges::max_element(results, {}, &Array::rank);
  const Keep keep = stated.keep.value_or(Keep::complex);
  if (keep != Keep::complex && std::ranges::all_of(results, &Array::is_complex)) {
    throw InputError(fmt::format("--keep {} contradicts the results, which are {} and not real.",
                                 name_of(keep), widest.type().name()));
  }
  const int rank = std::max(widest.rank(), input.rank());
  for (const int axis : stated.axes) {
    if (axis < -rank || axis >= rank)
      throw InputError(fmt::format("There is no axis {} for --axes: the results are {}.", axis,
                                   format_shape(widest.shape())));
  }
  const auto has_the_lengths = [&](const Array& result) {
    return shows_lengths(result.shape(), stated.lengths);
  };
  if (input.empty() && std::ranges::none_of(results, has_the_lengths)) {
    throw InputError(fmt::format("--size {} contradicts the shape of the results, {}.",
                                 fmt::join(stated.lengths, ","), format_shape(widest.shape())));
  }
}

void refuse_contradicted_shapes(const Experiment& stated, const Operands& operands, const Array& result,
                                const std::string& fitting_options) {
  // The axes and the kept part may describe results that are more than one transform of the input.
  Experiment shaping{.operation = stated.operation,
                     .kernel = stated.kernel,
                     .mode = stated.mode,
                     .transform = stated.transform,
                     .length = stated.length,
                     .lengths = stated.lengths,
                     .packing = stated.packing};
  // A convolution of another shape has a fault that can be named, such as the wrong crop.
  if (stated.operation == Operation::convolve || (options_of(shaping).empty() && fitting_options.empty()))
    return;
  shaping.axes = stated.axes;
  shaping.keep = stated.keep;
  shaping.centered = stated.centered;
  const std::vector<Option> options = options_of(shaping);
  throw InputError(
      fmt::format("{} contradicts the shapes: it cannot turn the input ({} {}) into a result ({} {}). {}",
                  format_options(options), format_shape(operands.input.shape()), operands.input.type().name(),
                  format_shape(result.shape()), result.type().name(),
                  fitting_options.empty() ? "Leave out what you are not sure of, and fftscope will infer it."
                                          : fmt::format("The results fit {}.", fitting_options)));
}

}  // namespace fftscope
