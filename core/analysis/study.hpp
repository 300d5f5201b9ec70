#pragma once

#include <variant>

#include "core/diagnosis/diagnosis.hpp"
#include "core/verdict/assessment.hpp"

namespace fftscope {

/// The name of an engine that is to run, or a run that has been made.
using Side = std::variant<std::string, Run>;

/// The name of the engine, or the source of the file.
inline const std::string& source_of(const Side& side) {
  const Run* run = std::get_if<Run>(&side);
  return run != nullptr ? run->engine : std::get<std::string>(side);
}
inline bool is_live(const Side& side) { return std::holds_alternative<std::string>(side); }

/// The user's own result of the same computation, in a higher precision.
struct GivenReference {
  std::string source;
  /// Empty if none was given.
  Array values;
};

/// What the rest of a series shows of one step.
struct Precedent {
  Course course = Course::unknown;
  /// How many times the limits of one transform the difference may have grown to.
  int allowance = 1;
  /// False for results that are no step of a series.
  bool is_step = false;

  bool operator==(const Precedent&) const = default;
};

/// A question for run_study.
struct Request {
  /// What to compute, or what is known of how the files among the sides were made.
  Experiment experiment;
  /// The input is empty if it is not known.
  Operands operands;
  std::vector<Side> sides;
  /// Of each plan of a live engine.
  int executions = 2;
  /// Keeps every stage, which a window or a capture needs. Otherwise only the output and the first mismatch
  /// stay.
  bool keeps_stages = false;
  /// Also keeps a multi-GPU engine's stages in the order in which they are stored.
  bool with_permuted = false;
  /// If not empty, only these stages are computed, once and as fast as possible, and nothing is judged.
  std::vector<Stage> preview;
  /// Why the sides cannot be expected to agree, if they cannot.
  std::string obstacle;
  std::vector<std::string> notes;
  /// Conventions that are known to differ between the sides. Each is undone, and the rest is judged.
  std::vector<CauseKind> accepted;
  /// It takes the place of the reference that would be computed from an input.
  GivenReference reference;
  Precedent precedent;
  /// What was seen to go wrong while the results were made. Any makes a mismatch, whatever their values.
  std::vector<Cause> faults;
  /// The study is to be saved as a capture, so the memory for that is asked for before the work too.
  bool is_captured = false;
};

/// Two sides' values of one stage, against each other.
struct PairResult {
  /// Indices of runs.
  std::size_t a = 0;
  std::size_t b = 1;
  /// Nothing if their shapes cannot be matched.
  std::optional<Assessment> assessment;
  /// In the shape that the two were brought to.
  Limits limits;
  /// The transformed axes as they were given; empty if unknown.
  Axes axes;
};

/// Why the data cannot tell rounding from a bug.
enum class Doubt {
  none,
  empty,
  non_finite_input,
  non_finite_in_both,
  whole_numbers,
  /// The difference is small, as cancellation or many steps leave it.
  cancellation,
  paired_members,
  printed_input,
  overflow,
  logarithm,
  quotient,
  phase,
  /// One side is within the limits of the inferred operation, and the other only a little beyond them.
  longer_computation,
  /// Both results are as small as the rounding of the input.
  nothing_but_rounding,
  /// The results agree, but no transform of the input gives them.
  input_fits_nothing,
  gradual_growth,
  unclear_jump,
  /// The difference lies in a few weak values, which may have fallen on either side of a threshold.
  threshold,
  /// The given reference is no more precise than the results.
  coarse_reference,
  non_finite_reference,
  /// Every result is far from the given reference.
  distant_reference,
  /// The results are much nearer to each other than to the given reference.
  shared_error,
  /// One result is further from the given reference than another, but not beyond what chance allows.
  somewhat_further,
  /// Both results are tiny noise, and no input shows whether they should be more.
  tiny_noise
};

/// What is known of one side at one stage. The rules in verdict_rules.cpp turn the rest into `verdict`.
struct SideResult {
  enum class Explanation { none, proven_cause, accepted_conventions };

