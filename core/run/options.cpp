#include "core/run/options.hpp"

#include <fmt/ranges.h>

namespace fftscope {

std::vector<Option> options_of(const Experiment& experiment) {
  std::vector<Option> options;
  const auto add_name = [&](const char* flag, const auto& value) {
    if (value) options.push_back({flag, name_of(*value)});
  };
  const auto add_list = [&](const char* flag, const auto& numbers) {
    if (!numbers.empty()) options.push_back({flag, fmt::format("{}", fmt::join(numbers, ","))});
  };
  const bool has_steps = !experiment.steps.empty();
  for (const ExperimentStep& step : experiment.steps) options.push_back({"--step", step.text()});
  if (!has_steps && experiment.operation != Operation::unknown)
    options.push_back({"--op", name_of(experiment.operation)});
  if (has_steps || experiment.operation == Operation::convolve) {
    if (!has_steps) options.push_back({"--kernel", experiment.kernel});
    if (experiment.kernel_domain == Domain::frequency) options.push_back({"--kernel-domain", "frequency"});
    if (experiment.mode != Mode::unknown) options.push_back({"--mode", name_of(experiment.mode)});
    add_name("--kernel-origin", experiment.kernel_origin);
  }
  add_list("--axes", experiment.axes);
  add_list("--size", experiment.lengths);
  add_name("--transform", experiment.transform);
  if (experiment.length > 0) options.push_back({"--length", std::to_string(experiment.length)});
  add_name("--norm", experiment.norm);
  add_name("--orthogonalize", experiment.orthogonalize);
  if (experiment.centered) options.push_back({"--centered"});
  add_name("--shift-input", experiment.input_shift);
  add_name("--shift-output", experiment.output_shift);
  add_name("--keep", experiment.keep);
  add_name("--packing", experiment.packing);
  if (const auto format = experiment.format()) options.push_back({"--precision", option_name(*format)});
  if (experiment.tolerance > 0) options.push_back({"--tolerance", fmt::format("{}", experiment.tolerance)});
  if (experiment.placement == Placement::in_place) options.push_back({"--in-place"});
  if (experiment.iterations > 1) options.push_back({"--iterations", std::to_string(experiment.iterations)});
  return options;
}

std::string format_options(const std::vector<Option>& options) {
  std::vector<std::string> texts(options.size());
  std::ranges::transform(options, texts.begin(), &Option::text);
  return fmt::format("{}", fmt::join(texts, " "));
}

}  // namespace fftscope
