#pragma once

#include "core/array/array.hpp"
#include "core/array/number_format.hpp"

/// What an array shows of the number formats that it was computed and saved in.
namespace fftscope {

/// Whether saving it as float32 would lose nothing.
bool fits_float32_exactly(const Array& array);

/// How the array's file held its numbers. Signed integers may be the result of fixed-point arithmetic.
NumberFormat stored_format(const Array& array);

/// The floating-point format that a result was evidently computed in. Float64 and text that hold only float32
/// values count as float32, unless all are whole numbers or short fractions. Integers count as exact.
NumberFormat evident_format(const Array& array);

/// Whether no value has more significant bits than `format`, while values of several sizes need all of them.
/// Whole numbers and short fractions fit a narrow format too, but only the largest of them fill it.
bool was_rounded_to(const Array& array, const NumberFormat& format);

/// The fixed-point `format` with the step that `results` were saved in: 1 as integers, or else as fractions
/// of the full scale.
NumberFormat with_saved_step(NumberFormat format, std::span<const Array> results);

/// f64 for float64 data, and for text that float32 cannot have printed; otherwise f32.
Precision default_precision(const Array& input);

}  // namespace fftscope
