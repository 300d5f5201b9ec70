#pragma once

#include "core/formats/file_axes.hpp"
#include "core/formats/samples.hpp"

/// Which pages of a TIFF make one array, and along which axes, by what its descriptions say.
namespace fftscope {

struct TiffPage {
  /// Of its directory in the file.
  std::uint64_t offset = 0;
  /// Its samples, depth, rows and columns.
  Shape shape;
  int bits = 0;
  SampleType type;
  bool is_colour = false;
  bool has_planes = false;
  std::string description;
  /// Pixels to a unit, along the rows and then the columns.
  std::array<double, 2> resolution{};

  [[nodiscard]] bool is_like(const TiffPage& other) const {
    return shape == other.shape && bits == other.bits && type.name() == other.type.name();
  }
};

struct TiffSeries {
  std::vector<TiffPage> pages;
  /// Those that count the pages, and then the rows and the columns. They count more pages than there are if
  /// only the first has a directory, and the values of the others follow its own.
  FileAxes axes;
  /// The shape of the array that tifffile or write_tiff saved, whose samples are then in their stored order.
  std::optional<Shape> written_shape;
  std::string warning;

  [[nodiscard]] Index page_count() const { return element_count(shape_of({axes.begin(), axes.end() - 2})); }
};

std::vector<TiffSeries> series_of(const std::vector<TiffPage>& pages);

}  // namespace fftscope
