#include <fmt/format.h>

#include "core/diagnosis/spectra.hpp"

/// One side's spectrum is zero beyond a box or a radius, and the other's is not.
namespace fftscope::causes {
namespace {

/// A way to measure how far out a frequency is, in cycles for each sample.
struct MaskShape {
  std::string name;
  std::function<double(Index)> distance;
};

std::vector<MaskShape> mask_shapes(const FrequencyGrid& grid) {
  const auto along = [grid](Index i, int axis) {
    return std::abs(grid.frequency(i, axis)) / static_cast<double>(grid.period(axis));
  };
  std::vector<MaskShape> shapes;
  // Zeros at the end of a half spectrum are also what a short copy leaves.
  for (const int axis : grid.axes()) {
    if (!grid.is_halved(axis))
      shapes.push_back({"along " + format_axes({axis}), [=](Index i) { return along(i, axis); }});
  }
  if (grid.axes().size() == 1) return shapes;
  const auto over_all_axes = [=](const auto& combine) {
    return [=](Index i) {
      double distance = 0;
      for (const int axis : grid.axes()) distance = combine(distance, along(i, axis), grid.period(axis));
      return distance;
    };
  };
  const auto longest = static_cast<double>(
      grid.period(std::ranges::max(grid.axes(), {}, [&](int axis) { return grid.period(axis); })));
  shapes.push_back({"along any axis",
                    over_all_axes([](double so_far, double part, Index) { return std::max(so_far, part); })});
  shapes.push_back({"in radius", over_all_axes([](double so_far, double part, Index) {
                      return std::hypot(so_far, part);
                    })});
  shapes.push_back({"in radius, counted in bins of the longest axis",
                    over_all_axes([=](double so_far, double part, Index period) {
                      return std::hypot(so_far, part * period / longest);
                    })});
  return shapes;
}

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
