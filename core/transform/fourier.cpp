#include "core/transform/fourier.hpp"

#include "core/array/rearrange.hpp"

namespace fftscope {

Fourier::Fourier(Index batch, const Shape& sizes, Direction direction, Precision precision)
    : type_{precision, Field::complex},
      plan_({.sizes = sizes, .batch = batch, .direction = direction, .precision = precision},
            precision == Precision::f32 ? Width::f32 : Width::f64) {}

Array Fourier::operator()(const Array& values) const {
  Array input = converted(values, type_);
  if (reinterpret_cast<std::uintptr_t>(input.storage().get()) % storage_alignment != 0)
    input = Array::generate(input.shape(), type_, [&](Index i) { return values[i]; });
  ArrayBuilder output(values.shape(), type_);
  // FFTW leaves the input of an out-of-place complex transform as it is.
  plan_.execute(input.storage().get(), output.data());
  return std::move(output).finish();
}

Array fourier_transformed(const Array& values, Direction direction) {
  return Fourier(1, values.shape(), direction, Precision::f64)(values);
}

}  // namespace fftscope
