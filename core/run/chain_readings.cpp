#include "core/array/error.hpp"
#include "core/run/kernels.hpp"
#include "core/run/problem.hpp"
#include "core/run/readings.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

/// The stated axes, or else every set that the engines can transform. An empty set stands for the default.
std::vector<Axes> open_axes(const Experiment& stated, const Shape& input) {
  if (!stated.axes.empty()) return {checked_axes(stated.axes, static_cast<int>(input.size()))};
  std::vector<Axes> sets = plausible_axes(input);
  std::erase_if(sets, [](const Axes& axes) { return axes.size() > 3; });
  if (sets.empty()) sets.push_back(last_axes(static_cast<int>(input.size()), 1));
  return sets;
}

std::vector<ChainReading> round_trips(Experiment experiment, const Array& input, const Array& result) {
  const Complexity complexity{2};
  std::vector<ChainReading> readings;
  const bool same_shape =
      squeezed(result.shape()) == squeezed(input.shape()) || squeezed(result.shape()) == Shape{input.size()};
  if (!same_shape || describes_one_transform(experiment)) return readings;
  experiment.operation = Operation::roundtrip;
  std::vector<Axes> sets = open_axes(experiment, input.shape());
  // Only an unscaled round trip shows which axes it has. The most axes spread rounding furthest, and so raise
  // no false alarm.
  std::ranges::stable_sort(sets, std::greater(), &Axes::size);
  const std::optional<Norm> stated_norm = experiment.norm;
  experiment.axes = sets.front();
  if (stated_norm != Norm::none) readings.push_back({experiment, complexity});
  if (stated_norm.value_or(Norm::none) != Norm::none || experiment.iterations > 1) return readings;
  experiment.norm = Norm::none;
  for (const Axes& axes : sets)
    readings.emplace_back(ChainReading{experiment, complexity.plus(2)}).experiment.axes = axes;
  return readings;
}

bool gives_the_shape(const Experiment& experiment, const Operands& operands, const Array& result) {
  try {
    const Problem problem(experiment, operands);
    Shape shape = operands.input.shape();
    for (std::size_t i = 0; i < problem.output_sizes.size(); ++i)
      shape[problem.experiment.axes[i]] = problem.output_sizes[i];
    return squeezed(shape) == squeezed(result.shape()) ||
           squeezed(result.shape()) == Shape{element_count(shape)};
  } catch (const InputError&) {
    return false;  // Not every mode suits every kernel, nor every set of axes.
  }
}

bool has_kernel_in_space(const Experiment& experiment) {
  const auto named = NamedKernel::parse(experiment.kernel);
  return experiment.kernel_domain == Domain::space && (!named || named->domain() == Domain::space);
}

std::vector<ChainReading> convolutions(const Experiment& stated, const Operands& operands,
                                       const Array& result) {
  std::vector<Axes> sets = open_axes(stated, operands.input.shape());
  if (stated.axes.empty()) {
    // A kernel from a file shows how many axes there are.
    const std::size_t count = operands.kernel.empty() ? 0 : squeezed(operands.kernel.shape()).size();
    std::erase_if(sets, [&](const Axes& axes) { return count > 0 && axes.size() != count; });
    const Axes usual = Problem(stated, operands).experiment.axes;
    std::erase(sets, usual);
    sets.insert(sets.begin(), usual);
  }
  std::vector<ChainReading> readings;
  for (const Axes& axes : sets) {
    for (const Mode mode : {Mode::circular, Mode::same, Mode::full, Mode::valid}) {
      Experiment experiment = stated;
      experiment.axes = axes;
      experiment.mode = mode;
      const bool is_allowed = stated.mode == mode || (stated.mode == Mode::unknown &&
                                                      (!stated.kernel_origin || mode == Mode::circular));
      if (!is_allowed || !gives_the_shape(experiment, operands, result)) continue;
      const Complexity complexity{(mode == Mode::circular ? 0 : 1) + (axes == sets.front() ? 0 : 2)};
      readings.push_back({experiment, complexity});
      if (mode != Mode::circular || stated.kernel_origin || !has_kernel_in_space(stated)) continue;
      experiment.kernel_origin = KernelOrigin::corner;
      readings.push_back({experiment, complexity.plus(1)});
    }
  }
  return readings;
}

}  // namespace

std::vector<ChainReading> chain_readings_of(const Experiment& stated, const Operands& operands,
                                            const Array& result) {
  if (operands.input.empty() || result.empty()) return {};
  if (stated.operation == Operation::convolve) return convolutions(stated, operands, result);
  const bool may_be_round_trip =
      stated.operation == Operation::unknown || stated.operation == Operation::roundtrip;
  return may_be_round_trip ? round_trips(stated, operands.input, result) : std::vector<ChainReading>();
}

}  // namespace fftscope
