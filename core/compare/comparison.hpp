#pragma once

#include "core/compare/request.hpp"
#include "core/compare/series/timeline.hpp"

namespace fftscope {

/// Two sides' values of one stage, against each other.
struct PairResult {
  /// Indices of runs.
  std::size_t a = 0;
  std::size_t b = 1;
  /// Nothing if their shapes cannot be matched.
  std::optional<Assessment> assessment;
  /// In the shape that the two were brought to.
  ErrorBounds bounds;
  /// The transformed axes as they were given; empty if unknown.
  Axes axes;
};

/// The arguments of decide() for one side at one stage, and how they came about.
struct Judgement {
  [[nodiscard]] Verdict verdict() const { return decide(findings, limits, left_out); }
  /// Whether it is beyond its bounds, or has another shape.
  [[nodiscard]] bool differs() const { return findings.excess > 1; }
  /// Whether it has the right shape, and is within its bounds as it stands.
  [[nodiscard]] bool agrees() const { return assessment && assessment->agrees(); }
  /// The assessment of what any accepted conventions leave.
  [[nodiscard]] const std::optional<Assessment>& what_remains() const {
    return after_accepting ? after_accepting : assessment;
  }
  /// Takes away the upper limit, since a correct program can leave such a difference.
  void allow_for(std::string explanation);

  Findings findings;
  Limits limits;
  std::vector<std::string> left_out;

  /// Against the reference, or else against the stage's baseline. Nothing if the shapes do not match.
  std::optional<Assessment> assessment;
  /// The same once the accepted conventions have been undone.
  std::optional<Assessment> after_accepting;
  /// How a correct program can leave the difference, and the step that settles it; empty if no way is known.
  std::string innocent_explanation;
  /// The way in which the values were saved explains all of the difference.
  bool is_within_saved_precision = false;
  /// A cause is still to be looked for, or described.
  bool awaits_diagnosis = false;
};

struct SideResult : Judgement {
  /// Nothing if the run lacks the stage.
  [[nodiscard]] std::optional<Verdict> verdict() const {
    return is_present ? std::optional(Judgement::verdict()) : std::nullopt;
  }

  bool is_present = false;
  /// The first run that has the same values.
  std::size_t group = 0;
  std::vector<RepeatFailure> repeat_failures;
};

struct StageResult {
  /// The verdict of its worst side.
  [[nodiscard]] Verdict verdict() const;
  /// The first side that has the worst verdict, and among passing ones, that which is nearest to its limits.
  [[nodiscard]] const SideResult& deciding_side() const;

  Stage stage = Stage::output;
  /// One for each run.
  std::vector<SideResult> sides;
  /// The two sides that are shown and measured against each other: the worst, and a better one.
  PairResult pair;
  /// The exact values. They are kept only for a stage that may have to be diagnosed.
  Array reference;
  ErrorBounds reference_bounds;
  ArrayMetadata reference_metadata;
  Field reference_field = Field::real;
  /// Without a reference, the run that the others are judged against.
  std::size_t baseline = 0;
  /// Whether the sides have equal values, where a reference leaves that open.
  std::optional<bool> sides_are_equal;
  /// Each side's relative L2 error against a given reference, even one that was set aside. NaN if it has
  /// none.
  std::vector<double> reference_errors;
};

struct Lockstep;
struct Recording;

/// What is known of the calls in one recording, in two that were lined up, or in two programs in lockstep.
struct CallFindings {
  std::vector<std::shared_ptr<const Recording>> recordings;
  /// How many calls were made, or lined up.
  Index count = 0;
  /// The first that is wrong, or at which the two differ.
  std::optional<Index> call;
  /// Its inputs agree and its outputs do not. Otherwise the programs' own code made the inputs differ.
  bool is_in_transform = false;
  /// Sentences on what agreed, or on where the difference lies.
  std::string account;
  /// A lockstep has this in place of `recordings`.
  std::shared_ptr<const Lockstep> lockstep;
};

struct Chain;

/// What is known of an experiment with steps, beside the rows of its timeline.
struct StepFindings {
  std::shared_ptr<const Chain> chain;
  /// The part of the chain whose stages the comparison holds: the first that has the worst verdict, or else
  /// the last.
  std::size_t part = 0;
  /// Each side with the last part's stages, and with the earlier parts if the request keeps stages.
  std::vector<Run> whole_runs;
  /// If every step passes: the output, among all sides and parts of the last, that is nearest to its limit.
  std::optional<Assessment> nearest_to_limit;
};

/// The answer to any request. Text, JSON, HTML, CSV and the window only present it. Of a series, it holds the
/// sides and the causes of the deciding step.
struct Comparison {
  enum class Kind { arrays, folders, recordings };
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

