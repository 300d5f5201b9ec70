#pragma once

#include "core/record/pairing/call_window.hpp"
#include "core/record/recording_series.hpp"

namespace fftscope {

/// The calls of two recordings, paired as lockstep pairs them.
struct LinedUpCalls {
  struct Pair {
    [[nodiscard]] bool has_arrays() const {
      return call->has_arrays() && partners.front().call->has_arrays();
    }

    /// B's.
    CallValuesPtr call;
    Partners partners;
  };

  LinedUpCalls(RecordingPtr a, RecordingPtr b);

  std::array<RecordingPtr, 2> recordings;
  /// In B's order.
  std::vector<Pair> pairs;
  std::array<UnpairedCalls, 2> unpaired;
  std::optional<MovedFactor> moved_factor;
};

}  // namespace fftscope
