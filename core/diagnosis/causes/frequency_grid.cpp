#include <fmt/format.h>

#include "core/array/spectrum.hpp"
#include "core/diagnosis/spectra.hpp"

/// Both sides multiply a spectrum by one formula, but of other wavenumbers.
namespace fftscope::causes {
namespace {

/// A bin's signed frequency along each transformed axis.
using Wavenumbers = Shape;

/// What a spectral program commonly multiplies by, up to a constant.
struct Formula {
  std::string name;
  std::function<Complex(const Wavenumbers&)> of;
};

/// What a wrong program takes the wavenumbers to be.
struct Mistake {
  std::string description;
  std::function<void(Wavenumbers&)> apply;
};

std::vector<Formula> usual_formulas(const Axes& axes, const Shape& periods) {
  std::vector<Formula> formulas;
  for (std::size_t n = 0; n < axes.size(); ++n) {
    const std::string along = " along " + format_axes({axes[n]});
    formulas.push_back({"a derivative" + along, [n](const Wavenumbers& k) { return Complex(0, k[n]); }});
    if (axes.size() > 1)
      formulas.push_back(
          {"a second derivative" + along, [n](const Wavenumbers& k) { return Complex(k[n] * k[n]); }});
  }
  // The samples are equally far apart along every axis, or else the sides of the box are equally long.
  for (const Shape& lengths : {periods, Shape(periods.size(), 1)}) {
    const auto square = [lengths](const Wavenumbers& k) {
      double sum = 0;
      for (std::size_t n = 0; n < k.size(); ++n) sum += std::pow(static_cast<double>(k[n]) / lengths[n], 2);
      return Complex(sum);
    };
    formulas.push_back({"a Laplacian", square});
    formulas.push_back({"an inverse Laplacian",
                        [square](const Wavenumbers& k) { return square(k) == 0.0 ? 0 : 1.0 / square(k); }});
  }
  return formulas;
}

std::vector<Mistake> usual_mistakes(const Axes& axes, const Shape& periods) {
  std::vector<Mistake> mistakes;
  for (const Axes& affected : plausible_axes(periods)) {
    Axes named;
    for (const int n : affected) named.push_back(axes[n]);
    mistakes.push_back({"are never negative along " + format_axes(named), [=](Wavenumbers& k) {
                          for (const int n : affected) k[n] = wrapped(k[n], periods[n]);
                        }});
    mistakes.push_back({"are in fftshift order along " + format_axes(named), [=](Wavenumbers& k) {
                          for (const int n : affected) k[n] = wrapped(k[n], periods[n]) - periods[n] / 2;
                        }});
  }
  for (std::size_t first = 0; first < axes.size(); ++first) {
    for (std::size_t second = first + 1; second < axes.size(); ++second)
      mistakes.push_back({"of " + format_axes({axes[first], axes[second]}) + " are exchanged",
                          [=](Wavenumbers& k) { std::swap(k[first], k[second]); }});
  }
  return mistakes;
}

/// How a program makes a real result of a product that is not Hermitian.
enum class RealResult { none, real_part, half_spectrum };

class GridSearch {
 public:
  GridSearch(const Evidence& evidence, const Spectra& spectra)
      : evidence_(evidence), spectra_(spectra), witnesses_(landmarks_of(spectra.expected, 64)) {
    for (const int axis : spectra.grid.axes()) periods_.push_back(spectra.grid.period(axis));
  }

  void add_to(Hypotheses& found) const {
    const bool is_real = spectra_.were_transformed && !evidence_.actual.is_complex();
    const auto ways = is_real ? std::vector{RealResult::real_part, RealResult::half_spectrum}
                              : std::vector{RealResult::none};
    for (const Mistake& mistake : usual_mistakes(spectra_.grid.axes(), periods_)) {
      for (const Formula& formula : usual_formulas(spectra_.grid.axes(), periods_)) {
        for (const RealResult way : ways) {
          const auto bin = [&](Index i) { return predicted(i, formula, mistake, way); };
          if (!fits(bin)) continue;
          found.push_back(spectra_.remade(
              evidence_,
              fmt::format("Both are {}, but {{B}}'s wavenumbers {}.", formula.name, mistake.description),
              [&](Index i) {
                // A large gain would magnify the expected side's rounding beyond the bounds.
                const Recovered value = bin(i);
                return value && modulus(*value) <= 4 * modulus(spectra_.expected[i]) ? *value
                                                                                     : spectra_.actual[i];
              }));
          return;
        }
      }
    }
  }

