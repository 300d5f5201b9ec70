#include "core/formats/picture_tags.hpp"

#include <algorithm>

#include "core/formats/file_axes.hpp"

namespace fftscope {

bool is_customary_resolution(double per_inch) {
  return std::ranges::any_of(std::array{1.0, 72.0, 96.0}, [&](double customary) {
    return std::abs(per_inch - customary) < 1e-3 * customary;
  });
}

std::vector<Attribute> PictureTags::attributes() const {
  // A profile's header holds the date and the program that made it.
  constexpr std::size_t profile_header_bytes = 128;
  const std::string_view profile =
      colour_profile.substr(std::min(profile_header_bytes, colour_profile.size()));
  return {{orientation_name, std::to_string(orientation)},
          {photometric_name, photometric},
          {"palette", palette},
          {"colour profile", digest_unless_empty(profile)},
          {"calibration", calibration}};
}

}  // namespace fftscope
