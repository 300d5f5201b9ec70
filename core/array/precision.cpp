#include "core/array/precision.hpp"

#include <atomic>

#include "core/array/rearrange.hpp"

namespace fftscope {
namespace {

bool fits_float32(const Array& array) {
  const auto& printed = array.meaning().printed;
  return all_parts(array, [&](double value) {
    const double error = std::abs(value - float32_format.rounded(value));
    return std::abs(value) <= std::numeric_limits<float>::max() &&
           (error == 0 || (printed && error <= 1.0001 * printed->half_unit(value)));
  });
}

/// Whole numbers and short fractions such as 0.375, which either precision holds exactly.
bool too_plain_to_tell(const Array& array) {
  constexpr FloatFormat short_fraction{"", 16, -126};
  return all_parts(array, [&](double value) {
    return value == short_fraction.rounded(value) || (value == std::floor(value) && std::abs(value) < 0x1p24);
  });
}

}  // namespace

double FloatFormat::rounded(double value) const {
  if (value == 0 || !std::isfinite(value)) return value;
  const int last_bit = std::max(std::ilogb(value), least_exponent) - bits + 1;
  return std::ldexp(std::nearbyint(std::ldexp(value, -last_bit)), last_bit);
}

bool all_parts(const Array& array, const std::function<bool(double)>& test) {
  const Array parts = as_components(array);
  std::atomic<bool> holds = true;
  parallel_for(parts.size(), default_grain, [&](Index begin, Index end) {
    for (Index i = begin; i < end && holds.load(std::memory_order_relaxed); ++i) {
      if (const double value = parts[i].real(); std::isfinite(value) && !test(value)) holds = false;
    }
  });
  return holds;
}

FloatFormat evident_format(const Array& array) {
  const Meaning& meaning = array.meaning();
  if (meaning.stored_as_integers()) return float64_format;
  if (meaning.stored_as.find(float16_format.name) != std::string::npos) return float16_format;
  if (array.type().precision == Precision::f32) return float32_format;
  return fits_float32(array) && !too_plain_to_tell(array) ? float32_format : float64_format;
}

Precision default_precision(const Array& input) {
  if (input.meaning().stored_as_integers()) return Precision::f32;
  if (input.meaning().stored_as == "text") return fits_float32(input) ? Precision::f32 : Precision::f64;
  return input.type().precision;
}

}  // namespace fftscope
