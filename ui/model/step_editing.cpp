#include "ui/model/step_editing.hpp"

#include <filesystem>

#include "core/array/error.hpp"
#include "core/formats/load.hpp"
#include "core/formats/source.hpp"
#include "core/run/kernels.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope::ui {
namespace {

using StepKind = ExperimentStep::Kind;

/// The plain operation that these steps come to, if any does. With none, the data only goes there and back.
std::optional<Operation> operationOf(const std::vector<ExperimentStep>& steps) {
  if (steps.empty()) return Operation::roundtrip;
  if (steps.size() > 1) return std::nullopt;
  if (steps.front().kind == StepKind::convolve) return Operation::convolve;
  if (steps.front().kind == StepKind::fft) return Operation::fft;
  return steps.front().kind == StepKind::ifft ? std::optional(Operation::ifft) : std::nullopt;
}

void useKernel(ArrayRequest& request, const std::string& kernel) {
  Experiment& experiment = request.experiment;
  if (std::exchange(experiment.kernel, kernel) == kernel) return;
  const auto named = NamedKernel::parse(kernel);
  experiment.kernel_domain = Domain::space;
  if (named && named->domain() == Domain::frequency) experiment.mode = Mode::circular;
  request.operands.kernel = {};
}

}  // namespace

std::vector<ListedStep> listedSteps(const DocumentState& state) {
  Experiment experiment = state.request.experiment;
  experiment.edits.clear();
  std::vector<ListedStep> listed;
  if (!experiment.steps.empty() || experiment.operation != Operation::roundtrip) {
    for (const ExperimentStep& step : steps_of(experiment)) listed.push_back({step});
  }
  for (const auto& [place, step] : state.stepsOff)
    listed.insert(listed.begin() + static_cast<Index>(std::min(place, listed.size())), {step, false});
  return listed;
}

void setSteps(DocumentState& state, const std::vector<ListedStep>& steps) {
  const ArrayRequest before = state.request;
  Experiment& experiment = state.request.experiment;
  Operands& operands = state.request.operands;
  std::vector<ExperimentStep> on;
  state.stepsOff.clear();
  for (std::size_t place = 0; place < steps.size(); ++place) {
    if (steps[place].isOn) {
      on.push_back(steps[place].step);
    } else {
      state.stepsOff[place] = steps[place].step;
    }
  }
  if (!operands.kernel.empty()) operands.of_steps[experiment.kernel] = std::exchange(operands.kernel, {});

  const std::optional<Operation> plain = operationOf(on);
  if (plain != experiment.operation || !experiment.steps.empty()) {
    const auto origin = experiment.kernel_origin;
    experiment = with_operation(experiment, plain.value_or(Operation::convolve));
    if (experiment.operation == Operation::convolve) experiment.kernel_origin = origin;
    experiment.iterations = 1;
  }
  if (!plain) experiment.steps = on;
  load_step_operands(experiment, operands);
  if (plain == Operation::convolve) {
    useKernel(state.request, on.front().operand);
    const auto known = operands.of_steps.find(experiment.kernel);
    operands.kernel = known != operands.of_steps.end() ? known->second : load_kernel(experiment);
  }
  if (plain) operands.of_steps.clear();
  dropOutdatedRuns(state, before);
}

void addStep(DocumentState& state, ExperimentStep step) {
  Experiment& experiment = state.request.experiment;
  std::vector<ListedStep> steps = listedSteps(state);
  if (!experiment.edits.empty()) {
    steps.clear();
    for (const ExperimentStep& own : steps_of(experiment)) steps.push_back({own});
    experiment.edits.clear();
  }
  // The data is then samples, which the operation that it was opened with does not suit.
  if (step.takes_samples() && experiment.steps.empty()) {
    steps.clear();
    experiment.axes.clear();
  }
  // The blur to undo is most likely the last one.
  for (const auto& [earlier, isOn] : steps) {
    const bool deconvolves = step.kind == StepKind::wiener || step.kind == StepKind::richardson_lucy;
    if (deconvolves && isOn && earlier.kind == StepKind::convolve) step.operand = earlier.operand;
  }
  steps.push_back({step});
  setSteps(state, steps);
}

void retune(ArrayRequest& request, std::size_t place, const ExperimentStep& step) {
  std::vector<ExperimentStep>& steps = request.experiment.steps;
  if (steps.empty()) return useKernel(request, step.operand);
  steps.at(place) = step;
}

bool isTrajectoryOf(const Array& trajectory, const Array& data) {
  const Shape positions = squeezed(trajectory.shape());
  const Shape samples = squeezed(data.shape());
  return data.is_complex() && positions.size() == 3 && samples.size() >= 2 && positions.back() <= 3 &&
         std::equal(positions.begin(), positions.end() - 1, samples.end() - 2);
}

std::string trajectoryBeside(const std::string& source, const Array& data) {
  const std::filesystem::path path = Source::parse(source).path;
  std::vector<std::string> found;
  std::error_code unreadable;
  for (const auto& entry :
       std::filesystem::directory_iterator(path.has_parent_path() ? path.parent_path() : ".", unreadable)) {
    const std::filesystem::path& other = entry.path();
    if (other.extension() != path.extension() ||
        lower_case(other.stem().string()).find("traj") == std::string::npos)
      continue;
    try {
      if (isTrajectoryOf(load_array(other.string()), data)) found.push_back(other.string());
    } catch (const InputError&) {
      continue;  // The user has not named this file, so its faults are of no interest.
    }
  }
  return found.size() == 1 ? found.front() : "";
}

}  // namespace fftscope::ui
