#pragma once

#include "core/diagnosis/evidence.hpp"

/// Recognises and describes a constant factor between two sides.
namespace fftscope {

/// "× 6144, which is N: ...", for a constant factor between the two sides.
std::string describe_scale(const Evidence& evidence, Complex scale);
/// Whether the factor is one that conventions produce, such as N or -1.
bool is_notable_scale(const Evidence& evidence, Complex scale);
inline constexpr std::string_view unconventional_scale_advice =
    "No scaling of the FFT gives this factor, so look for a constant, a unit or a gain that only one program "
    "applies.";
/// The nearest factor among ±1, 2, the lengths, and their roots, products and inverses.
double nearest_conventional_scale(const Evidence& evidence, Complex scale);
inline bool is_conventional_scale(const Evidence& evidence, Complex scale) {
  return scale == nearest_conventional_scale(evidence, scale);
}

/// A factor to four digits, without an imaginary part that those do not reach.
std::string factor_text(Complex factor);

}  // namespace fftscope
