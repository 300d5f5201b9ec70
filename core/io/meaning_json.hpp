#pragma once

#include "core/array/array.hpp"

namespace fftscope {

inline constexpr const char* meaning_attribute = "fftscope_meaning";

std::string meaning_to_json(const Meaning& meaning);
/// Throws InputError unless the text is a meaning that fits `array`.
Meaning meaning_from_json(std::string_view text, const Array& array);

}  // namespace fftscope
