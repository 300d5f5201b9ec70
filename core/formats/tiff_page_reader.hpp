#pragma once

#include "core/formats/tiff_file.hpp"
#include "core/formats/tiff_series.hpp"

namespace fftscope {

/// Decodes the pages of one TIFF.
class TiffPageReader {
 public:
  explicit TiffPageReader(const InputFile& file);

  [[nodiscard]] const TiffFile& tiff() const { return tiff_; }

  /// Fills `samples` in the order of the page's shape, and in this machine's byte order.
  void read_page(const TiffPage& page, std::byte* samples);
  /// ImageJ and tifffile describe only the first page of a very large stack, and the others follow its
  /// values.
  Array read_contiguous(const TiffSeries& series, const Rescale& rescale);

 private:
  void select(const TiffPage& page);

  const InputFile& file_;
  TiffFile tiff_;
};

}  // namespace fftscope
