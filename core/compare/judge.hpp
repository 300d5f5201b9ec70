#pragma once

#include "core/compare/judgement.hpp"

namespace fftscope {

/// One stage of every run; null where a run lacks it.
using StageSides = std::vector<const StageValues*>;

StageSides stage_sides(const std::vector<Run>& runs, Stage stage);

/// Each side against the exact values.
StageResult judge_by_reference(Stage stage, const StageSides& sides, const Array& exact,
                               const ErrorBounds& bounds, const JudgingContext& context);

/// The sides against the `baseline`, or else against the one that most others agree with. Adds to `notes`
/// what was done to match their shapes.
StageResult judge_by_agreement(Stage stage, const StageSides& sides, const JudgingContext& context,
                               std::vector<std::string>& notes, std::optional<std::size_t> baseline = {});

/// For a stage whose sides were judged apart, each on its own input: adds those that were not judged, and
/// measures the pair. What two right sides have inherited from their inputs is then within its bounds.
void measure_across_inputs(StageResult& result, const StageSides& sides, const JudgingContext& context);

/// `values` as `b` and `exact` as `a`, in the reference's shape as far as that fits.
Aligned aligned_to_reference(const Array& exact, const Array& values);

/// The same bounds for the same batch members, in the shape of an aligned pair.
ErrorBounds bounds_in(const Aligned& pair, const ErrorBounds& bounds);

/// Two sides' values as `result` measured them.
Aligned aligned_pair(const StageResult& result, const Array& a, const Array& b);

}  // namespace fftscope
