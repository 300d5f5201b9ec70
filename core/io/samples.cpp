#include "core/io/samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/array/error.hpp"
#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"

namespace fftscope {
namespace {

using SampleKind = SampleType::Kind;

struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = std::ldexp(exponent == 0 ? fraction : 1024 + fraction, std::max(exponent, 1) - 25);
    if (exponent == 31) size = fraction == 0 ? HUGE_VAL : NAN;
    return bits >> 15 != 0 ? -size : size;
  }
};

template <class Part>
Array decoded_parts(const std::byte* bytes, Index count, SampleType type) {
  const bool swap = type.big_endian != (std::endian::native == std::endian::big);
  return Array::generate({count}, {type.element_type().precision, Field::real}, [=](Index i) {
    std::array<std::byte, sizeof(Part)> raw{};
    std::memcpy(raw.data(), bytes + i * sizeof(Part), sizeof(Part));
    if (swap) std::ranges::reverse(raw);
    const auto part = std::bit_cast<Part>(raw);
    if constexpr (std::is_integral_v<Part> && sizeof(Part) == 8) {
      if (static_cast<long double>(part) != static_cast<double>(part)) {
        throw InputError(fmt::format(
            "The integer {} has more digits than float64 holds: save the values as floats.", part));
      }
    }
    return static_cast<double>(part);
  });
}

template <class... Parts>
Array decoded_among(const std::byte* bytes, Index count, SampleType type) {
  Array parts;
  ((sizeof(Parts) == type.part_bytes ? void(parts = decoded_parts<Parts>(bytes, count, type)) : void()), ...);
  return parts;
}

}  // namespace

SampleType SampleType::named(std::string_view name) {
  const std::map<std::string, std::string_view> aliases{{"half", "float16"},
                                                        {"float", "float32"},
                                                        {"single", "float32"},
                                                        {"double", "float64"},
                                                        {"f32", "float32"},
                                                        {"f64", "float64"},
                                                        {"cufftcomplex", "complex64"},
                                                        {"cufftdoublecomplex", "complex128"}};
  if (const auto alias = aliases.find(lower_case(name)); alias != aliases.end()) name = alias->second;
  std::vector<SampleType> types;
  for (const int width : {2, 4, 8})
    types.insert(types.end(), {{Kind::floating, width}, {Kind::floating, width, Field::complex}});
  for (const int width : {1, 2, 4, 8})
    types.insert(types.end(), {{Kind::signed_integer, width}, {Kind::unsigned_integer, width}});
  std::vector<std::string> names(types.size());
  std::ranges::transform(types, names.begin(), &SampleType::name);
  return types[choose_name(name, std::vector<std::string_view>(names.begin(), names.end()), "dtype")];
}

std::string SampleType::name() const {
  const bool complex = field == Field::complex;
  if (kind == Kind::floating) return fmt::format("{}{}", complex ? "complex" : "float", 8 * bytes());
  return fmt::format("{}{}int{}", complex ? "complex " : "", kind == Kind::unsigned_integer ? "u" : "",
                     8 * part_bytes);
}

bool SampleType::is_supported() const {
  return part_bytes == 2 || part_bytes == 4 || part_bytes == 8 || (part_bytes == 1 && kind != Kind::floating);
}

ElementType SampleType::element_type() const {
  return {part_bytes > (kind == Kind::floating ? 4 : 2) ? Precision::f64 : Precision::f32, field};
}

Array decode_samples(const Storage& bytes, Index offset, const Shape& shape, SampleType type) {
  std::byte* first = bytes.get() + offset;
  const ElementType element = type.element_type();
  const bool is_half = type.kind == SampleKind::floating && type.part_bytes == 2;
  const bool is_plain = type.kind == SampleKind::floating && !is_half;
  if (is_plain && type.big_endian == (std::endian::native == std::endian::big) &&
      offset % type.part_bytes == 0) {
    return {shape, element, Storage(bytes, first)};
  }
  const Index count = element_count(shape) * element.components();
  Array parts;
  if (type.kind == SampleKind::floating) {
    parts = decoded_among<Half, float, double>(first, count, type);
  } else if (type.kind == SampleKind::signed_integer) {
    parts = decoded_among<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(first, count, type);
  } else {
    parts = decoded_among<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(first, count, type);
  }
  const std::string stored_as = is_half ? std::string(float16_format.name) : type.name();
  return {shape, element, parts.storage(), {.stored_as = is_plain ? "" : stored_as}};
}

Array from_column_major(const Array& array) {
  const Shape shape(array.shape().rbegin(), array.shape().rend());
  if (array.empty() || squeezed(shape).size() == 1) return array.reshaped(shape);
  Axes order = all_axes(array.rank());
  std::ranges::reverse(order);
  return transposed(array, order);
}

Array joined_parts(const Array& real, const Array& imaginary) {
  const ElementType type{common_type(real.type(), imaginary.type()).precision, Field::complex};
  Meaning meaning = real.meaning();
  if (const auto& other = imaginary.meaning().printed; other && meaning.printed) {
    meaning.printed = {std::min(other->significant, meaning.printed->significant),
                       std::min(other->decimals, meaning.printed->decimals)};
  } else if (other) {
    meaning.printed = other;
  }
  return Array::generate(real.shape(), type,
                         [&](Index i) { return Complex(real[i].real(), imaginary[i].real()); })
      .with_meaning(meaning);
}

}  // namespace fftscope
