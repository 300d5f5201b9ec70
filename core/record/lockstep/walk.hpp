#pragma once

#include "core/record/call_judge.hpp"
#include "core/record/lockstep/departures.hpp"
#include "core/record/lockstep/lockstep.hpp"
#include "core/record/lockstep/twin.hpp"

namespace fftscope {

/// What the first walk saw where it needed a twin. The second compares it with what it sees there itself.
struct FirstWalk {
  struct Input {
    Index call = 0;
    Fingerprint fingerprint{};
  };

  /// The coarser side, or B.
  int twinned_side = 1;
  /// For each side, the input that differed and the one before it.
  std::array<std::array<Input, 2>, 2> inputs{};
};

/// One run of both programs in step, call by call. The first walk has no twin, and ends when it needs one.
class Walk {
 public:
  enum class Ending { both_ended, enough_calls, needs_twin, wrong_call, settled, limit_too_wide };

  struct Program {
    Program(EnginePool& pool, std::unique_ptr<CallSource> started, int threads)
        : run(std::move(started)), judge(pool, {.threads = threads}) {}

    /// Its calls so far, of which only the first wrong one has its arrays.
    Recording recording();

    std::unique_ptr<CallSource> run;
    CallJudge judge;
    SeenInputs seen_inputs;
    /// The coarsest format that it has used.
    NumberFormat format = float64_format;
    /// How many transforms it has made, counting each member of a batch.
    Index transforms = 0;

    /// How far its inputs are from those of the first walk, at the calls that FirstWalk lists.
    std::array<double, 2> change_since_first_walk{};
  };

  Walk(EnginePool& pool, const std::array<LockstepSide, 2>& sides, const LockstepOptions& options,
       const std::optional<FirstWalk>& first_walk, std::stop_token stop);

  void run();
  [[nodiscard]] FirstWalk summary_for_next_walk() const;
  [[nodiscard]] NumberFormat format() const { return coarser(programs[0].format, programs[1].format); }
  /// The limit of a stretch, if the twin has strayed this far.
  [[nodiscard]] double limit_for(double deviation) const;

  /// Whether the limit became too wide, so that both programs went on by themselves.
  [[nodiscard]] bool have_parted() const { return ending == Ending::limit_too_wide; }
  [[nodiscard]] bool have_both_ended() const;
  [[nodiscard]] bool have_made_same_calls() const;

  std::array<Program, 2> programs;
  std::optional<Twin> twin;
  int twinned_side = 1;
  Ending ending = Ending::both_ended;
  Departures departures;
  UnpairedCalls unpaired_of_a;
  CallWindow window;
  /// The stretch that is nearest to its limit among those that pass, and the first of those that are beyond
  /// it and prove nothing by their size.
  std::optional<Stretch> nearest;
  std::optional<Stretch> doubtful;
  Index doubts = 0;
  double largest_doubt = 0;
  /// The stretch that the walk has come to.
  Stretch current;
  std::vector<Lockstep::Figures> figures;
  Index calls = 0;
  Index agreed = 0;
  /// Why no difference proves a bug from here on; empty if one does.
  std::string obstacle;

 private:
  /// Null if it has no arrays.
  std::shared_ptr<CallValues> values_of(int side, const ReportedCall& reported);
  [[nodiscard]] bool has_wrong_call() const;
  CallValuesPtr next_call_of_a();
  /// Gives the output that B is to go on with; an empty one for its own.
  Array follow(const std::shared_ptr<CallValues>& call);
  void measure(const CallValuesPtr& call);
  [[nodiscard]] bool departs();
  Array agree();
  void run_apart();
  void show_progress();
  void tell_observer();

  EnginePool& pool_;
  const LockstepOptions& options_;
  std::optional<FirstWalk> first_walk_;
  bool can_twin_a_;
  std::stop_token stop_;
  /// B's calls at which a value may have crossed a threshold, and whose inputs have not agreed since. The
  /// programs may carry that difference along in a state of their own.
  std::map<CallSitePtr, Index> crossings_;
  /// The last pair before the current one.
  std::array<CallValuesPtr, 2> previous_;
  /// What B was handed at its first calls, by the checksum of their inputs, in case it makes them again.
  std::map<std::uint64_t, Array> first_outputs_;
  std::map<CallSitePtr, CallSite> named_sites_;
  std::chrono::steady_clock::time_point next_progress_;
};

}  // namespace fftscope
