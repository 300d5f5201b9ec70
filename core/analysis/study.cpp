#include "core/analysis/study.hpp"

#include "core/io/source.hpp"

namespace fftscope {

const StageResult* Study::result_of(Stage stage) const {
  const auto found = std::ranges::find(stages, stage, &StageResult::stage);
  return found != stages.end() ? &*found : nullptr;
}

const StageResult* Study::deciding() const {
  if (stages.empty()) return nullptr;
  const auto found = std::ranges::find(stages, verdict, &StageResult::verdict);
  return passes(verdict) || found == stages.end() ? &stages.back() : &*found;
}

std::optional<Stage> Study::first_mismatch() const {
  return verdict == Verdict::mismatch && deciding() != nullptr ? std::optional(deciding()->stage)
                                                               : std::nullopt;
}

std::vector<std::size_t> Study::at_fault() const {
  std::vector<std::size_t> wrong;
  if (verdict != Verdict::mismatch || !faults.empty() || blame == Blame::either_may_be_intended ||
      blame == Blame::undefined_input)
    return wrong;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (deciding()->sides[run].verdict == Verdict::mismatch) wrong.push_back(run);
  }
  // Without a reference or a telling cause, only a majority can tell.
  if (!has_reference() && blame != Blame::by_cause && 2 * wrong.size() >= runs.size()) wrong.clear();
  return wrong;
}

std::optional<std::size_t> Study::odd_one_out() const {
  if (runs.size() < 3 || deciding() == nullptr || !obstacle.empty()) return std::nullopt;
  std::vector<std::size_t> odd = at_fault();
  for (std::size_t run = 0; passes(verdict) && run < runs.size(); ++run) {
    if (std::ranges::count(deciding()->sides, deciding()->sides[run].group, &SideResult::group) == 1)
      odd.push_back(run);
  }
  return odd.size() == 1 ? std::optional(odd.front()) : std::nullopt;
}

std::string Study::error() const {
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (runs[run].origin == Run::Origin::live && !runs[run].error.empty())
      return runs[run].engine + ": " + runs[run].error;
  }
  return {};
}

std::optional<Verdict> verdict_of(const Study& study, std::size_t run) {
  std::optional<Verdict> worst;
  for (const StageResult& stage : study.stages) worst = std::max(worst, stage.sides[run].verdict);
  return worst;
}

std::vector<std::string> causes_of(const Study& study, std::size_t run) {
  std::vector<std::string> names;
  for (const Cause& cause : study.causes) {
    const std::vector<SideResult>& sides = study.deciding()->sides;
    // A lapse is in a later execution, which a run with the same first one need not share.
    const bool is_shared = sides[run].group == sides[cause.run].group && sides[cause.run].lapses.empty();
    if ((cause.run == run || is_shared) && std::ranges::count(names, cause.name) == 0)
      names.push_back(cause.name);
  }
  return names;
}

std::vector<std::size_t> twins_of(const Study& study, std::size_t run) {
  std::vector<std::size_t> twins(study.stages.size());
  std::ranges::transform(study.stages, twins.begin(),
                         [run](const StageResult& stage) { return stage.sides[run].group; });
  return twins;
}

Run file_run(const std::string& source, const Array& values) {
  return {.engine = source,
          .label = short_name(source),
          .origin = Run::Origin::file,
          .stages = {{Stage::output, {values}}}};
}

}  // namespace fftscope
