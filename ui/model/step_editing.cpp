#include "ui/model/step_editing.hpp"

#include "core/formats/load.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope::ui {

void setSteps(DocumentState& state, std::vector<ExperimentStep> steps) {
  const ArrayRequest before = state.request;
  state.request.experiment.steps = std::move(steps);
  load_step_operands(state.request.experiment, state.request.operands);
  dropOutdatedRuns(state, before);
}

void addStep(DocumentState& state, const ExperimentStep& step) {
  Experiment& experiment = state.request.experiment;
  Operands& operands = state.request.operands;
  std::vector<ExperimentStep> steps = steps_of(experiment);
  experiment.edits.clear();
  if (experiment.steps.empty()) {
    if (!operands.kernel.empty()) operands.of_steps[experiment.kernel] = std::exchange(operands.kernel, {});
    const auto origin = experiment.kernel_origin;
    experiment = with_operation(experiment, Operation::convolve);
    experiment.kernel_origin = origin;
    experiment.iterations = 1;
    // The data is then samples, which the operation that it was opened with does not suit.
    if (step.takes_samples()) {
      steps.clear();
      experiment.axes.clear();
    }
  }
  steps.push_back(step);
  setSteps(state, std::move(steps));
}

}  // namespace fftscope::ui
