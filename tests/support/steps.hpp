#pragma once

#include "tests/support/comparisons.hpp"

namespace fftscope::test {

inline Experiment with_steps(const std::vector<std::string>& steps, Experiment experiment = {}) {
  std::ranges::transform(steps, std::back_inserter(experiment.steps), ExperimentStep::parse);
  return experiment;
}

inline Array result_of_steps(const std::vector<std::string>& steps, const Array& input) {
  return comparison_of({with_steps(steps), {input}, {"fftw"}})
      .whole_runs()
      .front()
      .stages.at(Stage::output)
      .values;
}

}  // namespace fftscope::test
