#include "core/array/number_format.hpp"

#include <algorithm>

namespace fftscope {
namespace {

constexpr auto format_names = name_list("f32", "f64", "f16", "bf16", "q15", "q31");
constexpr std::array named_formats{float32_format,  float64_format, float16_format,
                                   bfloat16_format, q15_format,     q31_format};

}  // namespace

double NumberFormat::half_step(double value) const {
  if (kind == Kind::printed) return digits.half_unit(value);
  return std::max(unit_roundoff() * std::abs(value), smallest_value() / 2);
}

double NumberFormat::rounded(double value) const {
  if (value == 0 || !std::isfinite(value)) return value;
  const int last_bit = std::max(std::ilogb(value), least_exponent) - bits + 1;
  return std::ldexp(std::nearbyint(std::ldexp(value, -last_bit)), last_bit);
}

NumberFormat format_named(std::string_view name) {
  return named_formats.at(choose_name(name, format_names, "precision"));
}

std::string option_name(const NumberFormat& format) {
  return std::string(format_names.at(std::ranges::find(named_formats, format.name, &NumberFormat::name) -
                                     named_formats.begin()));
}

}  // namespace fftscope
