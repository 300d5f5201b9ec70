#include "core/run/steps/chain.hpp"

#include "core/array/error.hpp"
#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"
#include "core/run/contradictions.hpp"
#include "core/run/defaults.hpp"
#include "core/run/single_transform.hpp"
#include "core/run/steps/chain_builder.hpp"
#include "core/run/steps/formula.hpp"
#include "core/run/steps/sampling.hpp"

namespace fftscope {
namespace {

/// The step that first moves between space and k-space, which shows where the input is. Null if none does.
const ExperimentStep* first_transform(const Chain& chain) {
  const auto found = std::ranges::find_if(chain.steps, [](const ExperimentStep& step) {
    return step.kind == ExperimentStep::Kind::fft || step.kind == ExperimentStep::Kind::ifft ||
           step.has_trajectory();
  });
  return found != chain.steps.end() ? &*found : nullptr;
}

bool calls_for_a_volume(const Chain& chain, const ExperimentStep& step) {
  if (step.kind == ExperimentStep::Kind::filter) return Formula(step.operand).rank() == 3;
  const auto operand = chain.operands.of_steps.find(step.operand);
  if (!step.names_source() || operand == chain.operands.of_steps.end()) return false;
  if (step.has_kernel())
    return is_volume_kernel(operand->second, chain.experiment.kernel_domain, chain.operands.input);
  return SamplePositions(operand->second, trajectory_name(step)).rank() == 3;
}

Axes axes_of_grid(const Chain& chain) {
  const Array& input = chain.operands.input;
  if (chain.experiment.axes.size() > 3)
    throw InputError("Steps transform at most three axes; the others form a batch.");
  if (!chain.experiment.axes.empty()) return checked_axes(chain.experiment.axes, input.rank());
  return default_axes(
      input, std::ranges::any_of(chain.steps, std::bind_front(calls_for_a_volume, std::cref(chain))) ? 3 : 2);
}

/// The real length of an input that is a half spectrum, or zero.
Index full_length_of(const Experiment& experiment, const Array& input, const Axes& axes) {
  if (experiment.centered || experiment.transform == Transform::c2c) return 0;
  const bool is_half =
      experiment.length > 0 || input.metadata().full_length > 0 || experiment.transform == Transform::c2r;
  return is_half ? real_length_of(experiment, input, input.shape()[axes.back()]) : 0;
}

Form form_of_input(const Chain& chain) {
  const Array& input = chain.operands.input;
  const ExperimentStep* transform = first_transform(chain);
  ArrayMetadata metadata{.domain = Domain::space,
                         .roles = input.metadata().roles,
                         .labels = input.metadata().labels,
                         .affine = input.metadata().affine};
  const auto form = [&] {
    return Form{Array::outline(input.shape(), {*chain.experiment.precision, input.type().field})
                    .with_metadata(metadata)};
  };
  const bool is_gridded = transform != nullptr && transform->takes_samples();
  // Whoever states the axes may transform along the readouts.
  if (is_gridded || (chain.operands.of_steps.contains("") && chain.experiment.axes.empty())) {
    const Sampling sampling = sampling_of(
        is_gridded ? *transform : ExperimentStep{ExperimentStep::Kind::gridding}, chain.operands, input);
    metadata.transformed = last_axes(input.rank(), static_cast<int>(sampling.positions.sizes().size()));
    if (!chain.experiment.axes.empty() &&
        checked_axes(chain.experiment.axes, input.rank()) != metadata.transformed)
      throw InputError("The trajectory says which axes hold the samples: leave out --axes.");
    return sampling.describing(form());
  }
  metadata.transformed = axes_of_grid(chain);
  if (transform != nullptr && transform->kind == ExperimentStep::Kind::ifft) {
    metadata.domain = Domain::frequency;
    metadata.centered = chain.experiment.centered;
    metadata.full_length = full_length_of(chain.experiment, input, metadata.transformed);
  }
  return form();
}

}  // namespace

std::optional<std::size_t> Part::operand_part() const {
  const auto* combining = std::get_if<Combining>(&work);
  return combining != nullptr && combining->constant.empty() ? std::optional(combining->earlier_part)
                                                             : std::nullopt;
}

Chain::Chain(std::shared_ptr<const Problem> only)
    : experiment(only->experiment),
      operands(only->operands),
      problem(std::move(only)),
      parts{{Transforming{problem}}} {}

Chain::Chain(Experiment asked, Operands loaded) : experiment(std::move(asked)), operands(std::move(loaded)) {
  if (experiment.steps.empty()) {
    *this = Chain(std::make_shared<const Problem>(experiment, operands));
    return;
  }
  const Array& source = operands.input;
  if (source.empty()) throw InputError("The input has no elements, so there is nothing to transform.");
  experiment.operation = Operation::convolve;
  experiment.kernel = Experiment().kernel;
  if (experiment.mode == Mode::unknown) experiment.mode = Mode::circular;
  if (!experiment.precision) experiment.precision = default_precision(source);
  refuse_contradictions(experiment);
  steps = steps_of(experiment);

  std::erase_if(operands.of_steps, [&](const auto& entry) {
    return std::ranges::count(steps, entry.first, &ExperimentStep::operand) == 0;
  });
  if (source.metadata().trajectory) operands.of_steps[""] = *source.metadata().trajectory;

  const Form form = form_of_input(*this);
  if (!form.outline.metadata().trajectory) experiment.axes = form.axes();
  input = form.batched(converted(source, form.outline.type()));
  parts = parts_of(*this, form);
}

std::size_t Chain::first_part_of(std::size_t step) const {
  return std::ranges::lower_bound(parts, step, {}, &Part::step) - parts.begin();
}

}  // namespace fftscope
