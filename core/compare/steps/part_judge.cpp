#include "core/compare/steps/part_judge.hpp"

#include <bit>

#include "core/array/rearrange.hpp"
#include "core/compare/comparison_runner.hpp"
#include "core/compare/judge.hpp"
#include "core/compare/run_notes.hpp"
#include "core/engine/engine_name.hpp"
#include "core/run/steps/chain_pipeline.hpp"

namespace fftscope {
namespace {

/// Computes a part that is no transform in the next higher precision.
Array exact_arithmetic(const Part& part, const Array& input, const Array& earlier_input) {
  const std::unique_ptr<Engine> reference = make_engine(reference_engine);
  const auto uploaded = [&](const Array& values) {
    return reference->upload(part.input.batched(converted(values, part.input.outline.type())));
  };
  BufferPtr operand;
  if (const auto* combining = std::get_if<Combining>(&part.work))
    operand = part.operand_part() ? uploaded(earlier_input) : reference->upload(combining->constant);
  return part.output.presented(
      reference->download(*run_arithmetic(*reference, part, uploaded(input), operand.get())));
}

/// Such a part rounds each value a few times, which is less than a transform of its size does. The terms of a
/// resampling can cancel, so its limits are those of the same sums of their moduli.
ErrorBounds arithmetic_bounds(const Part& part, const Array& input, const Array& exact,
                              const Experiment& experiment) {
  Array sizes = exact;
  if (std::holds_alternative<Resampling>(part.work))
    sizes = exact_arithmetic(
        part, Array::generate(input.shape(), input.type(), [&](Index i) { return modulus(input[i]); }), {});
  ErrorBounds bounds{{exact.shape(), part.output.axes()}};
  const auto terms =
      std::bit_ceil<std::uint64_t>(std::max(bounds.members.size(), element_count(part.input.sizes())));
  const RoundingModel model(format_of(*experiment.precision), {static_cast<Index>(terms)});
  for (const Magnitude& member : member_magnitudes(sizes, bounds.members)) {
    bounds.each.push_back(model.transform(member).at_least(experiment.tolerance * member.l2));
    bounds.may_overflow = bounds.may_overflow || model.may_overflow(member.peak);
  }
  return bounds;
}

/// A worse verdict is more severe, and so is the same one at an earlier stage.
bool is_more_severe(const Comparison& group, const Comparison& other) {
  if (group.verdict() != other.verdict()) return group.verdict() > other.verdict();
  return group.deciding()->stage < other.deciding()->stage;
}

/// Gives `whole` the judgements of the sides in `group`.
void add_group(Comparison& whole, const Comparison& group) {
  if (group.deciding()->stage == whole.deciding()->stage)
    whole.causes.insert(whole.causes.end(), group.causes.begin(), group.causes.end());
  whole.accepted.insert(whole.accepted.end(), group.accepted.begin(), group.accepted.end());
  for (const StageResult& own : group.stages) {
    auto result = std::ranges::lower_bound(whole.stages, own.stage, {}, &StageResult::stage);
    if (result == whole.stages.end() || result->stage != own.stage) result = whole.stages.insert(result, own);
    result->sides_are_equal = false;
    for (std::size_t side = 0; side < own.sides.size(); ++side) {
      if (own.sides[side].is_present) result->sides[side] = own.sides[side];
    }
  }
}

}  // namespace

bool PartSide::is_judged() const {
  return run.engine != reference_engine && !input.empty() && !run.stages.empty();
}

Comparison PartJudge::of_transform(const Problem& problem, const PartSide& example,
                                   const std::vector<Run>& runs) const {
  const ArrayRequest request{.experiment = problem.experiment,
                             .operands = {example.input, problem.operands.kernel},
                             .sides = {runs.begin(), runs.end()},
                             .executions = 1,
                             .keeps_stages = true};
  return run_as_stated(pool_, request, stop_);
}

Comparison PartJudge::of_arithmetic(std::size_t place, const PartSide& example, std::vector<Run> runs) const {
  const Part& part = chain_->parts[place];
  const Experiment& experiment = chain_->experiment;
  Comparison comparison{.runs = std::move(runs),
                        .format = format_of(*experiment.precision),
                        .steps = StepFindings{chain_, place},
                        .stated = {.tolerance = experiment.tolerance}};
  name_runs(comparison);
  const StageSides outputs = stage_sides(comparison.runs, Stage::output);
  if (std::ranges::none_of(outputs, std::identity())) return comparison;
  const Array exact = exact_arithmetic(part, example.input, example.operand);
  comparison.stages = {judge_by_reference(Stage::output, outputs, exact,
                                          arithmetic_bounds(part, example.input, exact, experiment),
                                          JudgingContext(comparison, part.output.axes()))};
  const bool awaits_diagnosis =
      std::ranges::any_of(comparison.stages.front().sides, &SideResult::awaits_diagnosis);
  comparison.progress = awaits_diagnosis ? Comparison::Progress::judged : Comparison::Progress::diagnosed;
  return comparison;
}

Comparison PartJudge::judged(std::size_t part, const std::vector<PartSide>& sides,
                             bool looks_for_causes) const {
  std::vector<Comparison> groups;
  std::vector<bool> is_done(sides.size());
  for (std::size_t first = 0; first < sides.size(); ++first) {
    if (is_done[first] || !sides[first].is_judged()) continue;
    std::vector<Run> runs;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      const bool shares_input = sides[side].is_judged() && same_bits(sides[side].input, sides[first].input) &&
                                same_bits(sides[side].operand, sides[first].operand);
      runs.push_back(sides[side].run);
      if (!shares_input) runs.back().stages.clear();
      is_done[side] = is_done[side] || shares_input;
    }
    const auto* transforming = std::get_if<Transforming>(&chain_->parts[part].work);
    Comparison group = transforming != nullptr ? of_transform(*transforming->problem, sides[first], runs)
                                               : of_arithmetic(part, sides[first], std::move(runs));
    // Only the sides of other groups are missing from it.
    group.left_out.clear();
    group.acceptable = accepted_;
    if (looks_for_causes || !accepted_.empty()) diagnose_comparison(group, stop_);
    if (!group.stages.empty()) groups.push_back(std::move(group));
  }
  if (groups.empty()) return {.format = *chain_->experiment.format()};
  std::ranges::stable_sort(groups, is_more_severe);
  for (const Comparison& group : std::span(groups).subspan(1)) add_group(groups.front(), group);
  return std::move(groups.front());
}

}  // namespace fftscope