  /// Nothing if the run lacks the stage.
  std::optional<Verdict> verdict;
  /// Against the reference, or else against the stage's baseline.
  std::optional<Assessment> assessment;
  /// The first run that has the same values.
  std::size_t group = 0;
  std::vector<Lapse> lapses;
  /// What the rounding limits alone say.
  std::optional<Verdict> measured;
  Doubt doubt = Doubt::none;
  Explanation explanation = Explanation::none;
};

struct StageResult {
  Stage stage = Stage::output;
  Verdict verdict = Verdict::identical;
  /// One for each run.
  std::vector<SideResult> sides;
  /// The two that matter most.
  PairResult pair;
  /// Its values are kept for the first mismatch only.
  Array reference;
  Limits reference_limits;
  Meaning reference_meaning;
  /// That of a side which has the stage's verdict.
  Doubt doubt = Doubt::none;
  Field reference_field = Field::real;
  /// Without a reference, the run that the others are judged against.
  std::size_t baseline = 0;
  /// Whether the sides have equal values, where a reference leaves that open.
  std::optional<bool> sides_are_equal;
  /// The run nearest to a given reference, if its error shows how much rounding the computation leaves.
  std::optional<std::size_t> yardstick;
};

/// One engine's relative L2 error against the reference after each round, and what rounding can reach.
struct Drift {
  std::vector<std::vector<double>> errors;
  std::vector<double> limits;
  std::optional<int> first_failing_round;
  std::vector<Verdict> verdicts;
  /// The relative L2 difference between the two sides that matter most.
  std::vector<double> differences;
};

/// Everything that is known of a request's sides. The window and the command line only present it.
struct Study {
  enum class Progress { running, judged, diagnosed };
  /// What shows which side of a mismatch is wrong.
  enum class Blame {
    /// The reference, or else a majority.
    by_measurement,
    /// Each side is exactly some transform of the input, and the plainest of them was assumed.
    by_convention,
    /// A fault that no program intends, however many sides share it.
    by_cause,
    /// Nothing: each side is exactly some transform of the input, and none is the plainer in every part.
    either_may_be_intended,
    /// Nothing: the transform is not defined for this input.
    undefined_input
  };

  [[nodiscard]] bool has_reference() const { return problem != nullptr || !reference.values.empty(); }
  /// An input was given, but no transform of it fits any side.
  [[nodiscard]] bool input_was_set_aside() const { return !has_reference() && !operands.input.empty(); }
  [[nodiscard]] const StageResult* result_of(Stage stage) const;
  /// The first stage that has the study's verdict, or the last one if that is a pass.
  [[nodiscard]] const StageResult* deciding() const;
  [[nodiscard]] std::optional<Stage> first_mismatch() const;
  /// The runs that are wrong at the deciding stage. Empty if nothing can tell.
  [[nodiscard]] std::vector<std::size_t> at_fault() const;
  /// Among three or more runs, the one that is wrong, or else the only one that equals no other.
  [[nodiscard]] std::optional<std::size_t> odd_one_out() const;
  /// The first error that stopped a run; empty if none did.
  [[nodiscard]] std::string error() const;

  Progress progress = Progress::running;
  /// Null if the input is unknown, or was set aside.
  std::shared_ptr<const Problem> problem;
  std::vector<Run> runs;
  /// What sentences call each run.
  std::vector<std::string> names;
  /// The coarsest of the sides.
  NumberFormat format = float32_format;
  std::vector<StageResult> stages;
  /// Diagnosis can still change it, by proving a cause or by undoing accepted conventions.
  Verdict verdict = Verdict::inconclusive;
  std::string obstacle;
  std::vector<Cause> causes;
  std::optional<Undone> undone;
  Drift drift;
  std::vector<std::string> notes;

  /// The request's own, before anything was inferred.
  Experiment stated;
  Operands operands;
  std::vector<CauseKind> acceptable;
  /// What was inferred from the data, as the options that would state it.
  std::vector<std::string> assumed;
  /// The acceptable conventions that were found and undone.
  std::vector<Cause> accepted;
  /// Causes that remove most of an unknown difference. They are hints, and prove nothing.
  std::vector<CauseKind> nearly;
  /// Where the input was set aside: the conventions that would make it fit, if they were accepted.
  std::vector<CauseKind> shared_conventions;
  Blame blame = Blame::by_measurement;
  GivenReference reference;
  Precedent precedent;
  std::vector<Cause> faults;
};

/// A verdict in words.
struct Summary {
  Verdict verdict = Verdict::inconclusive;
  std::string headline;
  std::string explanation;
};

/// The worst verdict of one run's stages; nothing if it has none.
std::optional<Verdict> verdict_of(const Study& study, std::size_t run);
/// The names of the causes that were found in one run, or in one with the same bits.
std::vector<std::string> causes_of(const Study& study, std::size_t run);
/// For each stage, the first run that has the same bits as this one.
std::vector<std::size_t> twins_of(const Study& study, std::size_t run);

/// A loaded array as a side.
Run file_run(const std::string& source, const Array& values);

}  // namespace fftscope
