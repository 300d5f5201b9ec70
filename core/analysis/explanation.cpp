#include <fmt/format.h>

#include "core/analysis/wording.hpp"

/// The headline and its explanation: what was seen, what it means, and the one next step.
namespace fftscope {
namespace {

/// To two significant digits, which format_number exceeds for a whole number.
double roughly(double value) { return to_number(fmt::format("{:.1e}", value)).value_or(value); }

std::string of_peak(double value, double peak) {
  return peak > 0 ? format_share(value / peak) + " the peak" : format_number(value, 2);
}

std::string largest_difference(const Difference& difference, std::string_view noun = "difference") {
  const std::string size = format_number(difference.error.peak);
  return difference.peak() > 0 ? fmt::format("The largest {}, {}, is {}", noun, size,
                                             of_peak(difference.error.peak, difference.peak()))
                               : fmt::format("The largest {} is {}", noun, size);
}

/// What printing adds to the limit at the peak.
double printing_allowance(const Study& study, const StageResult& result, double peak) {
  double allowance = 0;
  for (const Run& run : study.runs) {
    const auto values = run.stages.find(result.stage);
    if (values == run.stages.end()) continue;
    if (const auto& printed = values->second.values.meaning().printed) allowance += printed->half_unit(peak);
  }
  return allowance;
}

/// How far each side is from a reference that the user gave.
std::string errors_text(const Study& study, const StageResult& result) {
  std::vector<std::string> errors;
  for (std::size_t run = 0; run < study.runs.size() && !study.reference.values.empty(); ++run) {
    const auto& assessment = result.sides[run].assessment;
    if (assessment && assessment->difference.one_sided == 0)
      errors.push_back(
          fmt::format("{} in {}", format_number(assessment->difference.relative_l2(), 2), study.names[run]));
  }
  return errors.empty() ? ""
                        : fmt::format("The relative L2 error against the reference is {}.", listed(errors));
}

std::string agreement_text(const Study& study, const StageResult& result) {
  if (!study.accepted.empty() || !result.pair.assessment)
    return "With the accepted conventions undone, only rounding is left.";
  if (!study.reference.values.empty())
    return errors_text(study, result) +
           (result.yardstick ? " Correct programs err about equally, and these do." : "");
  const Assessment& pair = *result.pair.assessment;
  if (pair.difference.unequal == 0)
    return study.has_reference() ? "The results are equal, and within rounding of the reference."
                                 : "The results are equal.";
  if (result.pair.limits.keep == Keep::power || result.pair.limits.keep == Keep::phase) {
    return fmt::format("The {} differ by {} what {} rounding of the complex values behind them explains.",
                       result.pair.limits.keep == Keep::power ? "powers" : "phases",
                       format_share(pair.excess), study.format.name);
  }
  const double peak = pair.difference.peak();
  const double printing = printing_allowance(study, result, peak);
  return fmt::format("{}; {} rounding{} explains up to {}, and anything larger would have been caught.",
                     largest_difference(pair.difference), study.format.name,
                     printing > 0.1 * pair.worst_limit ? " and printing" : "",
                     of_peak(pair.worst_limit + printing, peak));
}

bool has_one_file(const Study& study) {
  return std::ranges::count(study.runs, Run::Origin::file, &Run::origin) == 1;
}

std::string set_aside_text(const Study& study) {
  const bool convolves = study.stated.operation == Operation::convolve;
  const std::string attempt =
      convolves ? "convolution of the input with this kernel" : "single transform of the input";
  if (has_one_file(study))
    return fmt::format("No {} gives this result, so it could not be checked.", attempt);
  return fmt::format("No {} gives {} result, so they were judged only against each other.", attempt,
                     study.runs.size() == 2 ? "either" : "any");
}

/// For a small difference that many steps, or one convolution, may have left.
std::string small_difference_advice(const Study& study) {
  if (!study.reference.values.empty())
    return "To settle it, compare a second " + std::string(study.format.name) +
           " result too, such as the CPU's, to show how much rounding the computation leaves.";
  if (study.operands.input.empty())
    return "If the results are one transform or convolution, settle it with --input, and --kernel if there "
           "is one. For any other computation, give its float64 result with --reference.";
  if (study.format == float64_format)
    return "To settle it, save the intermediate results of both programs, and compare the two folders.";
  return "To settle it, run both programs in float64: rounding then shrinks a billionfold, and a bug stays.";
}

/// What a doubt means, and the one step that settles it.
std::string doubt_text(const Study& study, Doubt doubt) {
  switch (doubt) {
    case Doubt::empty: return "Both arrays are empty, so there is nothing to compare.";
    case Doubt::non_finite_input:
      return "The input has NaN or Inf, or its exact result overflows, so nothing can be said of rounding. "
             "Compare results of a finite input.";
    case Doubt::non_finite_in_both:
      return "Both have NaN or Inf in the same places, which is never a pass, and the rest agrees. Find "
             "where they arise first.";
    case Doubt::overflow:
      return fmt::format(
          "The values overflow {}, as they would in any library, so no side is wrong. Scale the input down.",
          study.format.name);
    case Doubt::whole_numbers:
      return "The values were saved as whole numbers, whose own rounding can explain that. Save them as "
             "floats, or "
             "if the work was done in fixed point, state --precision q15 or q31.";
    case Doubt::cancellation:
      return "That is more than one transform's rounding, but cancellation or many steps leave as much in a "
             "correct program. " +
             small_difference_advice(study);
    case Doubt::tiny_noise:
      return "The two are far from equal, but both are so small that they may be nothing but the rounding of "
             "a result that should be zero. If they should be more than that, this is a bug. " +
             small_difference_advice(study);
    case Doubt::longer_computation:
      return "One side is within the limits of the assumed operation and the other just beyond them, as "
             "several steps "
             "would leave it. If the assumed operation is all that the programs did, state it with --op.";
    case Doubt::paired_members:
      return "A weak batch member is off by no more than its neighbour's rounding, which it carries if the "
             "two were "
             "transformed together. " +
             small_difference_advice(study);
    case Doubt::printed_input:
      return "The two agree, but the input was printed with too few digits to check them against. Save the "
             "input in binary.";
    case Doubt::logarithm:
      return "Only the lowest values differ much, as after a logarithm, which magnifies the rounding of "
             "values near "
             "zero. Compare the values from before the logarithm.";
    case Doubt::quotient:
      return "Only the largest values differ much, as after a division, which magnifies the rounding of a "
             "divisor "
             "near zero. Compare the values from before the division.";
    case Doubt::phase:
      return "The values look like phases, or were made from them, and a phase is arbitrary wherever the "
             "magnitude "
             "is near zero. Compare the complex values from before the phase was taken.";
    case Doubt::nothing_but_rounding:
      return "Both results are as small as the rounding of the input, so they may hold nothing else, like "
             "the imaginary part of a real "
             "signal. Compare the values from before they cancel.";
    case Doubt::input_fits_nothing:
      if (!study.shared_conventions.empty())
        return fmt::format("If the difference from the nearest reference is intended, add --accept {}.",
                           fmt::join(names_of(study.shared_conventions), ","));
      return study.stated.operation == Operation::convolve
                 ? "Give as --input and --kernel exactly what the programs convolved."
                 : "Give as --input exactly what went into the last transform, or add --kernel if this is a "
                   "convolution.";
    case Doubt::gradual_growth:
      return study.reference.values.empty() ? "The difference grew little by little, which shows no bug. To "
                                              "settle it, give the dumps of a float64 run with --reference."
                                            : "The error grew little by little, which shows no bug. Look for "
                                              "a step that one program does in a lower precision.";
    case Doubt::unclear_jump:
      return "The difference rose quickly here, but a correct program that amplifies its rounding does that "
             "too. To settle it, " +
             std::string(study.reference.values.empty() ? "give the dumps of a float64 run with --reference."
                                                        : "dump more often before this step.");
    case Doubt::threshold:
      return "Most of the difference lies in a small share of the values or of the frequencies, as when "
             "rounding puts one on either side of a threshold. If this step has no threshold, comparison or "
             "maximum, it is a bug. If it has one, dump the values that go into it.";
    case Doubt::coarse_reference:
      return fmt::format(
          "The reference is no more precise than the {} results, so it cannot tell which is right. {}",
          study.format.name,
          study.format == float64_format ? "Leave it out, and compare folders of dumps."
                                         : "Compute it in float64 from start to end.");
    case Doubt::non_finite_reference:
      return "The reference has NaN or Inf, so it cannot judge the results. Find where they arise in it "
             "first.";
    case Doubt::distant_reference:
      return "The reference is too far from every result to judge them by. Either the results share a bug, "
             "or it is of another computation, or "
             "the problem has amplified rounding beyond use: compare an earlier step.";
    case Doubt::shared_error:
      return "The results agree with each other far better than with the reference. Either they share a bug, "
             "or they share rounded "
             "constants or inputs: start the reference from the same values.";
    case Doubt::somewhat_further:
      return "One side is further from the reference than the other, but chance or a less careful library "
             "could do that. "
             "To settle it, compare folders of dumps, in which a bug is a jump.";
    case Doubt::none: break;
  }
  return {};
}

/// The figures behind a doubt, where it is about a difference that has a size.
std::string doubtful_difference(const Study& study, const StageResult& result) {
  const auto& assessment = result.pair.assessment;
  if (std::string errors = errors_text(study, result); !errors.empty() && study.accepted.empty())
    return errors;
  if (result.doubt == Doubt::input_fits_nothing) {
    if (has_one_file(study)) return {};
    return assessment && assessment->difference.unequal == 0 ? "They are equal."
                                                             : "They agree within rounding.";
  }
  const bool has_no_size = result.doubt == Doubt::overflow || result.doubt == Doubt::printed_input ||
                           !assessment || assessment->verdict != Verdict::mismatch ||
                           result.doubt == Doubt::non_finite_input;
  if (has_no_size) return {};
  if (!study.accepted.empty()) return "A difference is left when the accepted conventions are undone.";
  if (const Index count = assessment->difference.one_sided; count > 0)
    return fmt::format("In {}, only one side is finite.", counted(count, "element"));
  return largest_difference(assessment->difference) + ".";
}

std::string measured_failure(const Study& study, const StageResult& result) {
  const auto wrong = study.at_fault();
  const bool by_reference = study.has_reference() && !wrong.empty();
  const auto& assessment = by_reference ? result.sides[wrong.front()].assessment : result.pair.assessment;
  if (by_reference && !result.sides[wrong.front()].lapses.empty())
    return "One plan did not behave the same on every execution.";
  if (!study.accepted.empty()) return "More than rounding is left when the accepted conventions are undone.";
  if (!assessment) return "The shapes do not match.";
  if (assessment->difference.one_sided > 0) return "NaN and Inf are never rounding.";
  if (passes(assessment->verdict) && study.blame != Study::Blame::undefined_input)
    return "The difference is small beside the peak, but rounding does not turn a weak signal into exact "
           "zeros.";
  const Index members = (by_reference ? result.reference_limits : result.pair.limits).members.count();
  // Beside a side of zeros, the limits are next to nothing.
  const bool is_countable = assessment->excess < 1 / float64_format.unit_roundoff();
  return fmt::format(
      "{}, and {} what rounding explains{}.",
      largest_difference(assessment->difference, by_reference ? "error" : "difference"),
      is_countable ? format_number(roughly(assessment->excess), 2) + " times" : "far more than",
      members > 1 ? fmt::format(", in {} of {} batch members", assessment->failing_members, members) : "");
}

std::string blame_text(const Study& study) {
  if (study.blame == Study::Blame::undefined_input)
    return "Neither side is wrong, since no library defines the result for such an input.";
  if (study.blame == Study::Blame::either_may_be_intended)
    return "Each side is exactly a transform of the input, so only you can say which is intended.";
  if (study.drift.first_failing_round)
    return fmt::format("It first fails in round {}.", *study.drift.first_failing_round);
  return errors_text(study, *study.deciding());
}

}  // namespace

std::string headline(Verdict verdict) {
  switch (verdict) {
    case Verdict::identical: return "Identical.";
    case Verdict::rounding: return "Rounding only.";
    case Verdict::inconclusive: return "Inconclusive.";
    case Verdict::mismatch: break;
  }
  return "Mismatch.";
}

std::string headline(const Study& study) {
  if (study.verdict != Verdict::mismatch) return headline(study.verdict);
  std::vector<std::string> wrong;
  for (const std::size_t run : study.at_fault()) wrong.push_back(study.names[run]);
  const std::string lead =
      "Mismatch" + (study.stages.size() > 1 ? " at the " + name_of(*study.first_mismatch()) : "");
  const bool is_one = wrong.size() == 1;
  if (wrong.empty()) return lead + ".";
  if (wrong.size() == 2 && study.runs.size() == 2) return lead + ": both differ from the reference.";
  if (study.blame == Study::Blame::by_convention)
    return fmt::format("{}: {} {} another convention.", lead, listed(wrong), is_one ? "follows" : "follow");
  if (!study.has_reference() && study.blame == Study::Blame::by_measurement)
    return fmt::format("{}: {} {} from the others.", lead, listed(wrong), is_one ? "differs" : "differ");
  return fmt::format("{}: {} {} wrong.", lead, listed(wrong), is_one ? "is" : "are");
}

std::string explanation(const Study& study) {
  const StageResult* result = study.deciding();
  if (!study.obstacle.empty() || !study.faults.empty() || result == nullptr) return study.obstacle;
  const std::string set_aside =
      study.input_was_set_aside() || result->doubt == Doubt::input_fits_nothing ? set_aside_text(study) : "";
  if (study.verdict == Verdict::mismatch)
    return sentences({set_aside, measured_failure(study, *result), blame_text(study)});
  if (study.verdict == Verdict::inconclusive)
    return sentences({set_aside, doubtful_difference(study, *result), doubt_text(study, result->doubt)});
  if (!result->pair.assessment && study.accepted.empty()) return {};
  return sentences({agreement_text(study, *result),
                    study.has_reference() ? "" : "A fault that both share would show only with the input."});
}

}  // namespace fftscope
