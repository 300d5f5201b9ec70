#include "core/formats/samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <map>

#include "core/array/error.hpp"
#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"
#include "core/formats/byte_order.hpp"
#include "core/formats/sample_decoder.hpp"

namespace fftscope {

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
  std::vector<SampleType> types{{Kind::bfloat16, 2}};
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
  if (kind == Kind::bfloat16) return std::string(bfloat16_format.name);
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

bool SampleType::needs_no_decoding_at(Index offset) const {
  return kind == Kind::floating && part_bytes > 2 && big_endian == is_big_endian_host &&
         offset % part_bytes == 0;
}

Array decode_samples(const Storage& bytes, Index offset, const Shape& shape, SampleType type) {
  std::byte* first = bytes.get() + offset;
  if (type.needs_no_decoding_at(offset)) return {shape, type.element_type(), Storage(bytes, first)};
  SampleDecoder decoder(shape, type);
  parallel_for(element_count(shape), default_grain, [&](Index begin, Index end) {
    decoder.decode(first + begin * type.bytes(), begin, end - begin);
  });
  return std::move(decoder).finish();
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
  ArrayMetadata metadata = real.metadata();
  std::ranges::copy(imaginary.metadata().left_out, std::back_inserter(metadata.left_out));
  for (Attribute attribute : imaginary.metadata().attributes) {
    attribute.name = "imaginary parts' " + attribute.name;
    metadata.attributes.push_back(std::move(attribute));
  }
  metadata.columns.clear();
  if (const auto& other = imaginary.metadata().printed; other && metadata.printed) {
    metadata.printed = {std::min(other->significant, metadata.printed->significant),
                        std::min(other->decimals, metadata.printed->decimals)};
  } else if (other) {
    metadata.printed = other;
  }
  return Array::generate(real.shape(), type,
                         [&](Index i) { return Complex(real[i].real(), imaginary[i].real()); })
      .with_metadata(metadata);
}

}  // namespace fftscope
