#pragma once

#include "core/formats/file_axes.hpp"
#include "core/formats/input_file.hpp"
#include "core/formats/samples.hpp"

/// What the directories of a TIFF say of its pages.
namespace fftscope {

class TiffFile;

struct TiffPage {
  /// The name of the file that holds it, if that is another one in the same folder.
  std::string file;
  /// The offset of its directory in the file.
  std::uint64_t offset = 0;
  /// Its samples, depth, rows and columns.
  Shape shape;
  int bits = 0;
  SampleType type;
  bool is_colour = false;
  bool has_planes = false;
  /// It is a thumbnail, or a smaller level of a pyramid.
  bool is_reduced = false;
  std::string description;
  /// Pixels to a unit, along the rows and then the columns.
  std::array<double, 2> resolution{};
  /// That unit in millimetres, or zero if the resolution is no measure of what the page shows.
  double resolution_unit = 0;
  /// Shared, since thousands of pages usually have the same attributes.
  std::shared_ptr<const std::vector<Attribute>> attributes = std::make_shared<const std::vector<Attribute>>();

  [[nodiscard]] bool is_like(const TiffPage& other) const {
    return shape == other.shape && bits == other.bits && type.name() == other.type.name();
  }
};

struct TiffPages {
  /// Those that follow each other, and that descriptions count.
  std::vector<TiffPage> main;
  /// Those in sub-IFDs, which hang from other pages.
  std::vector<TiffPage> subordinate;
};

/// `tiff` has just been opened from `file`.
TiffPages pages_of(const InputFile& file, const TiffFile& tiff);

/// A digest of the stored bytes of the reduced images, or nothing if there are none. They are only copies of
/// the full ones, so they are told apart without being decoded.
std::optional<Attribute> reduced_images_of(const InputFile& file, const TiffFile& tiff,
                                           const TiffPages& pages);

}  // namespace fftscope
