#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// How a file stores one element.
struct SampleType {
  enum class Kind { unsigned_integer, signed_integer, floating, bfloat16 };

  /// "uint16", "complex64", or a C name such as "double". Throws InputError.
  static SampleType named(std::string_view name);

  [[nodiscard]] std::string name() const;
  [[nodiscard]] int bytes() const { return field == Field::complex ? 2 * part_bytes : part_bytes; }
  [[nodiscard]] bool is_supported() const;
  [[nodiscard]] bool is_integer() const { return kind <= Kind::signed_integer; }
  /// Whether such samples, starting that far into a file, already are an array's values.
  [[nodiscard]] bool needs_no_decoding_at(Index offset) const;
  /// The narrowest type that holds every value.
  [[nodiscard]] ElementType element_type() const;

  Kind kind = Kind::floating;
  int part_bytes = 4;
  Field field = Field::real;
  bool big_endian = false;
};

/// The values that start `offset` bytes into `bytes`, which the array shares if they need no conversion.
Array decode_samples(const Storage& bytes, Index offset, const Shape& shape, SampleType type);

/// `array` holds column-major data under its reversed shape. Returns it with the indices of its writer.
Array from_column_major(const Array& array);

/// `real + i·imaginary`, for two real arrays of one shape.
Array joined_parts(const Array& real, const Array& imaginary);

}  // namespace fftscope
