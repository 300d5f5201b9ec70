#include <utility>

#include "core/series/timeline.hpp"

namespace fftscope {
namespace {

Series::Step round_step(int round) { return {.name = std::to_string(round), .quantity = "output"}; }

}  // namespace

Series series_of_rounds(const Request& request) {
  Series series{.noun = "round"};
  for (int round = 1; round <= request.experiment.iterations; ++round)
    series.steps.push_back(round_step(round));
  series.load = [request](const Series::Step& step) {
    Request shorter = request;
    shorter.experiment.iterations = std::stoi(step.name);
    return shorter;
  };
  return series;
}

Timeline timeline_of_rounds(const Study& study) {
  const Drift& drift = study.drift;
  Timeline timeline{.sides = study.names, .noun = "round"};
  for (std::size_t round = 0; round < drift.limits.size(); ++round) {
    StepResult step{round_step(static_cast<int>(round) + 1),
                    {.difference = drift.differences[round], .limit = drift.limits[round]}};
    step.verdict = drift.verdicts[round];
    for (const std::vector<double>& errors : drift.errors) step.measure.errors.push_back(errors[round]);
    step.measure.excess = step.measure.size() / step.measure.limit;
    if (std::cmp_equal(round + 1, drift.first_failing_round.value_or(0)))
      step.precedent.course = Course::jump;
    timeline.steps.push_back(std::move(step));
  }
  conclude(timeline);
  // A repeated execution or an engine that stopped can fail a study whose every round passes.
  timeline.verdict = study.verdict;
  return timeline;
}

}  // namespace fftscope
