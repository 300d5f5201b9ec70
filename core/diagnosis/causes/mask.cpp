#include <fmt/format.h>

#include "core/diagnosis/spectra.hpp"

/// One side's spectrum is zero beyond a box or a radius, and the other's is not.
namespace fftscope::causes {
namespace {

/// The hypothesis that `cut` is `whole` with a mask.
std::optional<Hypothesis> masked(const Evidence& evidence, const Spectra& spectra, bool is_actual_cut) {
  constexpr double lost = 1e-2;
  const Array& cut = is_actual_cut ? spectra.actual : spectra.expected;
  const Array& whole = is_actual_cut ? spectra.expected : spectra.actual;
  const Difference difference = measure_differences(whole, cut, {whole.shape(), {}}).total;
  if (!(modulus(cut[difference.worst]) < lost * modulus(whole[difference.worst]))) return std::nullopt;

  // Noise that fills the bins beyond the mask must be small beside what is missing there.
  const double noticeable = lost * difference.error.peak;
  for (const MaskShape& shape : mask_shapes(spectra.grid)) {
    double last_kept = 0;
    double first_lost = HUGE_VAL;
    for (Index i = 0; i < cut.size() && last_kept < first_lost; ++i) {
      if (modulus(cut[i]) > lost * noticeable && modulus(cut[i] - whole[i]) < 0.5 * modulus(cut[i]))
        last_kept = std::max(last_kept, shape.distance(i));
      if (modulus(whole[i]) > noticeable && modulus(cut[i]) < lost * modulus(whole[i]))
        first_lost = std::min(first_lost, shape.distance(i));
    }
    if (last_kept == 0 || last_kept >= first_lost) continue;
    return spectra.remade(
        evidence,
        fmt::format("{} is zero beyond {} cycles a sample {}, and {} is not.",
                    spectra.were_transformed ? (is_actual_cut ? "The spectrum of {B}" : "The spectrum of {A}")
                                             : (is_actual_cut ? "{B}" : "{A}"),
                    format_number(last_kept), shape.name, is_actual_cut ? "{A}" : "{B}"),
        [&](Index i) {
          const bool is_inside = shape.distance(i) <= last_kept;
          if (is_inside) return spectra.expected[i];
          return is_actual_cut ? Complex() : spectra.actual[i] + spectra.expected[i];
        });
  }
  return std::nullopt;
}

void add_masks(const Evidence& evidence, const Spectra& spectra, Hypotheses& found) {
  for (const bool is_actual_cut : {true, false}) {
    if (!is_actual_cut && !evidence.has_reference()) break;
    if (auto hypothesis = masked(evidence, spectra, is_actual_cut)) found.push_back(std::move(*hypothesis));
  }
}

}  // namespace

Hypotheses masked_spectrum(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape()) return found;
  const Index worst = evidence.worst;
  const auto [smaller, larger] =
      std::minmax({modulus(evidence.expected[worst]), modulus(evidence.actual[worst])});
  if (!(smaller < 1e-2 * larger)) return found;
  for (const Spectra& spectra : as_spectra(evidence)) add_masks(evidence, spectra, found);
  return found;
}

Hypotheses masked_in_kspace(const Evidence& evidence) {
  Hypotheses found;
  if (const auto spectra = transformed_sides(evidence)) add_masks(evidence, *spectra, found);
  return found;
}

}  // namespace fftscope::causes
