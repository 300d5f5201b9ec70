#include "core/compare/steps/step_runner.hpp"

#include <fmt/format.h>

#include <deque>

#include "core/array/error.hpp"
#include "core/compare/preparation.hpp"
#include "core/compare/run_notes.hpp"
#include "core/compare/side_place.hpp"
#include "core/compare/steps/step_results.hpp"
#include "core/engine/engine_name.hpp"
#include "core/engine/remote/remote_engines.hpp"
#include "core/run/stage_feed.hpp"
#include "core/system/host_memory.hpp"

namespace fftscope {
namespace {

/// Takes the parts of a chain from every side in turn, and keeps each side's own inputs for those that
/// follow.
class StepRunner {
 public:
  StepRunner(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
             const ComparisonObserver& observer)
      : pool_(pool),
        request_(request),
        stop_(stop),
        observer_(observer),
        chain_(std::make_shared<const Chain>(request.experiment, request.operands)),
        results_(chain_, PartJudge(pool, chain_, request.accepted, stop)) {
    const std::size_t last_step = std::min(request.only_step.value_or(SIZE_MAX), chain_->steps.size() - 1);
    end_ = chain_->first_part_of(last_step + 1);
    if (request.only_step || previews()) begin_ = chain_->first_part_of(last_step);
  }

  Comparison run() && {
    require_memory(bytes_needed(), "Running these steps on " + format_shape(request_.operands.input.shape()));
    const WantedStages wanted = wanted_stages();
    start(wanted);
    for (const auto& [place, stages] : wanted) {
      const std::size_t step = chain_->parts[place].step;
      observer_.status(fmt::format("Step {} of {}", step + 1, chain_->steps.size()));
      const std::vector<PartSide> sides = take_part(place);
      if (place >= begin_) previews() ? results_.show(place, sides) : results_.judge(place, sides);
      keep(place, sides);
    }
    for (StageSource& source : sources_) source.finish(stop_);
    return concluded();
  }

 private:
  [[nodiscard]] bool previews() const { return !request_.preview.empty(); }
  [[nodiscard]] bool keeps_parts() const {
    return request_.keeps_stages && !request_.only_step && !previews();
  }

  /// Without the memory for judging a part, which that part's own comparison checks.
  [[nodiscard]] double bytes_needed() const {
    constexpr double arrays_alive = 8;
    double largest = 0;
    double kept = 0;
    for (const Part& part : chain_->parts) {
      const auto bytes =
          static_cast<double>(std::max(part.input.layout().bytes(), part.output.layout().bytes()));
      const auto* transforming = std::get_if<Transforming>(&part.work);
      largest = std::max(largest, bytes);
      kept += bytes *
              (transforming != nullptr && !part.is_repeat ? transforming->problem->stages().size() - 1 : 1);
    }
    const auto is_kept_whole = [](const Side& side) {
      return is_live(side) && source_of(side) != reference_engine;
    };
    return arrays_alive * largest *
               std::ranges::count_if(request_.sides,
                                     [](const Side& side) { return place_of(side) == Place::host; }) +
           (keeps_parts() ? kept * std::ranges::count_if(request_.sides, is_kept_whole) : 0);
  }

  /// A part's input is the output of the one before, and so is never fetched again.
  [[nodiscard]] WantedStages wanted_stages() const {
    WantedStages wanted;
    if (begin_ > 0) wanted[begin_ - 1] = {Stage::output};
    for (std::size_t place = previews() ? end_ - 1 : begin_; place < end_; ++place) {
      std::set<Stage>& stages = wanted[place] = {Stage::output};
      const auto* transforming = std::get_if<Transforming>(&chain_->parts[place].work);
      if (transforming == nullptr || chain_->parts[place].is_repeat) continue;
      for (const Stage stage : transforming->problem->stages()) {
        if (stage != Stage::input && (!previews() || std::ranges::count(request_.preview, stage) > 0))
          stages.insert(stage);
      }
    }
    return wanted;
  }

  void start(const WantedStages& wanted) {
    // The first of the reference's workers computes what each part is judged by.
    std::map<std::string, int> occurrences{{std::string(reference_engine), 1}};
    for (const Side& asked : request_.sides) {
      // The reference is never judged, so a stored one is computed again.
      const bool is_stored_reference = !is_live(asked) && source_of(asked) == reference_engine &&
                                       std::get<Run>(asked).origin != Run::Origin::live;
      const Side side = is_stored_reference ? Side(source_of(asked)) : asked;
      sides_by_place_.emplace(place_of(side), sources_.size());
      if (const Run* run = std::get_if<Run>(&side)) {
        sources_.emplace_back(*run);
        continue;
      }
      const auto& engine = std::get<std::string>(side);
      EngineJob job{engine, chain_, pipeline_options(request_, engine), wanted,
                    place_of(side) == Place::host ? 0 : 1};
      if (place_of(side) == Place::other_process) job.options.status = observer_.status;
      sources_.emplace_back(started_feed(pool_, job, occurrences[engine]++));
    }
    inputs_.assign(sources_.size(), chain_->parts.front().input.presented(chain_->input));
    whole_runs_.resize(sources_.size());
  }

