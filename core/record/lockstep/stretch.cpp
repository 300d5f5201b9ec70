#include "core/record/lockstep/stretch.hpp"

#include "core/compare/run_comparison.hpp"

namespace fftscope {
namespace {

/// Whether the cause says more than any that is found from the outputs which both programs started from.
bool is_specific(const Cause& cause) {
  return std::ranges::count(
             std::array{CauseKind::scale, CauseKind::zero_frequency, CauseKind::nyquist,
                        CauseKind::frequency_grid, CauseKind::non_finite, CauseKind::reduced_precision},
             cause.kind) > 0;
}

/// The usual advice is about the transform, and here the fault lies in the code between two.
void advise_on_own_code(Cause& cause) {
  static const std::array<std::pair<CauseKind, const char*>, 7> advice{
      {{CauseKind::unknown,
        "Compare what the two programs do between those lines. If that is the same, look for a large phase "
        "or time, or a small difference of large numbers, and compute it in float64."},
       {CauseKind::scale,
        "Compare the constants of this step: a 2π in the wavenumbers, the length of the box, the time step, "
        "and 1/N, which cuFFT and FFTW leave to you."},
       {CauseKind::correlation,
        "Check the sign of the exponent or of i in this step, and whether an adjoint takes the conjugate of "
        "its kernel's spectrum."},
       {CauseKind::conjugate,
        "Check the sign of i in this step, and which factor of each product is conjugated."},
       {CauseKind::partly_written,
        "Check the kernel's launch: round the number of blocks up, and give a half spectrum n/2+1 columns."},
       {CauseKind::not_written,
        "Check that the kernel of this step is launched, on the plan's stream, and that its launch returns "
        "no error."},
       {CauseKind::filter,
        "Compare the constants in the two formulas, such as the time step, a viscosity or a width."}}};
  const auto known = std::ranges::find(advice, cause.kind, [](const auto& entry) { return entry.first; });
  if (known != advice.end()) cause.advice = known->second;
  cause.could_be_accepted = false;
}

/// Whether neighbouring values are hardly correlated, as in white noise.
bool is_white(Index count, const std::function<Complex(Index)>& values) {
  Complex product = 0;
  double squares = 0;
  for (Index i = 0; i + 1 < count; ++i) {
    product += values(i) * std::conj(values(i + 1));
    squares += std::norm(values(i));
  }
  return modulus(product) < 0.75 * squares;
}

/// The rounding of a program's constants is the same in its twin, which therefore cannot measure it.
std::string formula_explanation(const Stretch& stretch, const Array& a, const Array& b) {
  constexpr double largest_phase_error = 0.05;
  double of_moduli = 0;
  Complex overlap = 0;
  for (Index i = 0; i < a.size(); ++i) {
    of_moduli += std::pow(modulus(a[i]) - modulus(b[i]), 2);
    overlap += b[i] * std::conj(a[i]);
  }
  const auto phase_error = [&](Index i) {
    return a[i] == 0.0 ? 0.0 : (b[i] * std::conj(a[i] * overlap)).imag() / modulus(a[i] * overlap);
  };
  if (a.is_complex() && stretch.pairing.distance < largest_phase_error &&
      std::sqrt(of_moduli) <= stretch.limit * magnitude_of(a).l2 && is_white(a.size(), phase_error))
    return "Only the phases differ, and by noise, as they do when a large phase is rounded. Compute it in "
           "float64 in both programs, and reduce it to one turn before narrowing it.";
  if (stretch.previous_call == 0 && stretch.pairing.distance < 0.5 &&
      !is_white(a.size(), [&](Index i) { return a[i]; }) &&
      is_white(a.size(), [&](Index i) { return b[i] - a[i]; }))
    return "They differ by noise, as they do when a formula takes a small difference of large numbers. "
           "Compute this input in float64 in both programs.";
  return {};
}

void add_shared_start(const Stretch& stretch, const std::array<Array, 2>& inputs, StretchFindings& findings) {
  SharedStart shared{inputs, {}, stretch.format, stretch.limit};
  const Index member = inputs[0].size() / stretch.call->signature().batch;
  std::ranges::copy_if(stretch.starts, std::back_inserter(shared.starts), [&](const Array& start) {
    return start.is_complex() == inputs[1].is_complex() &&
           (start.size() == inputs[0].size() || start.size() == member);
  });
  const SharedStartFindings found = examine(shared);
  findings.multipliers = found.multipliers;
  std::vector<Cause>& causes = findings.causes;
  const bool is_unknown = causes.empty() || causes.front().kind == CauseKind::unknown;
  if (found.cause && (is_unknown || causes.size() > 1 || !is_specific(causes.front()))) {
    causes = {*found.cause};
  } else if (found.filter && is_unknown && findings.verdict == Verdict::mismatch) {
    causes = {*found.filter};
  }
  if (causes.empty()) return;
  findings.verdict = Verdict::mismatch;
  causes.front().detail = sentences({causes.front().detail, found.remark});
}

}  // namespace

std::array<Array, 2> Stretch::inputs() const {
  const record::Signature& signature = call->signature();
  std::array<Array, 2> both = comparable_inputs(*call, pairing.partners);
  const bool is_spectrum = signature.is_inverse && is_complex(signature.kind, record::input_side);
  const ArrayMetadata metadata{
      .domain = is_spectrum ? Domain::frequency : Domain::unknown,
      .transformed = last_axes(both[1].rank(), signature.rank),
      .full_length = signature.kind == record::Kind::c2r ? signature.lengths.at(signature.rank - 1) : 0};
  for (Array& input : both) input = input.with_metadata(metadata);
  return both;
}

StretchFindings judge_stretch(EnginePool& pool, const Stretch& stretch, Diagnosing diagnosing,
                              const std::stop_token& stop) {
  const std::array<Array, 2> inputs = stretch.inputs();
  ArrayRequest request{.experiment = {.operation = Operation::unknown},
                       .sides = {file_run("A", inputs[0]), file_run("B", inputs[1])},
                       .obstacle = stretch.obstacle};
  request.experiment.set_format(stretch.format);
  // Limits count in the bounds of one transform, which a first comparison tells.
  const double excess = run_comparison(pool, request, stop).deciding()->deciding_side().findings.excess;
  const double distance = stretch.pairing.distance;
  const double unit = std::isnormal(excess / distance) ? excess / distance : 1 / stretch.limit;
  request.limits = {unit * stretch.limit, unit * stretch.fail_above, LimitSource::measurement, true};
  Comparison comparison = run_comparison(pool, request, stop);
  const StretchFindings undiagnosed{
      comparison.verdict(), request.limits, {}, comparison.deciding()->deciding_side().innocent_explanation};
  const std::string of_formula = formula_explanation(stretch, inputs[0], inputs[1]);
  if (diagnosing == Diagnosing::no)
    return of_formula.empty() ? undiagnosed
                              : StretchFindings{Verdict::inconclusive, request.limits, {}, of_formula};
  diagnose_comparison(comparison, stop);
  StretchFindings findings{comparison.verdict(), request.limits, comparison.causes,
                           comparison.deciding()->deciding_side().innocent_explanation};

  if (findings.verdict == Verdict::mismatch && findings.causes.empty())
    findings.causes = {cause_of(CauseKind::unknown, "A weak member of the batch differs on its own scale.")};
  if (stretch.is_far_beyond_limit() && stretch.obstacle.empty()) add_shared_start(stretch, inputs, findings);
  if (!of_formula.empty() &&
      (findings.causes.size() != 1 || findings.causes.front().kind == CauseKind::unknown))
    return {Verdict::inconclusive, request.limits, {}, of_formula, findings.multipliers};
  // That is just what a value on either side of a threshold leaves.
  if (findings.causes.size() == 1 && findings.causes.front().kind == CauseKind::isolated &&
      !undiagnosed.innocent_explanation.empty())
    return {Verdict::inconclusive,
            request.limits,
            {},
            sentences({findings.causes.front().detail, undiagnosed.innocent_explanation})};
  std::ranges::for_each(findings.causes, advise_on_own_code);
  return findings;
}

bool is_rearrangement(const Cause& cause) {
  return std::ranges::count(std::array{CauseKind::shift, CauseKind::phase_ramp, CauseKind::transposed,
                                       CauseKind::permutation, CauseKind::conjugate, CauseKind::reversed,
                                       CauseKind::real_imag_swapped},
                            cause.kind) > 0;
}

}  // namespace fftscope
