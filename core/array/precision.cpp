#include "core/array/precision.hpp"

#include <algorithm>
#include <atomic>
#include <set>

#include "core/array/rearrange.hpp"

namespace fftscope {
namespace {

/// Whether `test` holds for every finite real and imaginary part.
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

bool fits_float32(const Array& array) {
  const auto& printed = array.metadata().printed;
  return all_parts(array, [&](double value) {
    const double error = std::abs(value - float32_format.rounded(value));
    return std::abs(value) <= std::numeric_limits<float>::max() &&
           (error == 0 || (printed && error <= 1.0001 * printed->half_unit(value)));
  });
}

/// Whether it holds only whole numbers and short fractions such as 0.375, which say nothing of its precision.
bool fits_either_precision(const Array& array) {
  constexpr NumberFormat short_fraction{"", 16, -126};
  return all_parts(array, [&](double value) {
    return value == short_fraction.rounded(value) || (value == std::floor(value) && std::abs(value) < 0x1p24);
  });
}

/// The first column of a table is often a time or a frequency that was worked out in float64.
bool has_float32_columns(const Array& table) {
  const auto& columns = table.metadata().columns;
  if (table.rank() != 2 || std::ssize(columns) != table.shape().back()) return false;
  bool is_evident = false;
  for (Index column = 1; column < std::ssize(columns); ++column) {
    const Array values =
        cropped(table, {0, column}, {table.shape().front(), 1}).with_metadata({.printed = columns[column]});
    if (!fits_float32(values)) return false;
    is_evident = is_evident || !fits_either_precision(values);
  }
  return is_evident;
}

bool is_text(const Array& array) { return array.metadata().stored_as == "text"; }

}  // namespace

bool fits_float32_exactly(const Array& array) {
  return array.type().precision == Precision::f32 || all_parts(array, [](double part) {
           return std::abs(part) <= std::numeric_limits<float>::max() && part == static_cast<float>(part);
         });
}

NumberFormat stored_format(const Array& array) {
  const ArrayMetadata& metadata = array.metadata();
  const auto says = [&](std::string_view word) { return metadata.stored_as.find(word) != std::string::npos; };
  if (metadata.printed) return {"printed", 53, -1022, 1023, NumberFormat::Kind::printed, *metadata.printed};
  if (says("int") && std::isnormal(metadata.stored_step) && metadata.stored_step != 1) {
    NumberFormat scaled = whole_number_format;
    scaled.least_exponent += static_cast<int>(std::ceil(std::log2(metadata.stored_step)));
    return scaled;
  }
  if (says("uint") || says("int24") || says("int64") || is_text(array)) return whole_number_format;
  if (says("int")) return says("int32") ? q31_format : q15_format;
  if (says(bfloat16_format.name)) return bfloat16_format;
  return says(float16_format.name) ? float16_format : format_of(array.type().precision);
}

NumberFormat evident_format(const Array& array) {
  const NumberFormat stored = stored_format(array);
  if (stored.has_fixed_step() && !is_text(array)) return float64_format;
  if (stored.bits <= float32_format.bits) return stored;
  return (fits_float32(array) && !fits_either_precision(array)) || has_float32_columns(array)
             ? float32_format
             : float64_format;
}

bool was_rounded_to(const Array& array, const NumberFormat& format) {
  constexpr std::size_t enough_sizes = 3;
  // With any exponent, since the result may have been scaled by a power of two.
  const NumberFormat all_bits{"", format.bits, -1000};
  const NumberFormat one_bit_less{"", format.bits - 1, -1000};
  if (!all_parts(array, [&](double part) { return part == all_bits.rounded(part); })) return false;
  const Array parts = as_components(array);
  std::set<int> exponents;
  for (Index i = 0; i < parts.size() && exponents.size() < enough_sizes; ++i) {
    if (const double part = parts[i].real(); std::isfinite(part) && part != one_bit_less.rounded(part))
      exponents.insert(std::ilogb(part));
  }
  return exponents.size() == enough_sizes;
}

NumberFormat with_saved_step(NumberFormat format, std::span<const Array> results) {
  const auto holds_integers = [](const Array& result) {
    const auto is_zero = [](double part) { return part == 0; };
    return all_parts(result, [](double part) { return part == std::floor(part); }) &&
           !all_parts(result, is_zero);
  };
  if (std::ranges::none_of(results, holds_integers)) format.least_exponent -= format.bits;
  return format;
}

Precision default_precision(const Array& input) {
  if (is_text(input)) return fits_float32(input) ? Precision::f32 : Precision::f64;
  return stored_format(input).has_fixed_step() ? Precision::f32 : input.type().precision;
}

}  // namespace fftscope