  std::vector<PartSide> take_part(std::size_t place) {
    const Part& part = chain_->parts[place];
    if (part.last_user > 0) operands_[place] = inputs_;
    std::vector<PartSide> sides(sources_.size());
    for (const auto& [where, index] : sides_by_place_) {
      PartSide& side = sides[index];
      StageMap stages = sources_[index].take_part(place, place + 1 == chain_->parts.size(), stop_);
      side.run = sources_[index].summary();
      side.run.stages = std::move(stages);
      side.input = std::exchange(inputs_[index], {});
      if (const auto earlier = part.operand_part(); earlier && operands_.contains(*earlier))
        side.operand = operands_.at(*earlier)[index];
      const auto output = side.run.stages.find(Stage::output);
      if (output == side.run.stages.end()) continue;
      Array& values = output->second.values;
      if (sides_by_place_.contains(Place::other_process)) offer_to_machines(*pool_.machines(), values);
      const bool is_lost = side.input.empty() && side.run.engine != reference_engine;
      if (!is_lost && values.shape() == part.output.outline.shape() &&
          values.type().field == part.output.outline.type().field)
        inputs_[index] = values = values.with_metadata(part.output.outline.metadata());
    }
    std::erase_if(operands_,
                  [&](const auto& entry) { return chain_->parts[entry.first].last_user <= place; });
    return sides;
  }

  void keep(std::size_t place, const std::vector<PartSide>& sides) {
    const bool is_last = place + 1 == end_;
    const bool ends_step = is_last || chain_->parts[place + 1].step != chain_->parts[place].step;
    for (std::size_t side = 0; side < sides.size(); ++side) {
      // Nothing is judged by the inner parts of the reference.
      const StageMap stages =
          ends_step || sides[side].run.engine != reference_engine ? sides[side].run.stages : StageMap();
      if (is_last) {
        whole_runs_[side].stages = stages;
      } else if (keeps_parts()) {
        whole_runs_[side].earlier_parts.push_back(stages);
      } else {
        observer_.dropping_part(side, place, stages);
      }
    }
  }

  Comparison concluded() {
    for (std::size_t side = 0; side < sources_.size(); ++side) {
      Run run = sources_[side].summary();
      if (const Run* stored = std::get_if<Run>(&request_.sides[side])) run.origin = stored->origin;
      run.stages = std::move(whole_runs_[side].stages);
      run.earlier_parts = std::move(whole_runs_[side].earlier_parts);
      whole_runs_[side] = std::move(run);
    }
    Comparison comparison = std::move(results_).comparison(whole_runs_);
    comparison.executions = request_.executions;
    comparison.stated = request_.experiment;
    comparison.operands = request_.operands;
    comparison.acceptable = request_.accepted;
    comparison.left_out.insert(comparison.left_out.end(), request_.left_out.begin(), request_.left_out.end());
    comparison.notes.insert(comparison.notes.begin(), request_.notes.begin(), request_.notes.end());
    std::ranges::copy(request_.operands.input.metadata().notices(), std::back_inserter(comparison.notes));
    for (const auto& [source, operand] : chain_->operands.of_steps)
      std::ranges::copy(operand.metadata().notices(), std::back_inserter(comparison.notes));
    comparison.progress = previews() ? Comparison::Progress::running : Comparison::Progress::diagnosed;
    if (previews()) return comparison;
    for (std::size_t side = 0; side < sources_.size(); ++side) {
      if (inputs_[side].empty() || !whole_runs_[side].error.empty())
        comparison.left_out.push_back(comparison.names[side] + " stopped before it had finished.");
    }
    note_environments(comparison);
    return comparison;
  }

  EnginePool& pool_;
  const ArrayRequest& request_;
  const std::stop_token& stop_;
  const ComparisonObserver& observer_;
  std::shared_ptr<const Chain> chain_;
  StepResults results_;
  /// The parts that are judged or shown.
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::deque<StageSource> sources_;
  std::multimap<Place, std::size_t> sides_by_place_;
  /// For each side, what its next part starts from.
  std::vector<Array> inputs_;
  /// The inputs of earlier parts that later ones combine with.
  std::map<std::size_t, std::vector<Array>> operands_;
  std::vector<Run> whole_runs_;
};

}  // namespace

Comparison run_comparison_of_steps(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                                   const ComparisonObserver& observer) {
  const auto is_file = [](const Side& side) {
    return !is_live(side) && std::get<Run>(side).origin == Run::Origin::file;
  };
  if (std::ranges::any_of(request.sides, is_file))
    throw InputError(
        "Steps are judged one by one, and a file holds only the last result. Save the exact one with run "
        "--engines reference --output, and give it to compare as --reference.");
  if (request.sides.empty()) throw InputError("There is nothing to compare: name an engine.");
  return StepRunner(pool, request, stop, observer).run();
}

}  // namespace fftscope
