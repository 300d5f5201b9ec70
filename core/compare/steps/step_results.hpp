#pragma once

#include "core/compare/steps/part_judge.hpp"

namespace fftscope {

/// What the parts of a chain have shown so far: a row for each step, and the arrays of the one part that
/// decides the verdict.
class StepResults {
 public:
  StepResults(std::shared_ptr<const Chain> chain, PartJudge judge)
      : chain_(std::move(chain)), judge_(std::move(judge)) {}

  /// The parts come in order.
  void judge(std::size_t part, const std::vector<PartSide>& sides);
  /// Holds a part that ends a step, and judges nothing. `sides` have the step's own input.
  void show(std::size_t part, const std::vector<PartSide>& sides);
  /// The caller still has to copy in what the request states.
  Comparison comparison(std::vector<Run> whole_runs) &&;

 private:
  void add_to_row(const Comparison& judged, const std::vector<PartSide>& sides);
  /// A step of several parts that all pass is shown by its own input and output.
  void show_whole_step();
  void measure_between_sides();

  std::shared_ptr<const Chain> chain_;
  PartJudge judge_;
  Timeline timeline_{.noun = "step"};
  /// Each side's input to the step that is being judged.
  std::vector<Array> step_inputs_;
  /// Among the outputs of that step's parts, the one that is nearest to its limit.
  std::optional<Assessment> nearest_to_limit_;
  Comparison shown_;
  std::vector<PartSide> shown_sides_;
  std::size_t shown_part_ = 0;
  std::size_t shown_row_ = 0;
  /// Nothing until a part has been judged.
  std::optional<Verdict> shown_verdict_;
};

}  // namespace fftscope
