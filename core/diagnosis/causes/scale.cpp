#include <fmt/format.h>

#include <numbers>

#include "core/array/spectrum.hpp"
#include "core/diagnosis/trial.hpp"

namespace fftscope {
namespace {

struct NotableFactor {
  double value;
  std::string meaning;
};

std::vector<NotableFactor> notable_factors(const Evidence& evidence) {
  std::vector<Shape> sizes;
  if (evidence.problem) sizes.push_back(evidence.problem->sizes);
  for (const Axes& axes : evidence.likely_axes()) sizes.push_back(lengths_along(evidence.shape(), axes));
  // A dump does not say whether it is a half spectrum.
  for (std::size_t i = 0, whole = sizes.size();
       i < whole && evidence.expected.is_complex() && !evidence.problem; ++i) {
    for (const Index odd : {0, 1}) sizes.emplace_back(Shape(sizes[i])).back() = 2 * sizes[i].back() - 2 + odd;
  }
  std::vector<NotableFactor> factors{{-1, "a change of sign"}};
  for (const Shape& lengths : sizes) {
    const auto n = static_cast<double>(element_count(lengths));
    const std::string of = &lengths == sizes.data() ? "" : " for a transform of " + format_shape(lengths);
    factors.insert(factors.end(), {{n, "N" + of + ": cuFFT and FFTW do not scale their inverse"},
                                   {1 / n, "1/N" + of + ": one side divides by N once more than the other"},
                                   {std::sqrt(n), "√N" + of + ": one side uses the unitary convention"},
                                   {1 / std::sqrt(n), "1/√N" + of + ": one side uses the unitary convention"},
                                   {n * n, "N²" + of + ": one side multiplies by N where it should divide"}});
    for (const Index length : lengths) {
      factors.push_back(
          {static_cast<double>(length),
           "the length of one axis" + of + ": a transform's N is the product of all its lengths"});
      factors.push_back({1.0 / length, "one over the length of one axis" + of +
                                           ": a transform's N is the product of all its lengths"});
    }
  }
  return factors;
}

std::optional<NotableFactor> notable(const Evidence& evidence, Complex scale) {
  const double tolerance =
      evidence.expected.meaning().printed || evidence.actual.meaning().printed ? 1e-3 : 1e-5;
  for (const NotableFactor& factor : notable_factors(evidence)) {
    if (factor.value != 1 && modulus(scale / factor.value - 1.0) < tolerance) return factor;
  }
  return std::nullopt;
}

}  // namespace

bool is_notable_scale(const Evidence& evidence, Complex scale) {
  return notable(evidence, scale).has_value();
}

std::string describe_scale(const Evidence& evidence, Complex scale) {
  if (const auto factor = notable(evidence, scale)) {
    const bool whole = factor->value == std::floor(factor->value) && factor->value < 1e12;
    return fmt::format("× {}, which is {}.",
                       whole ? fmt::format("{:.0f}", factor->value) : format_number(factor->value, 6),
                       factor->meaning);
  }
  if (modulus(scale - 1.0) < 1e-4) return fmt::format("× (1 + {}).", format_complex(scale - 1.0));
  return scale.imag() == 0 ? fmt::format("× {}.", format_number(scale.real(), 6))
                           : fmt::format("× ({}).", format_complex(scale, 6));
}

namespace causes {

Hypotheses scale(const Evidence& evidence) {
  if (!evidence.same_shape()) return {};
  Hypotheses fitted = Trial(evidence).with_fitted_scales({});
  for (Hypothesis& hypothesis : fitted)
    hypothesis.detail = "{B} is {A} " + describe_scale(evidence, hypothesis.scale);
  return fitted;
}

}  // namespace causes
}  // namespace fftscope
