#pragma once

#include <algorithm>
#include <cassert>
#include <span>

#include "core/array/array_metadata.hpp"
#include "core/array/parallel.hpp"
#include "core/system/host_memory.hpp"

namespace fftscope {

/// An immutable row-major array. Copies share the values.
class Array {
 public:
  /// No elements.
  Array() = default;
  Array(Shape shape, ElementType type, Storage storage, ArrayMetadata metadata = {});

  /// An array with a shape and a type, whose values are still to be computed. It can be reshaped and
  /// transposed, but not read.
  static Array outline(Shape shape, ElementType type) { return {std::move(shape), type, nullptr}; }
  /// An array whose element i is `value_at(i)`, which is called from several threads.
  template <class Function>
  static Array generate(const Shape& shape, ElementType type, const Function& value_at);

  /// `T` is a number, a std::complex, or the complex type of FFTW or cuFFT.
  template <class T>
  static Array copy_of(const T* values, const Shape& shape) {
    return generate(shape, element_type_of<decltype(standard_number(*values))>,
                    [values](Index i) { return standard_number(values[i]); });
  }

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] int rank() const { return static_cast<int>(shape_.size()); }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] bool is_outline() const { return size_ > 0 && !storage_; }
  [[nodiscard]] ElementType type() const { return type_; }
  [[nodiscard]] bool is_complex() const { return type_.field == Field::complex; }
  [[nodiscard]] const ArrayMetadata& metadata() const { return metadata_; }
  [[nodiscard]] const Storage& storage() const { return storage_; }
  [[nodiscard]] std::span<const std::byte> bytes() const {
    return {storage_.get(), static_cast<std::size_t>(size_ * type_.bytes())};
  }

  /// The elements, or with a real `T` the interleaved parts of complex ones.
  template <class T>
  [[nodiscard]] std::span<const T> values() const {
    assert(element_type_of<T>.precision == type_.precision);
    return {reinterpret_cast<const T*>(storage_.get()), bytes().size() / sizeof(T)};
  }

  /// Calls `function` with the span of elements in their own type.
  template <class Function>
  decltype(auto) visit(Function&& function) const {
    return with_element_type(type_, [&]<class T>(T) -> decltype(auto) { return function(values<T>()); });
  }

  Complex operator[](Index flat) const {
    assert(flat >= 0 && flat < size_);
    // Written out, since the compiler does not inline `visit`, and diagnosis reads most elements this way.
    const auto element = [&]<class T>(T) {
      return element_cast<Complex>(reinterpret_cast<const T*>(storage_.get())[flat]);
    };
    if (type_.precision == Precision::f32)
      return is_complex() ? element(std::complex<float>()) : element(float());
    return is_complex() ? element(Complex()) : element(double());
  }

  /// The same values under another shape. What was known about the axes is dropped.
  [[nodiscard]] Array reshaped(Shape shape) const;
  [[nodiscard]] Array with_metadata(ArrayMetadata metadata) const {
    return {shape_, type_, storage_, std::move(metadata)};
  }

 private:
  Shape shape_{0};
  Index size_ = 0;
  ElementType type_;
  Storage storage_;
  ArrayMetadata metadata_;
};

/// An array while its values are still being written. They start uninitialised.
class ArrayBuilder {
 public:
  ArrayBuilder(const Shape& shape, ElementType type)
      : array_(shape, type, allocate_host(element_count(shape) * type.bytes())) {}

  template <class T = std::byte>
  [[nodiscard]] T* data() const {
    return reinterpret_cast<T*>(array_.storage().get());
  }

  Array finish(ArrayMetadata metadata = {}) && { return array_.with_metadata(std::move(metadata)); }

 private:
  Array array_;
};

template <class Function>
Array Array::generate(const Shape& shape, ElementType type, const Function& value_at) {
  ArrayBuilder builder(shape, type);
  with_element_type(type, [&]<class T>(T) {
    parallel_for(element_count(shape), default_grain, [&, out = builder.data<T>()](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) out[i] = element_cast<T>(value_at(i));
    });
  });
  return std::move(builder).finish();
}

/// Same shape, type and bytes.
bool same_bits(const Array& a, const Array& b);
/// A hash of the bytes, to see later whether they changed.
std::uint64_t content_hash(const Array& array);
/// The 64-bit XXH3 of the bytes, which other programs can compute too.
std::uint64_t checksum(const Array& array);

}  // namespace fftscope
