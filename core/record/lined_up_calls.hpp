#pragma once

#include "core/record/recording_series.hpp"

namespace fftscope {

/// The calls that have one number in both recordings, up to the first that are different transforms.
struct LinedUpCalls {
  LinedUpCalls(RecordingPtr a, RecordingPtr b);

  [[nodiscard]] const CallSite& site(std::size_t pair, int side) const {
    return recordings.at(side)->sites[pairs[pair].at(side)->site];
  }
  [[nodiscard]] Index number(std::size_t pair) const { return pairs[pair].front()->number; }

  std::array<RecordingPtr, 2> recordings;
  std::vector<std::array<const Call*, 2>> pairs;
  /// An index into `pairs`; beyond them if no call is an inverse transform.
  std::size_t first_inverse = SIZE_MAX / 2;
  /// Why the later calls cannot be compared; empty if there are none.
  std::string remainder;
};

/// What A's input is multiplied by, to be like B's, where the two normalise at different places. A program
/// may divide by N or √N before an inverse transform or after it, or fold that into a kernel at its start. A
/// factor that is left when a forward transform follows an inverse one has been forgotten, and is not undone.
double moved_normalisation(const LinedUpCalls& calls, std::size_t pair);

/// What A's input or output is multiplied by, to be like B's.
double factor_between(const LinedUpCalls& calls, std::size_t pair, bool is_output, bool accepts_scale);

/// The first pair whose outputs differ by a moved normalisation that no library's own scaling accounts for.
std::optional<std::size_t> first_moved_normalisation(const LinedUpCalls& calls);

/// Whether a later call shows that the other program has applied the factor too.
bool is_made_up_for(const LinedUpCalls& calls, std::size_t pair);

}  // namespace fftscope
