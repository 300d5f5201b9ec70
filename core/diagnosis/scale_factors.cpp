#include "core/diagnosis/scale_factors.hpp"

#include <fmt/format.h>

#include <numbers>

#include "core/array/spectrum.hpp"

namespace fftscope {
namespace {

struct NotableFactor {
  double value;
  std::string explanation;
};

/// The lengths that the transform may have had, the likeliest first.
std::vector<Shape> possible_lengths(const Evidence& evidence) {
  std::vector<Shape> sizes;
  if (evidence.problem) sizes.push_back(evidence.problem->sizes);
  for (const Axes& axes : evidence.possible_axes()) sizes.push_back(lengths_along(evidence.shape(), axes));
  // A dump does not say whether it is a half spectrum, nor which axis is halved.
  for (std::size_t i = 0, whole = evidence.problem ? 0 : sizes.size(); i < whole; ++i) {
    for (std::size_t halved = sizes[i].size(); halved-- > 0;) {
      const Index bins = sizes[i][halved];
      for (const Index length : {2 * bins - 2, 2 * bins - 1})
        sizes.emplace_back(Shape(sizes[i]))[halved] = std::max<Index>(1, length);
    }
  }
  return sizes;
}

std::vector<NotableFactor> notable_factors(const Evidence& evidence) {
  const std::vector<Shape> sizes = possible_lengths(evidence);
  std::vector<NotableFactor> factors{
      {-1, "a change of sign"},
      {2, "the factor of a one-sided spectrum, and of vDSP's real transform"},
      {0.5, "one half: the other side may be a one-sided spectrum, or vDSP's real transform"},
      {full_turn, "2π: only one side counts its wavenumbers in radians"},
      {1 / full_turn, "1/2π: only one side counts its wavenumbers in radians"},
      {full_turn * full_turn, "4π²: only one side counts its wavenumbers in radians, and both square them"},
      {1 / (full_turn * full_turn),
       "1/4π²: only one side counts its wavenumbers in radians, and both square them"}};
  for (const Shape& lengths : sizes) {
    const auto n = static_cast<double>(element_count(lengths));
    const std::string of = &lengths == sizes.data() ? "" : " for a transform of " + format_shape(lengths);
    factors.insert(factors.end(), {{n, "N" + of + ": one side divides by N once less than the other"},
                                   {1 / n, "1/N" + of + ": one side divides by N once more than the other"},
                                   {std::sqrt(n), "√N" + of + ": only one side has the ortho scaling"},
                                   {1 / std::sqrt(n), "1/√N" + of + ": only one side has the ortho scaling"},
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
  const bool is_printed = evidence.expected.metadata().printed || evidence.actual.metadata().printed;
  const double tolerance = (is_printed ? 1e-3 : 1e-5) + evidence.leeway + evidence.tolerance;
  for (const NotableFactor& factor : notable_factors(evidence)) {
    if (factor.value != 1 && modulus(scale / factor.value - 1.0) < tolerance) return factor;
  }
  return std::nullopt;
}

}  // namespace

bool is_notable_scale(const Evidence& evidence, Complex scale) {
  return notable(evidence, scale).has_value();
}

double nearest_conventional_scale(const Evidence& evidence, Complex scale) {
  const double wanted = std::log(modulus(scale));
  double nearest = 1;
  const auto consider = [&](double size) {
    for (const double factor : {size, 2 * size, size / 2}) {
      if (std::abs(std::log(factor) - wanted) < std::abs(std::log(nearest) - wanted)) nearest = factor;
    }
  };
  for (const double size : {1.0, std::numbers::sqrt2}) consider(size);
  for (const Shape& lengths : possible_lengths(evidence)) {
    const auto points = static_cast<double>(element_count(lengths));
    // The period of a DCT or DST is twice its length.
    std::vector<double> bases{points, std::ldexp(points, static_cast<int>(lengths.size()))};
    bases.insert(bases.end(), lengths.begin(), lengths.end());
    for (const double base : bases) {
      for (const double power : {base, std::sqrt(base), base * std::sqrt(base), base * base}) {
        consider(power);
        consider(1 / power);
      }
    }
  }
  return std::copysign(nearest, scale.real());
}

std::string describe_scale(const Evidence& evidence, Complex scale) {
  if (const auto factor = notable(evidence, scale)) {
    const bool whole = factor->value == std::floor(factor->value) && factor->value < 1e12;
    return fmt::format("× {}, which is {}.",
                       whole ? fmt::format("{:.0f}", factor->value) : format_number(factor->value, 6),
                       factor->explanation);
  }
  if (const Complex excess = scale - 1.0; modulus(excess) < 1e-4) {
    const bool is_less = excess.real() < 0;
    return excess.imag() == 0
               ? fmt::format("× (1 {} {}).", is_less ? '-' : '+', format_number(std::abs(excess.real())))
               : fmt::format("× (1 + ({})).", format_complex(excess));
  }
  return scale.imag() == 0 ? fmt::format("× {}.", format_number(scale.real(), 6))
                           : fmt::format("× ({}).", format_complex(scale, 6));
}

std::string factor_text(Complex factor) {
  return std::abs(factor.imag()) < 1e-5 * modulus(factor) ? format_number(factor.real(), 4)
                                                          : format_complex(factor, 4);
}

}  // namespace fftscope
