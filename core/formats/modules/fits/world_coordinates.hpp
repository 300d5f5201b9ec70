#pragma once

#include "core/array/array.hpp"

/// The cards of a FITS header that place an image on the sky or in a spectrum.
namespace fftscope {

inline constexpr const char* world_coordinates_name = "world coordinates";

/// Its text has a card on each line, in one order and spelling, and none that only states a default. Nothing
/// if the header places no pixel.
std::optional<Attribute> world_coordinates_in(const FileHeader& header);

/// The cards in such an attribute.
std::vector<std::string> cards_of(const Attribute& world_coordinates);

}  // namespace fftscope
