#include "core/formats/sample_decoder.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "core/array/number_format.hpp"
#include "core/formats/byte_order.hpp"

namespace fftscope {
namespace {

struct Float16 {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    double size = std::ldexp(exponent == 0 ? fraction : 1024 + fraction, std::max(exponent, 1) - 25);
    if (exponent == 31) size = fraction == 0 ? HUGE_VAL : NAN;
    return bits >> 15 != 0 ? -size : size;
  }
};

struct Bfloat16 {
  std::uint16_t bits;

  explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }
};

template <class Part, bool swaps>
Part part_at(const std::byte* bytes) {
  using Bits = std::tuple_element_t<std::bit_width(sizeof(Part)) - 1,
                                    std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>>;
  Bits bits;
  std::memcpy(&bits, bytes, sizeof bits);
  if constexpr (swaps && sizeof bits == 2) bits = __builtin_bswap16(bits);
  if constexpr (swaps && sizeof bits == 4) bits = __builtin_bswap32(bits);
  if constexpr (swaps && sizeof bits == 8) bits = __builtin_bswap64(bits);
  return std::bit_cast<Part>(bits);
}

template <class Part, bool swaps, class Real>
void decode_parts(const std::byte* from, Real* to, Index count, const Rescale& rescale) {
  if constexpr (std::is_integral_v<Part> && sizeof(Part) == 8) {
    for (Index i = 0; i < count; ++i) {
      if (const Part part = part_at<Part, swaps>(from + 8 * i);
          static_cast<long double>(part) != static_cast<double>(part))
        throw InputError(fmt::format(
            "The integer {} has more digits than float64 holds: save the values as floats.", part));
    }
  }
  const auto stored = [from](Index i) {
    return static_cast<double>(part_at<Part, swaps>(from + i * sizeof(Part)));
  };
  if (!rescale.changes_values()) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) to[i] = static_cast<Real>(stored(i));
    return;
  }
  const double blank = rescale.blank.value_or(NAN);
#pragma omp simd
  for (Index i = 0; i < count; ++i)
    to[i] = static_cast<Real>(stored(i) == blank ? NAN : stored(i) * rescale.slope + rescale.intercept);
}

/// Calls `function` with the C++ type of one stored part.
template <class Function>
void with_part_type(SampleType type, const Function& function) {
  const auto among = [&]<class... Parts>(Parts... parts) {
    ((sizeof(Parts) == type.part_bytes ? function(parts) : void()), ...);
  };
  switch (type.kind) {
    case SampleType::Kind::floating: return among(Float16{}, float{}, double{});
    case SampleType::Kind::bfloat16: return among(Bfloat16{});
    case SampleType::Kind::signed_integer:
      return among(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
    case SampleType::Kind::unsigned_integer:
      return among(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
  }
}

ElementType type_holding(SampleType type, std::span<const Rescale> rescales) {
  const auto stays_whole_and_small = [&](const Rescale& rescale) {
    return type.is_integer() && rescale.slope == std::floor(rescale.slope) &&
           rescale.intercept == std::floor(rescale.intercept) &&
           std::ldexp(std::abs(rescale.slope), 8 * type.part_bytes) + std::abs(rescale.intercept) <= 0x1p24;
  };
  const bool fits = std::ranges::all_of(rescales, [&](const Rescale& rescale) {
    return !rescale.changes_values() || stays_whole_and_small(rescale);
  });
  return fits ? type.element_type() : ElementType{Precision::f64, type.field};
}

ArrayMetadata metadata_of(SampleType type, ElementType element, std::span<const Rescale> rescales) {
  ArrayMetadata metadata;
  if (type.is_integer() || type.part_bytes != element.component_bytes()) metadata.stored_as = type.name();
  if (type.kind == SampleType::Kind::floating && type.part_bytes == 2)
    metadata.stored_as = float16_format.name;
  if (type.is_integer() && !rescales.empty())
    metadata.stored_step = std::abs(
        std::ranges::max(rescales, {}, [](const Rescale& rescale) { return std::abs(rescale.slope); }).slope);
  return metadata;
}

}  // namespace

SampleDecoder::SampleDecoder(const Shape& shape, SampleType type, std::span<const Rescale> rescales)
    : type_(type),
      element_(type_holding(type, rescales)),
      metadata_(metadata_of(type, element_, rescales)),
      builder_(shape, element_) {}

void SampleDecoder::decode(const std::byte* from, Index first, Index count, const Rescale& rescale) const {
  const Index parts = element_.components();
  const bool swaps = type_.big_endian != is_big_endian_host;
  const auto decode_into = [&]<class Real>(Real* values) {
    with_part_type(type_, [&]<class Part>(Part) {
      (swaps ? decode_parts<Part, true, Real> : decode_parts<Part, false, Real>)(from, values + first * parts,
                                                                                 count * parts, rescale);
    });
  };
  element_.precision == Precision::f32 ? decode_into(builder_.data<float>())
                                       : decode_into(builder_.data<double>());
}

Array SampleDecoder::finish() && { return std::move(builder_).finish(std::move(metadata_)); }

Array read_samples(const InputFile& file, Index offset, const Shape& shape, SampleType type,
                   const Rescale& rescale) {
  const Index count = element_count(shape);
  if (offset < 0 || count * type.bytes() > file.size() - offset) {
    file.refuse_damaged(fmt::format("{} of {} needs {} bytes, and it has {}", format_shape(shape),
                                    type.name(), count * type.bytes(),
                                    offset < 0 ? 0 : std::max<Index>(0, file.size() - offset)));
  }
  if (!rescale.changes_values() && type.needs_no_decoding_at(offset) &&
      2 * count * type.bytes() > file.size())
    return decode_samples(file.bytes(), offset, shape, type);
  require_memory(static_cast<double>(count * type_holding(type, {&rescale, 1}).bytes()),
                 "Reading " + file.name());
  SampleDecoder decoder(shape, type, {&rescale, 1});
  parallel_for(count, default_grain, [&](Index begin, Index end) {
    const Storage piece = allocate_host((end - begin) * type.bytes());
    file.read_at(offset + begin * type.bytes(),
                 {piece.get(), static_cast<std::size_t>((end - begin) * type.bytes())});
    decoder.decode(piece.get(), begin, end - begin, rescale);
  });
  return std::move(decoder).finish();
}

}  // namespace fftscope
