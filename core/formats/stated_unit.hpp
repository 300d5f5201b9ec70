#pragma once

#include <map>

#include "core/array/array.hpp"

/// The unit that a container such as a .mat or .npz file gives in a text variable beside the array.
namespace fftscope {

/// The texts in a container that may give a unit, by their names.
using UnitTexts = std::map<std::string, std::string>;
/// Whether a text variable of this name may give a unit.
bool names_a_unit(std::string_view name);
/// `values` with the unit that is called `VARIABLE_unit`, or else `unit`, in the singular or the plural.
Array with_stated_unit(const Array& values, const std::string& variable, const UnitTexts& texts);
/// Converts characters of `width` bytes each to UTF-8. Those of one byte are in UTF-8 already.
std::string text_of_characters(std::string_view bytes, std::size_t width, bool is_big_endian);

}  // namespace fftscope