 private:
  /// Nothing where the right formula has destroyed the bin, or where programs disagree on its sign.
  [[nodiscard]] Recovered predicted(Index i, const Formula& formula, const Mistake& mistake,
                                    RealResult way) const {
    Wavenumbers k;
    for (const int axis : spectra_.grid.axes()) {
      if (spectra_.grid.is_nyquist(i, axis)) return std::nullopt;
      k.push_back(spectra_.grid.frequency(i, axis));
    }
    const Complex right = formula.of(k);
    if (right == 0.0) return std::nullopt;
    const auto wrong = [&](Index sign) {
      Wavenumbers taken = k;
      for (Index& each : taken) each *= sign;
      mistake.apply(taken);
      return sign > 0 ? formula.of(taken) : std::conj(formula.of(taken));
    };
    const bool is_averaged =
        way == RealResult::real_part || (way == RealResult::half_spectrum && k.back() == 0);
    const Complex used = is_averaged ? (wrong(1) + wrong(-1)) / 2.0
                                     : wrong(way == RealResult::half_spectrum && k.back() < 0 ? -1 : 1);
    return spectra_.expected[i] * used / right;
  }

  /// Whether the largest bins are as predicted, and several of them differ between the sides.
  [[nodiscard]] bool fits(const std::function<Recovered(Index)>& bin) const {
    constexpr double alike = 1e-2;
    Index significant = 0;
    for (const Index i : witnesses_) {
      const Complex expected = spectra_.expected[i];
      const Recovered value = bin(i);
      if (modulus(expected) < 1e-3 * modulus(spectra_.expected[witnesses_.front()]) || !value) continue;
      if (!(modulus(*value - spectra_.actual[i]) <= alike * (modulus(*value) + modulus(expected))))
        return false;
      significant += modulus(*value - expected) > 10 * alike * modulus(expected) ? 1 : 0;
    }
    return significant >= 2;
  }

  const Evidence& evidence_;
  const Spectra& spectra_;
  std::vector<Index> witnesses_;
  Shape periods_;
};

/// Under any formula, wavenumbers that are never negative leave the other half of the spectrum right.
void add_negative_halves(const Evidence& evidence, const Spectra& spectra, Hypotheses& found) {
  const std::vector<Index> witnesses = landmarks_of(spectra.expected, 256);
  const Axes& axes = spectra.grid.axes();
  for (const Axes& affected : plausible_axes(lengths_along(evidence.shape(), axes))) {
    Axes named;
    for (const int n : affected) named.push_back(axes[n]);
    const auto is_negative = [&](Index i) {
      return std::ranges::any_of(named, [&](int axis) { return spectra.grid.frequency(i, axis) < 0; });
    };
    double right = 0;
    double wrong = 0;
    double error = 0;
    for (const Index i : witnesses) {
      const double difference = modulus(spectra.actual[i] - spectra.expected[i]);
      (is_negative(i) ? wrong : error) += difference;
      right += is_negative(i) || spectra.grid.is_zero(i) ? 0 : modulus(spectra.expected[i]);
    }
    if (!(error < 1e-3 * std::min(wrong, right))) continue;
    Hypothesis hypothesis = spectra.remade(
        evidence,
        fmt::format(
            "The spectrum of {{B}} differs from that of {{A}} only at the negative frequencies of {}.",
            format_axes(named)),
        [&](Index i) { return is_negative(i) ? spectra.actual[i] : spectra.expected[i]; });
    // The fewer axes, the more specific.
    found.insert(named.size() == 1 ? found.begin() : found.end(), std::move(hypothesis));
  }
}

}  // namespace

Hypotheses other_wavenumbers(const Evidence& evidence) {
  Hypotheses found;
  for (const Spectra& spectra : all_spectra(evidence)) {
    // With so few wavenumbers along an axis, nearly every bin would be excused as zero or Nyquist.
    if (std::ranges::any_of(spectra.grid.axes(), [&](int axis) { return spectra.grid.period(axis) < 8; }))
      continue;
    GridSearch(evidence, spectra).add_to(found);
    if (found.empty() && spectra.were_transformed && evidence.actual.is_complex())
      add_negative_halves(evidence, spectra, found);
  }
  return found;
}

}  // namespace fftscope::causes
