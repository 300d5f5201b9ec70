#include "core/compare/repeat_causes.hpp"

#include <fmt/format.h>

#include "core/diagnosis/evidence.hpp"

namespace fftscope {
namespace {

std::string executions_with(const std::vector<RepeatFailure>& repeat_failures, RepeatFailure::Kind kind,
                            int total) {
  std::vector<std::string> numbers;
  for (const RepeatFailure& failure : repeat_failures) {
    if (failure.kind == kind) numbers.push_back(std::to_string(failure.execution));
  }
  return fmt::format("execution{} {} of {}", numbers.size() > 1 ? "s" : "", listed(numbers), total);
}

std::optional<Region> changed_region(const Array& first, const Array& later) {
  std::vector<Index> changed;
  for (Index i = 0; later.shape() == first.shape() && i < later.size(); ++i) {
    if (!(later[i] == first[i])) changed.push_back(i);
  }
  return changed.empty() ? std::nullopt : std::optional(region_of(changed, first.shape()));
}

}  // namespace

std::vector<Cause> repeat_causes(const std::string& name, const std::vector<RepeatFailure>& repeat_failures,
                                 const StageValues& first, const ErrorBounds& bounds) {
  std::vector<Cause> causes;
  for (const RepeatFailure::Kind kind : {RepeatFailure::Kind::not_written, RepeatFailure::Kind::differs,
                                         RepeatFailure::Kind::input_overwritten}) {
    const auto failure = std::ranges::find(repeat_failures, kind, &RepeatFailure::kind);
    if (failure == repeat_failures.end()) continue;
    const std::string when = executions_with(repeat_failures, kind, first.executions);
    const auto region = changed_region(first.values, failure->values);
    const std::string elements = counted(failure->count, "element") +
                                 (region ? " in " + format_region(*region, first.values.shape()) : "");
    if (kind == RepeatFailure::Kind::input_overwritten) {
      causes.push_back(
          cause_of(CauseKind::input_overwritten,
                   fmt::format("{} changed {} of its input, which that plan must leave alone, in {}.", name,
                               elements, when)));
      causes.back().advice = "Copy the input before each execution, and try another version of the library.";
    } else if (kind == RepeatFailure::Kind::not_written) {
      const bool whole = failure->count >= first.values.size();
      causes.push_back(cause_of(whole ? CauseKind::not_written : CauseKind::partly_written,
                                fmt::format("{} reported success but {} in {}.", name,
                                            whole ? "wrote nothing" : "did not write " + elements, when)));
      causes.back().advice =
          "Use another version of the library, or until then a new plan for each execution.";
      if (!whole) causes.back().region = region;
    } else {
      std::string size;
      if (region && bounds.members.shape() == first.values.shape()) {
        const Assessment change = assess(first.values, failure->values, bounds, ExpectedKind::peer);
        size = fmt::format(", by up to {}, which is {} rounding", format_number(change.difference.error.peak),
                           change.agrees() ? "within" : "beyond");
      }
      causes.push_back(cause_of(CauseKind::not_repeatable,
                                fmt::format("{} gave another result in {} of one plan: {} changed{}.", name,
                                            when, elements, size)));
      causes.back().region = region;
    }
  }
  return causes;
}

}  // namespace fftscope
