#pragma once

#include "core/compare/run_comparison.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {

/// What one side had before and after a part of a chain.
struct PartSide {
  /// The reference, whose wider values are no input for a working precision, and a side that has failed, are
  /// not judged.
  [[nodiscard]] bool is_judged() const;

  /// With that part's stages.
  Run run;
  /// Empty if the side has failed before.
  Array input;
  /// The input of the earlier part that this one combines with, if it does.
  Array operand;
};

/// Judges the parts of one chain, each side against a reference that is computed from that side's own input.
class PartJudge {
 public:
  PartJudge(EnginePool& pool, std::shared_ptr<const Chain> chain, std::vector<CauseKind> accepted,
            std::stop_token stop)
      : pool_(pool), chain_(std::move(chain)), accepted_(std::move(accepted)), stop_(std::move(stop)) {}

  /// The stages' sides are in the order of `sides`, and those that are not judged are absent. Without
  /// `looks_for_causes`, only accepted conventions are undone.
  [[nodiscard]] Comparison judged(std::size_t part, const std::vector<PartSide>& sides,
                                  bool looks_for_causes) const;

 private:
  /// `runs` has stages only for the sides that share the input of `example`.
  [[nodiscard]] Comparison of_transform(const Problem& problem, const PartSide& example,
                                        const std::vector<Run>& runs) const;
  [[nodiscard]] Comparison of_arithmetic(std::size_t place, const PartSide& example,
                                         std::vector<Run> runs) const;

  EnginePool& pool_;
  std::shared_ptr<const Chain> chain_;
  std::vector<CauseKind> accepted_;
  std::stop_token stop_;
};

}  // namespace fftscope
