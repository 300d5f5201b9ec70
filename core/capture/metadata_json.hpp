#pragma once

#include "core/array/array.hpp"

namespace fftscope {

inline constexpr const char* metadata_attribute = "fftscope_meaning";

std::string metadata_to_json(const ArrayMetadata& metadata);
/// Throws InputError unless the text is metadata that fits `array`.
ArrayMetadata metadata_from_json(std::string_view text, const Array& array);

}  // namespace fftscope
