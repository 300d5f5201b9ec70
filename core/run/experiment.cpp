#include "core/run/experiment.hpp"

namespace fftscope {

std::optional<NumberFormat> Experiment::format() const {
  if (narrow_format) return narrow_format;
  return precision ? std::optional(format_of(*precision)) : std::nullopt;
}

void Experiment::set_format(const std::optional<NumberFormat>& format) {
  precision.reset();
  if (format) precision = format->bits > float32_format.bits ? Precision::f64 : Precision::f32;
  narrow_format = precision && format != format_of(*precision) ? format : std::nullopt;
}

std::vector<ExperimentStep> steps_of(const Experiment& experiment) {
  using enum ExperimentStep::Kind;
  std::vector<ExperimentStep> steps = experiment.steps;
  if (steps.empty()) {
    const Operation operation = experiment.operation;
    if (operation == Operation::convolve) steps.push_back({convolve, experiment.kernel});
    if (operation == Operation::fft || operation == Operation::roundtrip) steps.push_back({fft});
    if (operation == Operation::ifft || operation == Operation::roundtrip) steps.push_back({ifft});
  }
  const Index after_edits = !steps.empty() && steps.back().kind == ifft ? 1 : 0;
  for (const Edit& own : experiment.edits)
    steps.insert(steps.end() - after_edits, {.kind = edit, .edit = own});
  return steps;
}

std::vector<std::string> step_sources(const Experiment& experiment) {
  std::vector<std::string> sources;
  for (const ExperimentStep& step : experiment.steps) {
    if (step.names_source()) sources.push_back(step.operand);
  }
  return sources;
}

}  // namespace fftscope
