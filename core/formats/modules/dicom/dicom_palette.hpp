#pragma once

#include <bit>

#include "core/formats/byte_order.hpp"
#include "core/formats/modules/dicom/dicom_elements.hpp"
#include "core/formats/samples.hpp"

namespace fftscope {

/// The tables that turn the pixels of a PALETTE COLOR image into red, green and blue.
class DicomPalette {
 public:
  /// For pixels of type `index`. Nothing if the tables are segmented, or missing or too short.
  static std::optional<DicomPalette> of(const DicomElements& top, SampleType index);

  /// Writes a plane of each colour, as `colour_type`.
  void apply(std::span<const std::byte> indices, std::uint16_t* planes) const;
  [[nodiscard]] std::string digest() const;

  static constexpr SampleType colour_type{SampleType::Kind::unsigned_integer, 2, Field::real,
                                          is_big_endian_host};

 private:
  SampleType index_;
  Index first_index_ = 0;
  /// All the reds, then the greens, then the blues.
  std::vector<std::uint16_t> entries_;
};

}  // namespace fftscope
