#pragma once

#include "core/analysis/study.hpp"
#include "core/verdict/alignment.hpp"

/// The reasons why a difference beyond the rounding limits may still be no fault.
namespace fftscope {

/// `pair` has the reference as `a`.
Doubt doubt_against_reference(const Aligned& pair, const Limits& limits, const Assessment& assessment);
Doubt doubt_between_peers(const Aligned& pair, const Peers& peers, const PeerAssessment& outcome);
Doubt doubt_from(Amplifier amplifier);
/// What is left of that doubt, or takes its place, once the step's course is known.
Doubt doubt_from(Amplifier amplifier, Course course);
/// For a mismatch that no number format explains: what in a correct program may have made it so large.
Doubt doubt_of_growth(const Aligned& pair, const Limits& limits, const Assessment& assessment, Course course);

/// Of the two, the coarser format that saved whole numbers, if either did. They may come from fixed-point
/// arithmetic, whose every step rounds.
std::optional<NumberFormat> whole_number_storage(const Aligned& pair);

}  // namespace fftscope
