#include "core/compare/inference.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "core/array/error.hpp"
#include "core/compare/comparison_runner.hpp"
#include "core/compare/interpretation.hpp"
#include "core/compare/judge.hpp"
#include "core/compare/preparation.hpp"
#include "core/run/contradictions.hpp"
#include "core/run/single_transform.hpp"
#include "core/run/stated_options.hpp"

namespace fftscope {
namespace {

const Array* file_result(const Side& side) {
  const Run* run = std::get_if<Run>(&side);
  const bool is_file =
      run != nullptr && run->origin == Run::Origin::file && run->stages.contains(Stage::output);
  return is_file ? &run->stages.at(Stage::output).values : nullptr;
}

bool is_within_rounding(const SideResult& side) { return side.is_within_saved_precision || side.agrees(); }

double relative_error(const SideResult& side) {
  return side.assessment ? side.assessment->difference.relative_l2() : HUGE_VAL;
}

bool sides_agree(const StageResult& result) {
  return result.pair.a != result.pair.b && result.pair.assessment && result.pair.assessment->agrees();
}

/// The phase of an empty bin is arbitrary, so beside a sparse spectrum nearly any values would pass as
/// phases.
bool are_mostly_determined(const ErrorBounds& phases) {
  constexpr double well_above_noise = 4;
  Index determined = 0;
  for (Index i = 0; i < phases.magnitudes.size(); ++i)
    determined += phases.magnitudes[i].real() > well_above_noise * phases.of(i).element ? 1 : 0;
  return 10 * determined >= 9 * phases.magnitudes.size();
}

/// Unlike a convention, a mask or a removed mean, no program makes this of a transform on purpose.
bool is_never_intended(const Cause& cause) {
  return cause.kind == CauseKind::isolated ||
         (cause.kind.nature == CauseKind::Nature::defect && cause.kind != CauseKind::partly_written);
}

class Inference {
 public:
  Inference(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
            const ComparisonObserver& observer)
      : pool_(pool),
        request_(request),
        stated_(request.experiment),
        stop_(stop),
        observer_{observer.status},
        format_(*format_of_results(request)) {
    for (std::size_t run = 0; run < request.sides.size(); ++run) {
      if (const Array* result = file_result(request.sides[run])) {
        files_.push_back(run);
        results_.push_back(*result);
      }
    }
  }

  Comparison run() {
    refuse_contradictions(stated_);
    refuse_contradicted_results(stated_, request_.operands.input, results_);
    observer_.status("Working out how the results were made");
    InterpretationSearch search(stated_, request_.operands, results_, format_);
    if (auto comparison = under_a_proven_interpretation(search)) return std::move(*comparison);
    if (auto comparison = against_what_is_stated(search)) return std::move(*comparison);
    if (search.empty()) refuse_contradicted_shapes(stated_, request_.operands, results_.front());
    std::optional<Comparison> near = under_the_nearest_interpretation(search);
    if (near && stands_without_proof(*near)) return std::move(*near);
    // An engine that is set beside one file needs the input, and its picture is still worth seeing.
    if (files_.size() == 1 && request_.sides.size() > 1)
      return as_a_guess(near ? std::move(*near) : judged({stated_, request_.operands}));
    return with_input_set_aside(near);
  }

 private:
  using Results = std::vector<std::size_t>;

