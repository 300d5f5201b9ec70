#pragma once

#include "core/compare/comparison.hpp"
#include "core/record/call_observer.hpp"
#include "core/record/lockstep/call_source.hpp"
#include "core/run/engine_pool.hpp"

/// Running a program and its port together. At every transform the second is handed the first one's output,
/// so that rounding cannot pile up, and each stretch of the user's own code is judged alone.
namespace fftscope {

/// What a lockstep found, and all that its capture holds.
struct Lockstep {
  enum class Where { nowhere, transform, program, result };
  /// One of B's calls: how far its input was from A's, and up to where that passes.
  struct Figures {
    Index call = 0;
    double distance = NAN;
    double limit = NAN;
  };

  Verdict verdict = Verdict::inconclusive;
  Where where = Where::nowhere;
  /// B's call that the verdict is about; zero if none.
  Index call = 0;
  /// The rest of the headline: "in your own code, between call 6 (solver.cu:88) and call 7 (solver.cu:97)".
  std::string location;
  std::string account;
  /// For A and for B, the two lines between which the difference lies. The first is empty before a first
  /// call.
  std::array<std::array<std::string, 2>, 2> callers;
  std::vector<Cause> causes;
  std::vector<std::string> left_out;
  std::vector<std::string> notes;
  /// Sentences on the programs that failed, and on what those last printed, which is never saved.
  std::string failure;
  std::string last_words;

  /// The two arrays that show it best, and their names.
  std::array<Array, 2> arrays;
  std::array<std::string, 2> names{"A", "B"};
  NumberFormat format = float32_format;
  Limits limits;
  /// What each multiplies its spectrum by there; empty if that was not recovered.
  std::array<Array, 2> multipliers;

  Index calls = 0;
  Index agreed = 0;
  Index unjudged = 0;
  int program_status = 0;
  /// Of the one call that `arrays` are of, or of all if they were asked for.
  std::vector<Figures> figures;
  Index shown_call = 0;
};

template <>
struct Names<Lockstep::Where> {
  static constexpr std::string_view noun = "place";
  static constexpr auto values = name_list("nowhere", "transform", "program", "result");
};

/// The step of a lockstep's timeline that holds the multipliers.
inline constexpr std::string_view multipliers_step = "multipliers";

struct LockstepOptions {
  /// Both programs are ended after so many of B's calls; zero for never.
  Index most_calls = 0;
  /// Keeps the figures of every call, which takes memory for each.
  bool lists_calls = false;
  std::function<void(const std::string&)> status = [](const std::string& /*text*/) {};
  /// How many may judge each side's transforms while the programs go on.
  int threads = 0;
  CallObserver observer;
};

/// Throws InputError if a side cannot be started, and Cancelled.
Lockstep run_lockstep(EnginePool& pool, const std::array<LockstepSide, 2>& sides,
                      const LockstepOptions& options, const std::stop_token& stop = {});

/// As the one answer that everything presents.
Comparison comparison_of(EnginePool& pool, const std::shared_ptr<const Lockstep>& lockstep,
                         const std::stop_token& stop = {});

}  // namespace fftscope
