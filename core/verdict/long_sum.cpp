#include <fmt/format.h>

#include <bit>

#include "core/array/random.hpp"
#include "core/array/rearrange.hpp"
#include "core/verdict/magnified_rounding.hpp"

namespace fftscope {
namespace {

constexpr double nearly_all = 0.9;

/// The largest power of two that some values are all multiples of. After a mean has been subtracted, it is
/// the last bit that the values had before.
double last_bit_of(const Array& values) {
  constexpr int fraction_bits = std::numeric_limits<double>::digits;
  const Array parts = as_components(values);
  double last_bit = HUGE_VAL;
  for (Index n = 0; n < 256; ++n) {
    int exponent = 0;
    const double part = parts[static_cast<Index>(random_bits(4, n) % parts.size())].real();
    if (!std::isnormal(part)) continue;
    const auto bits =
        static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(part), &exponent), fraction_bits));
    last_bit = std::min(last_bit, std::ldexp(1.0, exponent - fraction_bits + std::countr_zero(bits)));
  }
  return std::isfinite(last_bit) && !values.metadata().stored_as_integers() ? last_bit : 0;
}

/// The least-squares fit of B - A = gain · A + offset, in units of A's peak.
struct LinearFit {
  Complex gain;
  Complex offset;
  /// The share of the squared difference that it explains.
  double explained = 0;
};

LinearFit fitted_line(const Array& a, const Array& b, double peak) {
  const auto count = static_cast<double>(a.size());
  const Complex mean = sum_of(a) / peak / count;
  Complex mean_error;
  Complex covariance;
  double variance = 0;
  double squares = 0;
  for (Index i = 0; i < a.size(); ++i) {
    const Complex value = a[i] / peak - mean;
    const Complex error = (b[i] - a[i]) / peak;
    mean_error += error / count;
    covariance += std::conj(value) * error;
    variance += std::norm(value);
    squares += std::norm(error);
  }
  const Complex gain = variance > 0 ? covariance / variance : 0;
  return {gain, mean_error - gain * mean,
          (std::norm(gain) * variance + std::norm(mean_error) * count) / squares};
}

/// Whether two spectra differ in their zero bins alone, by no more than the mean of their input can err.
bool differ_in_their_sums(const Array& a, const Array& b, const Difference& difference,
                          const NumberFormat& format, const Axes& axes) {
  // A mean that was subtracted before the transform may have been larger than what is left.
  constexpr double lost_mean = 16;
  if (!a.is_complex()) return false;
  return std::ranges::any_of(
      axes.empty() ? plausible_axes(a.shape()) : std::vector<Axes>{axes}, [&](const Axes& summed) {
        const Members members(a.shape(), summed);
        const double norm = difference.a.l2 / std::sqrt(members.count());
        if (difference.error.peak > lost_mean * long_sum_error(members.size(), format) * norm) return false;
        double share = 0;
        for (Index member = 0; member < members.count(); ++member) {
          const Index zero_bin = members.ungrouped_index(member * members.size());
          share += std::norm((a[zero_bin] - b[zero_bin]) / difference.error.l2);
        }
        return share > nearly_all;
      });
}

}  // namespace

std::string long_sum_explanation(const Array& a, const Array& b, const Difference& difference,
                                 const NumberFormat& format, const Axes& axes) {
  constexpr double largest_offset = 0.1;
  constexpr std::string_view reason =
      "and a long sum can err by as much when it is added in another order. If the programs divide by a sum "
      "or subtract a mean, compare the values from before that.";
  if (differ_in_their_sums(a, b, difference, format, axes))
    return fmt::format("They differ only a little, in the zero bin, {}", reason);

  const double peak = difference.a.peak;
  const double of_gain = long_sum_error(a.size(), format);
  const double of_lost_mean = std::sqrt(a.size()) * std::min(last_bit_of(a), last_bit_of(b)) / peak;
  const double of_offset = std::max(of_gain, std::min(of_lost_mean, largest_offset));
  // The fit takes a pass over both arrays, and is futile if no such gain and offset can reach the difference.
  if (nearly_all * difference.error.l2 > of_gain * difference.a.l2 + of_offset * peak * std::sqrt(a.size()))
    return {};
  const LinearFit fit = fitted_line(a, b, peak);
  if (!(fit.explained > nearly_all && modulus(fit.gain) <= of_gain && modulus(fit.offset) <= of_offset))
    return {};
  return fmt::format("They differ by a {}, {}",
                     modulus(fit.gain) > modulus(fit.offset)
                         ? "factor within " + format_number(modulus(fit.gain), 1) + " of 1"
                         : "constant of " + format_number(modulus(fit.offset) * peak, 2),
                     reason);
}

}  // namespace fftscope