  [[nodiscard]] Results all_results() const {
    Results all(results_.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }

  [[nodiscard]] const SideResult& side_of(const Comparison& comparison, std::size_t result) const {
    return comparison.stages.back().sides[files_[result]];
  }

  [[nodiscard]] Results failing_results(const Comparison& comparison) const {
    Results failing = all_results();
    std::erase_if(failing,
                  [&](std::size_t result) { return is_within_rounding(side_of(comparison, result)); });
    return failing;
  }

  [[nodiscard]] bool assumes_arbitrary_phases(const Comparison& comparison) const {
    const ErrorBounds& bounds = comparison.stages.back().reference_bounds;
    return bounds.keep == Keep::phase && (!stated_.keep || stated_.operation == Operation::unknown) &&
           !are_mostly_determined(bounds);
  }

  /// A buffer that still holds the input shows no round trip.
  [[nodiscard]] bool proves(const Comparison& comparison, std::size_t result) const {
    if (!is_within_rounding(side_of(comparison, result))) return false;
    if (assumes_arbitrary_phases(comparison)) return false;
    const Array& input = comparison.problem->operands.input;
    if (stated_.operation != Operation::unknown ||
        comparison.problem->experiment.operation != Operation::roundtrip)
      return true;
    const Aligned pair = align(input, results_[result], {});
    return measure_differences(pair.a, pair.b, {pair.a.shape(), {}}).total.unequal > 0;
  }

  [[nodiscard]] Comparison judged(const Interpretation& interpretation) const {
    ArrayRequest request = request_;
    request.experiment = interpretation.experiment;
    request.operands = interpretation.operands;
    Comparison comparison = run_as_stated(pool_, request, stop_, observer_);
    comparison.stated = stated_;
    comparison.operands = request_.operands;
    const std::vector<std::string> assumed = assumed_options(stated_, *comparison.problem);
    comparison.assumed.insert(comparison.assumed.begin(), assumed.begin(), assumed.end());
    allow_for_more_steps(comparison);
    return comparison;
  }

  /// One side shows that the programs compute this operation, but not that the others do it in as few steps.
  /// A result that equals its input shows nothing of the steps at all.
  void allow_for_more_steps(Comparison& comparison) const {
    constexpr double few_more_steps = 8;
    const Results failing = failing_results(comparison);
    if (stated_.operation != Operation::unknown || stated_.tolerance > 0 || failing.size() == results_.size())
      return;
    const bool is_round_trip = comparison.problem->experiment.operation == Operation::roundtrip;
    for (const std::size_t result : failing) {
      SideResult& side = comparison.stages.back().sides[files_[result]];
      if (side.findings.has_fault || !side.awaits_diagnosis ||
          (!is_round_trip && side.findings.excess > few_more_steps))
        continue;
      side.allow_for(
          "One side is within the limits of the assumed operation, and the other may have taken more steps. "
          "If that operation is all that the programs did, state it with --op.");
    }
  }

  /// The scaling of a convolution is seen in a result's norm, where that of a transform is screened.
  [[nodiscard]] std::optional<Norm> apparent_norm(const Comparison& comparison,
                                                  const Results& results) const {
    if (stated_.norm || stated_.iterations > 1 || stated_.operation != Operation::convolve)
      return std::nullopt;
    Problem scaled = *comparison.problem;
    for (const Norm norm : {Norm::none, Norm::ortho, Norm::forward}) {
      scaled.experiment.norm = norm;
      for (const std::size_t result : results) {
        const auto& assessment = side_of(comparison, result).assessment;
        const double ratio = assessment ? assessment->difference.b.l2 / assessment->difference.a.l2 : 0;
        if (std::abs(ratio / scaled.gain(Stage::output) - 1) < 0.02) return norm;
      }
    }
    return std::nullopt;
  }

  struct Proof {
    Interpretation interpretation;
    Comparison comparison;
  };

  /// The plainest interpretation under which one of `results` is within rounding of the reference.
  std::optional<Proof> first_proof(InterpretationSearch& search, const Results& results) const {
    std::optional<Proof> proof;
    const auto holds = [&] {
      return std::ranges::any_of(results,
                                 [&](std::size_t result) { return proves(proof->comparison, result); });
    };
    const auto prove = [&](Interpretation interpretation) {
      try {
        proof.reset();
        proof = {interpretation, judged(interpretation)};
        if (holds()) return true;
        interpretation.experiment.norm = apparent_norm(proof->comparison, results);
        if (!interpretation.experiment.norm) return false;
        interpretation.complexity.total += 2;
        proof = {interpretation, judged(interpretation)};
        return holds();
      } catch (const InputError&) {
        return false;  // Not every reading of the shapes suits the stated options.
      }
    };
    return search.first_proven(results, prove, stop_) ? proof : std::nullopt;
  }

  std::optional<Comparison> under_a_proven_interpretation(InterpretationSearch& search) const {
    std::optional<Proof> plainest = first_proof(search, all_results());
    if (!plainest) return std::nullopt;
    Comparison& comparison = plainest->comparison;
    const Results failing = failing_results(comparison);
    std::optional<Proof> rival = failing.empty() ? std::nullopt : first_proof(search, failing);
    if (!rival) return std::move(comparison);
    if (failing_results(rival->comparison).empty()) return std::move(rival->comparison);

    const auto follows_rival = [&](std::size_t result) { return proves(rival->comparison, result); };
    const std::string& name = comparison.names[files_[*std::ranges::find_if(failing, follows_rival)]];
    const bool is_tie =
        !plainest->interpretation.complexity.is_plainer_in_every_part(rival->interpretation.complexity);
    if (std::ranges::all_of(failing, follows_rival))
      comparison.blame =
          is_tie ? Comparison::Blame::either_may_be_intended : Comparison::Blame::by_convention;
    comparison.notes.push_back(
        fmt::format("{} is exactly what {} gives. If that is intended, state it.", name,
                    differing_options(*comparison.problem, *rival->comparison.problem)));
    return std::move(comparison);
  }

  /// If the results are exactly another transform than the stated one, judges them by the stated one all the
  /// same, and notes the options with which they would pass.
  std::optional<Comparison> against_what_is_stated(const InterpretationSearch& stated_search) const {
    ArrayRequest unstated = request_;
    unstated.experiment = with_nothing_stated(stated_);
    if (unstated.experiment == stated_) return std::nullopt;
    InterpretationSearch search(unstated.experiment, request_.operands, results_, format_);
    const auto other = Inference(pool_, unstated, stop_, observer_).first_proof(search, all_results());
    if (!other) return std::nullopt;
    const Problem& fitting = *other->comparison.problem;
    // Options for one transform may describe any one of those in a round trip.
    if (!fitting.transform && stated_.operation == Operation::unknown) return std::nullopt;
    if (stated_search.empty())
      refuse_contradicted_shapes(stated_, request_.operands, results_.front(), transform_options(fitting));
    const Experiment experiment =
        fitting.transform ? completed_by(stated_, *fitting.transform, fitting.operands.input.shape())
                          : stated_;
    Comparison comparison = judged({experiment, fitting.operands});
    const std::string options = differing_options(*comparison.problem, fitting);
    const bool all_pass = failing_results(other->comparison).empty();
    comparison.notes.push_back(
        fmt::format("With {}, {} would pass: is that how {} made?", options,
                    all_pass ? (results_.size() > 1 ? "every result" : "the result") : "one result",
                    all_pass && results_.size() > 1 ? "they were" : "it was"));
    return comparison;
  }

  std::optional<Comparison> under_the_nearest_interpretation(InterpretationSearch& search) const {
    std::optional<Interpretation> nearest = search.nearest(stop_);
    if (!nearest && stated_.operation != Operation::unknown) nearest = {stated_, request_.operands};
    if (!nearest) return std::nullopt;
    try {
      Comparison comparison = judged(*nearest);
      diagnose_comparison(comparison, stop_);
      return comparison;
    } catch (const InputError&) {
      if (stated_.operation == Operation::unknown) return std::nullopt;
      throw;
    }
  }

  /// Whether a diagnosed comparison under an interpretation that no side proves is still more than a guess.
  [[nodiscard]] bool stands_without_proof(const Comparison& comparison) const {
    if (assumes_arbitrary_phases(comparison)) return false;
    if (passes(comparison.verdict()))
      return std::ranges::any_of(all_results(),
                                 [&](std::size_t result) { return proves(comparison, result); });
    if (comparison.verdict() != Verdict::mismatch || is_fully_stated(stated_, request_.operands.input))
      return true;
    const bool has_operation = stated_.operation != Operation::unknown;
    const bool is_alone = results_.size() == 1;
    if ((has_operation || is_alone) && std::ranges::any_of(comparison.causes, is_never_intended)) return true;
    if (!has_operation || (!is_alone && sides_agree(comparison.stages.back()))) return false;
    const auto is_named = [](const Cause& cause) { return cause.kind != CauseKind::unknown; };
    const auto is_near = [&](std::size_t result) {
      return relative_error(side_of(comparison, result)) < nearly_exact;
    };
    return (is_alone && std::ranges::any_of(comparison.causes, is_named)) ||
           std::ranges::any_of(all_results(), is_near);
  }

  [[nodiscard]] Comparison as_a_guess(Comparison comparison) const {
    SideResult& side = comparison.stages.back().sides[files_.front()];
    static_cast<Judgement&>(side) = {.left_out = {unfit_input_text({})}, .assessment = side.assessment};
    comparison.causes.clear();
    comparison.undone.reset();
    comparison.assumed.clear();
    comparison.notes.push_back(
        fmt::format("The engine shows {}, which is a guess.", transform_options(*comparison.problem)));
    return comparison;
  }

  /// `shared` are the conventions that would make the input fit, if they were accepted.
  [[nodiscard]] std::string unfit_input_text(const std::vector<CauseKind>& shared) const {
    const bool convolves = stated_.operation == Operation::convolve;
    const std::string attempt =
        convolves ? "convolution of the input with this kernel" : "single transform of the input";
    std::string advice = convolves ? "Give as --input and --kernel exactly what the programs convolved."
                                   : "Give as --input exactly what went into the last transform, or add "
                                     "--kernel if this is a convolution.";
    if (!shared.empty())
      advice = fmt::format("If the difference from the nearest reference is intended, add --accept {}.",
                           fmt::join(names_of(shared), ","));
    if (results_.size() == 1)
      return fmt::format("No {} gives this result, so it could not be checked. {}", attempt, advice);
    return fmt::format("No {} gives {} result, so they were judged only against each other. {}", attempt,
                       results_.size() == 2 ? "either" : "any", advice);
  }

  [[nodiscard]] Comparison with_input_set_aside(const std::optional<Comparison>& near) const {
    ArrayRequest request = request_;
    request.input_is_set_aside = true;
    std::erase_if(request.sides, [](const Side& side) { return file_result(side) == nullptr; });

    std::vector<CauseKind> shared;
    if (near && !near->causes.empty() && near->causes.front().kind != CauseKind::unknown) {
      std::vector<std::string> details;
      for (const Cause& cause : near->causes) {
        details.push_back(cause.detail);
        if (cause.could_be_accepted) shared.push_back(cause.kind);
      }
      if (shared.size() < details.size()) shared.clear();
      request.notes.push_back(fmt::format("The nearest reference is that of {}. {}",
                                          transform_options(*near->problem), fmt::join(details, " ")));
    }
    // Whoever gives an input asks whether the results are right, and not only whether they agree.
    request.left_out.push_back(unfit_input_text(shared));
    return run_as_stated(pool_, request, stop_, observer_);
  }

  EnginePool& pool_;
  const ArrayRequest& request_;
  const Experiment& stated_;
  const std::stop_token& stop_;
  /// Without `partial`, since a comparison that is being tried is not yet worth showing.
  ComparisonObserver observer_;
  NumberFormat format_;
  /// The runs that are files, and their values.
  std::vector<std::size_t> files_;
  std::vector<Array> results_;
};

}  // namespace

bool needs_inference(const ArrayRequest& request) {
  const auto is_recorded = [](const Side& side) {
    const Run* run = std::get_if<Run>(&side);
    return run != nullptr && run->origin != Run::Origin::file;
  };
  return !request.operands.input.empty() && request.preview.empty() && request.experiment.edits.empty() &&
         std::ranges::any_of(request.sides, file_result) && std::ranges::none_of(request.sides, is_recorded);
}

Comparison run_with_inference(EnginePool& pool, const ArrayRequest& request, const std::stop_token& stop,
                              const ComparisonObserver& observer) {
  return Inference(pool, request, stop, observer).run();
}

}  // namespace fftscope