  /// Diagnosis can still change it, by proving a cause or by undoing accepted conventions.
  [[nodiscard]] Verdict verdict() const;
  /// The limits of the deciding side.
  [[nodiscard]] Limits limits() const;
  /// What kept the whole, or any side, from earning a pass.
  [[nodiscard]] std::vector<std::string> all_left_out() const;
  /// The experiment with its defaults, if a reference is computed from its input. Theory then gives the
  /// limits.
  [[nodiscard]] const Experiment* computed() const;
  [[nodiscard]] bool has_reference() const {
    return computed() != nullptr || (!reference.values.empty() && !reference_was_set_aside);
  }
  /// The bounds that a stage was judged by.
  [[nodiscard]] const ErrorBounds& bounds_of(const StageResult& result) const {
    return has_reference() ? result.reference_bounds : result.pair.bounds;
  }
  /// The runs with their last results, where `runs` may hold those of an earlier step.
  [[nodiscard]] const std::vector<Run>& whole_runs() const { return steps ? steps->whole_runs : runs; }
  [[nodiscard]] const StageResult* result_of(Stage stage) const;
  /// The first stage that has the worst verdict, or the last one if that is a pass.
  [[nodiscard]] const StageResult* deciding() const;
  [[nodiscard]] std::optional<Stage> first_mismatch() const;
  /// The runs that are wrong at the deciding stage. Empty if nothing can tell.
  [[nodiscard]] std::vector<std::size_t> at_fault() const;
  /// Among three or more runs, the one that is wrong, or else the only one that equals no other.
  [[nodiscard]] std::optional<std::size_t> odd_one_out() const;
  /// The first error that stopped a run; empty if none did.
  [[nodiscard]] std::string error() const;

  Kind kind = Kind::arrays;
  Progress progress = Progress::running;
  /// Null if the input is unknown, or was set aside. With steps, that of the part that is held, if it
  /// transforms.
  std::shared_ptr<const Problem> problem;
  std::vector<Run> runs;
  /// How often each plan was executed, if the request said so.
  std::optional<int> executions;
  /// What sentences call each run.
  std::vector<std::string> names;
  /// The coarsest number format among the sides.
  NumberFormat format = float32_format;
  std::vector<StageResult> stages;
  /// What was left out of the whole comparison. Each side has its own list too.
  std::vector<std::string> left_out;

  /// Empty unless the verdict is a mismatch.
  std::vector<Cause> causes;
  std::optional<Undone> undone;
  /// The acceptable conventions that were found and undone.
  std::vector<Cause> accepted;
  /// Causes that remove most of an unknown difference. They are hints, and prove nothing.
  std::vector<CauseKind> nearly;
  Blame blame = Blame::by_measurement;
  /// What was inferred from the data, as the options that would state it.
  std::vector<std::string> assumed;
  std::vector<std::string> notes;

  /// The dumps of folders, the calls of recordings, or the rounds or steps of an experiment. Otherwise it is
  /// empty.
  Timeline timeline;
  CallFindings calls;
  std::optional<StepFindings> steps;

  // The rest is what was asked, before anything was inferred.
  Experiment stated;
  Operands operands;
  std::vector<CauseKind> acceptable;
  GivenReference reference;
  bool reference_was_set_aside = false;
  std::string obstacle;
  Limits measured_limits;
  std::optional<History> history;
  std::vector<Cause> faults;
  /// The user's request, if the results were made elsewhere.
  std::optional<Request> request;
};

/// The worst verdict of one run's stages; nothing if it has none.
std::optional<Verdict> verdict_of(const Comparison& comparison, std::size_t run);
/// The names of the causes that were found in one run, or in one with the same bits.
std::vector<std::string> causes_of(const Comparison& comparison, std::size_t run);
/// For each stage, the first run that has the same bits as this one.
std::vector<std::size_t> twins_of(const Comparison& comparison, std::size_t run);

}  // namespace fftscope
