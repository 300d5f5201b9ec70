#include "core/compare/comparison.hpp"

#include "core/formats/source.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {

void Judgement::allow_for(std::string explanation) {
  innocent_explanation = std::move(explanation);
  limits.fail_above = no_upper_limit;
  findings.has_fault = false;
}

Verdict StageResult::verdict() const {
  const Verdict worst = deciding_side().verdict().value_or(Verdict::inconclusive);
  // Two equal results are identical, although each differs from the reference by its rounding.
  if (passes(worst) && sides_are_equal) return *sides_are_equal ? Verdict::identical : Verdict::rounding;
  return worst;
}

const SideResult& StageResult::deciding_side() const {
  return *std::ranges::max_element(sides, {}, [](const SideResult& side) {
    const auto verdict = side.verdict();
    return std::tuple(verdict, side.differs(), side.assessment.has_value(),
                      verdict <= Verdict::rounding ? side.findings.excess : 0);
  });
}

Verdict Comparison::verdict() const {
  Verdict worst = decide({.are_equal = true, .has_fault = !faults.empty()}, {}, {});
  for (const StageResult& result : stages) worst = std::max(worst, result.verdict());
  if (kind != Kind::arrays || steps) worst = std::max(worst, timeline.worst);
  return stages.empty() && faults.empty() ? Verdict::inconclusive : decide(worst, left_out);
}

const Experiment* Comparison::computed() const {
  if (steps) return &steps->chain->experiment;
  return problem ? &problem->experiment : nullptr;
}

Limits Comparison::limits() const {
  return deciding() != nullptr ? deciding()->deciding_side().limits : Limits();
}

std::vector<std::string> Comparison::all_left_out() const {
  std::vector<std::string> all;
  const auto add = [&](LeftOut more) {
    std::ranges::copy_if(more, std::back_inserter(all),
                         [&](const std::string& one) { return std::ranges::count(all, one) == 0; });
  };
  add(left_out);
  for (const StageResult& result : stages) {
    for (const SideResult& side : result.sides) add(side.left_out);
  }
  return all;
}

const StageResult* Comparison::result_of(Stage stage) const {
  const auto found = std::ranges::find(stages, stage, &StageResult::stage);
  return found != stages.end() ? &*found : nullptr;
}

const StageResult* Comparison::deciding() const {
  if (stages.empty()) return nullptr;
  const StageResult& worst = *std::ranges::max_element(stages, {}, &StageResult::verdict);
  return passes(worst.verdict()) ? &stages.back() : &worst;
}

std::optional<Stage> Comparison::first_mismatch() const {
  return verdict() == Verdict::mismatch && deciding() != nullptr ? std::optional(deciding()->stage)
                                                                 : std::nullopt;
}

std::vector<std::size_t> Comparison::at_fault() const {
  std::vector<std::size_t> wrong;
  if (verdict() != Verdict::mismatch || !faults.empty() || blame == Blame::either_may_be_intended ||
      blame == Blame::undefined_input)
    return wrong;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (deciding()->sides[run].verdict() == Verdict::mismatch) wrong.push_back(run);
  }
  // A reference of the user's own that has another shape may as well be the wrong file.
  if (runs.size() == 1 && !reference.values.empty() && !deciding()->sides.front().assessment &&
      blame != Blame::by_cause)
    wrong.clear();
  // Without a reference or a telling cause, only a majority can tell.
  if (!has_reference() && blame != Blame::by_cause && 2 * wrong.size() >= runs.size()) wrong.clear();
  return wrong;
}

std::optional<std::size_t> Comparison::odd_one_out() const {
  if (runs.size() < 3 || deciding() == nullptr || !obstacle.empty()) return std::nullopt;
  std::vector<std::size_t> odd = at_fault();
  for (std::size_t run = 0; passes(verdict()) && run < runs.size(); ++run) {
    if (std::ranges::count(deciding()->sides, deciding()->sides[run].group, &SideResult::group) == 1)
      odd.push_back(run);
  }
  return odd.size() == 1 ? std::optional(odd.front()) : std::nullopt;
}

std::string Comparison::error() const {
  for (std::size_t run = 0; run < runs.size(); ++run) {
    if (runs[run].origin == Run::Origin::live && !runs[run].error.empty())
      return runs[run].engine + ": " + runs[run].error;
  }
  return {};
}

std::optional<Verdict> verdict_of(const Comparison& comparison, std::size_t run) {
  std::optional<Verdict> worst;
  for (const StageResult& stage : comparison.stages) worst = std::max(worst, stage.sides[run].verdict());
  return worst;
}

std::vector<std::string> causes_of(const Comparison& comparison, std::size_t run) {
  std::vector<std::string> names;
  for (const Cause& cause : comparison.causes) {
    const std::vector<SideResult>& sides = comparison.deciding()->sides;
    // A repeat failure is in a later execution, which a run with the same first one need not share.
    const bool is_shared =
        sides[run].group == sides[cause.run].group && sides[cause.run].repeat_failures.empty();
    if ((cause.run == run || is_shared) && std::ranges::count(names, cause.name) == 0)
      names.push_back(cause.name);
  }
  return names;
}

std::vector<std::size_t> twins_of(const Comparison& comparison, std::size_t run) {
  std::vector<std::size_t> twins(comparison.stages.size());
  std::ranges::transform(comparison.stages, twins.begin(),
                         [run](const StageResult& stage) { return stage.sides[run].group; });
  return twins;
}

std::vector<std::string> Request::sources() const {
  std::vector<std::string> names;
  for (const GivenArray& result : results) {
    if (result.is_source()) names.push_back(result.name);
  }
  return names;
}

std::vector<GivenArray> given_sources(const std::vector<std::string>& sources) {
  std::vector<GivenArray> given(sources.size());
  std::ranges::transform(sources, given.begin(),
                         [](const std::string& source) { return GivenArray{source}; });
  return given;
}

Run file_run(const std::string& source, const Array& values) {
  return {.engine = source,
          .label = short_name(source),
          .origin = Run::Origin::file,
          .stages = {{Stage::output, {values}}}};
}

}  // namespace fftscope
