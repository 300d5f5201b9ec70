#pragma once

#include "core/diagnosis/shared_start.hpp"
#include "core/record/pairing/call_window.hpp"
#include "core/run/engine_pool.hpp"

namespace fftscope {

/// A stretch within so many roundoffs of the coarser side passes without a twin.
inline constexpr double roundoffs_of_a_stretch = 32;
/// The limit is this many times what the twin has strayed, and a mismatch this many times the limit.
inline constexpr double lockstep_margin = 10;
/// A limit above this could not catch a bug.
inline constexpr double widest_lockstep_limit = 1e-2;

/// The user's own code between two calls, as it shows in the inputs of the second.
struct Stretch {
  /// A's and B's, with their domain and axes.
  [[nodiscard]] std::array<Array, 2> inputs() const;
  [[nodiscard]] bool is_far_beyond_limit() const { return !(pairing.distance <= fail_above); }

  /// B's call at its end.
  CallValuesPtr call;
  Pairing pairing;
  /// For A and for B, the call at its start; null at the start of the program.
  std::array<CallSitePtr, 2> previous_sites;
  Index previous_call = 0;
  /// The latest outputs that B went on with, the latest first.
  std::vector<Array> starts;
  NumberFormat format = float32_format;
  double limit = 0;
  /// The distance from which it is a bug; infinite if none is.
  double fail_above = no_upper_limit;
  /// Why no distance proves a bug; empty if one does.
  std::string obstacle;
};

/// What a stretch beyond its limit shows by itself.
struct StretchFindings {
  Verdict verdict = Verdict::inconclusive;
  Limits limits;
  std::vector<Cause> causes;
  /// How a correct program can leave the difference; empty if no way is known.
  std::string innocent_explanation;
  std::array<Array, 2> multipliers;
};

enum class Diagnosing { no, yes };
StretchFindings judge_stretch(EnginePool& pool, const Stretch& stretch, Diagnosing diagnosing,
                              const std::stop_token& stop);

/// Whether a port can have this on purpose, and undo it after its transform.
bool is_rearrangement(const Cause& cause);

}  // namespace fftscope
