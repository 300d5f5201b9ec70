#include "core/diagnosis/storage_order.hpp"

#include <fmt/ranges.h>

#include "core/array/memory_layout.hpp"
#include "core/run/defaults.hpp"

namespace fftscope {
namespace {

Axes moved(Axes axes, const Axes& order) {
  const Axes destination = inverse_order(order);
  for (int& axis : axes) axis = destination[axis];
  return axes;
}

ErrorBounds transposed_bounds(const ErrorBounds& bounds, const Axes& order) {
  const Shape& shape = bounds.members.shape();
  const MemoryLayout layout = MemoryLayout::dense(shape, order);
  ErrorBounds result = bounds;
  result.members = {lengths_along(shape, order), moved(bounds.members.axes(), order)};
  for (Index member = 0; member < result.members.count(); ++member)
    result.each[member] =
        bounds.of(layout.element_at(result.members.ungrouped_index(member * result.members.size())));
  if (bounds.magnitudes.shape() == shape) result.magnitudes = transposed(bounds.magnitudes, order);
  return result;
}

/// The same problem as a row-major program would state it, with its axes slowest first. Null if no program
/// could, as when another axis than the fastest is halved.
std::shared_ptr<const Problem> transposed_problem(const Problem& problem, const Axes& order) {
  Experiment experiment = problem.experiment;
  const Axes axes = moved(experiment.axes, order);
  Axes by_stride = all_axes(static_cast<int>(axes.size()));
  std::ranges::sort(by_stride, {}, [&](int i) { return axes[i]; });
  const bool halves_another =
      problem.transform && problem.is_real() && by_stride.back() + 1 != std::ssize(axes);
  if (halves_another || !experiment.edits.empty() || experiment.kernel_domain == Domain::frequency)
    return nullptr;
  for (std::size_t i = 0; i < axes.size(); ++i) experiment.axes[i] = axes[by_stride[i]];
  if (!experiment.lengths.empty()) experiment.lengths = lengths_along(experiment.lengths, by_stride);
  if (!experiment.padded.empty()) experiment.padded = lengths_along(problem.sizes, by_stride);
  Operands operands{transposed(problem.operands.input, order)};
  if (!problem.kernel.empty())
    operands.kernel =
        transposed(with_rank(problem.operands.kernel, static_cast<int>(axes.size())), by_stride);
  return std::make_shared<Problem>(std::move(experiment), std::move(operands));
}

Axes reversed_order(Axes order) {
  std::ranges::reverse(order);
  return order;
}

}  // namespace

std::vector<Axes> other_storage_orders(const Evidence& evidence) {
  const int rank = evidence.expected.rank();
  if (evidence.stage != Stage::output || evidence.actual.rank() != rank ||
      squeezed(evidence.shape()).size() < 2)
    return {};
  std::vector<Axes> orders{all_axes(rank), reversed_order(all_axes(rank))};
  Axes transformed = evidence.axes;
  std::ranges::sort(transformed);
  for (const Axes& fastest : {transformed, reversed_order(transformed)}) {
    if (const Axes order = order_with_last(rank, fastest); std::ranges::count(orders, order) == 0)
      orders.push_back(order);
  }
  return {orders.begin() + 1, orders.end()};
}

Evidence as_stored(const Evidence& evidence, const Axes& order) {
  Mismatch stored = static_cast<const Mismatch&>(evidence);
  stored.expected = transposed(evidence.expected, order);
  stored.actual = transposed(evidence.actual, order);
  stored.axes = moved(evidence.axes, order);
  if (stored.expected.metadata().full_length == 0) std::ranges::sort(stored.axes);
  if (evidence.bounds) stored.bounds = transposed_bounds(*evidence.bounds, order);
  if (evidence.problem) stored.problem = transposed_problem(*evidence.problem, order);
  return {std::move(stored), evidence.stop};
}

Hypothesis in_own_order(Hypothesis hypothesis, const Evidence& evidence, const Axes& order) {
  const Axes back = inverse_order(order);
  if (!hypothesis.remade.empty()) hypothesis.remade = transposed(hypothesis.remade, back);
  if (hypothesis.bounds) hypothesis.bounds = transposed_bounds(*hypothesis.bounds, back);
  const Shape& target = hypothesis.remade.empty() ? evidence.shape() : hypothesis.remade.shape();
  hypothesis.undo = [undo = std::move(hypothesis.undo), of_target = MemoryLayout::dense(target, order),
                     of_actual = MemoryLayout::dense(evidence.actual.shape(), order),
                     size = evidence.actual.size()](const View& actual, Index i) {
    const auto stored = [&](Index offset) {
      return offset >= 0 && offset < size ? actual(of_actual.element_at(offset)) : std::nullopt;
    };
    return undo ? undo(std::cref(stored), of_target.offset_of(i)) : stored(of_target.offset_of(i));
  };
  hypothesis.detail +=
      order == reversed_order(all_axes(evidence.expected.rank()))
          ? " That is in column-major order, as MATLAB, Julia and Fortran store arrays, so these "
            "sizes and rows count the axes backwards."
          : fmt::format(" That is with the axes stored in the order {}.", fmt::join(order, ", "));
  return hypothesis;
}

}  // namespace fftscope
