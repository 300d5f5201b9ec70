#include "core/compare/steps/step_results.hpp"

#include <fmt/format.h>

#include "core/compare/judge.hpp"
#include "core/compare/run_notes.hpp"
#include "core/engine/engine_name.hpp"

namespace fftscope {
namespace {

/// The largest relative L2 difference between the first side's output and another's; NaN unless two have one.
double difference_of_outputs(const std::vector<PartSide>& sides) {
  double largest = NAN;
  const Array* first = nullptr;
  for (const PartSide& side : sides) {
    if (!side.run.stages.contains(Stage::output)) continue;
    const Array& values = side.run.stages.at(Stage::output).values;
    if (first == nullptr) {
      first = &values;
    } else if (values.shape() == first->shape()) {
      largest =
          std::fmax(largest, measure_differences(*first, values, {values.shape(), {}}).total.relative_l2());
    }
  }
  return largest;
}

/// The worst verdict of the part's stages, and no pass if a side other than the reference is missing.
Verdict verdict_of_part(const Comparison& judged, const std::vector<PartSide>& sides) {
  Verdict worst = Verdict::identical;
  for (const StageResult& result : judged.stages) worst = std::max(worst, result.verdict());
  const auto is_missing = [](const PartSide& side) {
    return side.run.engine != reference_engine &&
           (!side.is_judged() || !side.run.stages.contains(Stage::output));
  };
  return std::ranges::any_of(sides, is_missing) ? std::max(worst, Verdict::inconclusive) : worst;
}

}  // namespace

void StepResults::judge(std::size_t part, const std::vector<PartSide>& sides) {
  const std::size_t step = chain_->parts[part].step;
  if (part == chain_->first_part_of(step)) {
    const std::string name = fmt::format("{}. {}", step + 1, chain_->steps[step].title());
    // A step's verdict owes nothing to the one before, so no growth is looked for.
    timeline_.steps.push_back(
        {{.name = name, .quantity = name},
         {.verdict = Verdict::identical, .errors = std::vector<double>(sides.size(), NAN)},
         {.grew_gradually = true}});
    nearest_to_limit_.reset();
    step_inputs_.resize(sides.size());
    std::ranges::transform(sides, step_inputs_.begin(), &PartSide::input);
  }
  Comparison judged = judge_.judged(part, sides, shown_verdict_ != Verdict::mismatch);
  add_to_row(judged, sides);
  const Verdict verdict = verdict_of_part(judged, sides);
  const bool ends_step = part + 1 == chain_->first_part_of(step + 1);
  StepResult& row = timeline_.steps.back();
  if (ends_step) row.measure.difference = difference_of_outputs(sides);
  row.verdict = row.measure.verdict = std::max(
      {row.measure.verdict, verdict, row.measure.difference > 0 ? Verdict::rounding : Verdict::identical});

  if (shown_verdict_ && !passes(*shown_verdict_) && verdict <= *shown_verdict_) return;
  shown_ = std::move(judged);
  shown_sides_ = sides;
  shown_part_ = part;
  shown_row_ = timeline_.steps.size() - 1;
  shown_verdict_ = verdict;
  if (passes(verdict) && ends_step && part != chain_->first_part_of(step)) show_whole_step();
}

void StepResults::add_to_row(const Comparison& judged, const std::vector<PartSide>& sides) {
  const StageResult* output = judged.result_of(Stage::output);
  StepMeasure& measure = timeline_.steps.back().measure;
  for (std::size_t side = 0; output != nullptr && side < sides.size(); ++side) {
    const std::optional<Assessment>& assessment = output->sides[side].assessment;
    if (!assessment) continue;
    if (!nearest_to_limit_ || assessment->excess > nearest_to_limit_->excess) nearest_to_limit_ = assessment;
    measure.errors[side] = std::fmax(measure.errors[side], assessment->difference.relative_l2());
    if (const double size = assessment->difference.a.l2; size > 0)
      measure.limit = std::fmax(measure.limit, output->reference_bounds.l2() / size);
  }
}

void StepResults::show_whole_step() {
  shown_.problem = nullptr;
  std::erase_if(shown_.stages, [](const StageResult& result) { return result.stage != Stage::output; });
  for (std::size_t side = 0; side < shown_sides_.size(); ++side) {
    shown_sides_[side].input = step_inputs_[side];
    std::erase_if(shown_sides_[side].run.stages,
                  [](const auto& entry) { return entry.first != Stage::output; });
  }
}

void StepResults::show(std::size_t part, const std::vector<PartSide>& sides) {
  shown_sides_ = sides;
  shown_part_ = part;
  if (part != chain_->first_part_of(chain_->parts[part].step)) {
    for (PartSide& side : shown_sides_)
      std::erase_if(side.run.stages, [](const auto& entry) { return entry.first != Stage::output; });
  }
}

void StepResults::measure_between_sides() {
  for (const std::string_view name : Names<Stage>::values) {
    const auto stage = from_name<Stage>(name);
    const StageSides sides = stage_sides(shown_.runs, stage);
    const auto present = std::ranges::find_if(sides, std::identity());
    if (present == sides.end()) continue;
    auto result = std::ranges::lower_bound(shown_.stages, stage, {}, &StageResult::stage);
    if (result == shown_.stages.end() || result->stage != stage)
      result = shown_.stages.insert(result, {stage, std::vector<SideResult>(sides.size())});
    measure_across_inputs(*result, sides, JudgingContext(shown_, (*present)->values.metadata().transformed));
  }
}

Comparison StepResults::comparison(std::vector<Run> whole_runs) && {
  shown_.runs = whole_runs;
  for (std::size_t side = 0; side < whole_runs.size(); ++side) {
    Run& run = shown_.runs[side];
    run.earlier_parts.clear();
    run.stages = shown_sides_[side].run.stages;
    if (!shown_sides_[side].input.empty()) run.stages[Stage::input] = {shown_sides_[side].input};
  }
  shown_.steps = {chain_, shown_part_, std::move(whole_runs)};
  name_runs(shown_);
  if (!shown_verdict_) return std::move(shown_);
  if (passes(*shown_verdict_)) shown_.steps->nearest_to_limit = std::move(nearest_to_limit_);
  measure_between_sides();
  timeline_.sides = shown_.names;
  timeline_.conclude();
  timeline_.deciding = shown_row_;
  shown_.timeline = std::move(timeline_);
  return std::move(shown_);
}

}  // namespace fftscope
