#pragma once

#include <ismrmrd/xml.h>

#include "core/formats/file_axes.hpp"
#include "core/formats/modules/ismrmrd/acquisitions.hpp"

namespace fftscope {

/// Where the lines and samples of a Cartesian scan go. Zero frequency is in the middle of the encoded matrix,
/// which is widened if they reach beyond it.
class CartesianGrid {
 public:
  /// `lines` are all that will be placed, and there is at least one.
  CartesianGrid(const ISMRMRD::Encoding& encoding, const std::vector<const AcquisitionHeader*>& lines);

  /// An axis for every counter, and then for the coils, ky and kx.
  [[nodiscard]] const FileAxes& axes() const { return axes_; }
  /// The row of the array that takes a line's first coil.
  [[nodiscard]] Index row_of(const AcquisitionHeader& line) const;
  /// Copies the samples that a line does not discard.
  void place(const AcquisitionHeader& line, std::span<const std::complex<float>> samples,
             std::complex<float>* kspace) const;

 private:
  FileAxes axes_;
  /// What is added to the counters of kz and ky.
  Index kz_shift_ = 0;
  Index ky_shift_ = 0;
  Index encoded_samples_ = 0;
};

}  // namespace fftscope
