#include "core/analysis/lapse_causes.hpp"

#include <fmt/format.h>

#include "core/diagnosis/evidence.hpp"

namespace fftscope {
namespace {

std::string executions_with(const std::vector<Lapse>& lapses, Lapse::Kind kind, int total) {
  std::vector<std::string> numbers;
  for (const Lapse& lapse : lapses) {
    if (lapse.kind == kind) numbers.push_back(std::to_string(lapse.execution));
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

std::vector<Cause> lapse_causes(const std::string& name, const std::vector<Lapse>& lapses,
                                const StageValues& first, const Limits& limits) {
  std::vector<Cause> causes;
  for (const Lapse::Kind kind :
       {Lapse::Kind::not_written, Lapse::Kind::differs, Lapse::Kind::input_overwritten}) {
    const auto lapse = std::ranges::find(lapses, kind, &Lapse::kind);
    if (lapse == lapses.end()) continue;
    const std::string when = executions_with(lapses, kind, first.executions);
    const auto region = changed_region(first.values, lapse->values);
    const std::string elements = counted(lapse->count, "element") +
                                 (region ? " in " + format_region(*region, first.values.shape()) : "");
    if (kind == Lapse::Kind::input_overwritten) {
      causes.push_back(
          cause_of(CauseKind::input_overwritten,
                   fmt::format("{} changed {} of its input, which that plan must leave alone, in {}.", name,
                               elements, when)));
      causes.back().advice = "Copy the input before each execution, and try another version of the library.";
    } else if (kind == Lapse::Kind::not_written) {
      const bool whole = lapse->count >= first.values.size();
      causes.push_back(cause_of(whole ? CauseKind::not_written : CauseKind::partly_written,
                                fmt::format("{} reported success but {} in {}.", name,
                                            whole ? "wrote nothing" : "did not write " + elements, when)));
      causes.back().advice =
          "Use another version of the library, or until then a new plan for each execution.";
      if (!whole) causes.back().region = region;
    } else {
      std::string size;
      if (region && limits.members.shape() == first.values.shape()) {
        const Assessment change = assess(first.values, lapse->values, limits, Standing::peer);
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
