#pragma once

#include <ismrmrd/ismrmrd.h>

#include "core/formats/hdf5_file.hpp"

namespace fftscope {

using AcquisitionHeader = ISMRMRD::ISMRMRD_AcquisitionHeader;
using EncodingCounters = ISMRMRD::ISMRMRD_EncodingCounters;

inline bool has_flag(const AcquisitionHeader& head, int flag) {
  return ISMRMRD::ismrmrd_is_flag_set(head.flags, flag);
}

struct AcquisitionData {
  std::size_t number = 0;
  /// One coil after another.
  std::span<const std::complex<float>> samples;
  std::span<const float> trajectory;
};

/// The acquisitions are read through HDF5 and not the library's Dataset, which opens a file for writing,
/// and trusts the sizes in each header.
class Acquisitions {
 public:
  Acquisitions(const Hdf5Reader& reader, const std::string& group);

  /// Throws InputError for one whose samples do not fit its header.
  void for_each(const std::function<void(const AcquisitionData&)>& take) const;

  /// Only the fields that say what the samples are and where they belong are filled in.
  std::vector<AcquisitionHeader> heads;

 private:
  const Hdf5Reader& reader_;
  Hdf5Id table_;
};

}  // namespace fftscope
