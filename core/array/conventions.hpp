#pragma once

#include "core/api/enums.hpp"
#include "core/array/words.hpp"

/// What users call the choices in which correct FFT programs differ.
namespace fftscope {

template <>
struct Names<Norm> {
  static constexpr std::string_view noun = "normalisation";
  static constexpr auto values = name_list("backward", "ortho", "forward", "none");
};

template <>
struct Names<Keep> {
  static constexpr std::string_view noun = "part to keep";
  static constexpr auto values = name_list("complex", "magnitude", "power", "phase", "real");
};

template <>
struct Names<Shift> {
  static constexpr std::string_view noun = "shift";
  static constexpr auto values = name_list("none", "fftshift", "ifftshift");
};

template <>
struct Names<Packing> {
  static constexpr std::string_view noun = "packing";
  static constexpr auto values = name_list("none", "nyquist-in-zero", "halfcomplex", "fftpack");
};

template <>
struct Names<Orthogonalize> {
  static constexpr std::string_view noun = "way to orthogonalize";
  static constexpr auto values = name_list("no", "yes", "first-term");
};

}  // namespace fftscope
