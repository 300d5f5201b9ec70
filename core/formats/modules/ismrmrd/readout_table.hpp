#pragma once

#include <ismrmrd/xml.h>

#include <map>

#include "core/formats/modules/ismrmrd/frames.hpp"

namespace fftscope {

/// The readouts of a scan that is not Cartesian, with the trajectory along which they were taken. Those of
/// each frame are in the order of their encoding steps.
class ReadoutTable {
 public:
  /// `lines` are all that will be added, and there is at least one. Throws InputError if they differ in
  /// length.
  ReadoutTable(const InputFile& file, const ISMRMRD::Encoding& encoding,
               std::vector<const AcquisitionHeader*> lines);

  void add(const AcquisitionHeader& line, const AcquisitionData& acquisition);
  /// Any frames, then the coils, the readouts and their samples.
  Array finish(ArrayMetadata metadata, FileHeader header) &&;

 private:
  void add_positions(const AcquisitionHeader& line, std::span<const float> stored, Index row);
  /// A frame that has fewer readouts than another repeats its last one, which changes no gridded picture.
  /// Returns how many were repeated or left as zeros.
  Index fill_frames();
  /// In cycles per field of view. Null unless every readout has its positions.
  [[nodiscard]] std::shared_ptr<const Array> trajectory(const Shape& frames) const;

  const InputFile& file_;
  const ISMRMRD::Encoding& encoding_;
  FileAxes axes_;
  std::map<const AcquisitionHeader*, Index> place_in_frame_;
  /// The number of readouts in each frame.
  std::vector<Index> readouts_;
  Index coils_ = 1;
  Index most_readouts_ = 0;
  Index samples_ = 0;
  /// Of a stack of planes, the partition at kz = 0.
  std::optional<Index> middle_partition_;
  std::vector<std::complex<float>> values_;
  /// As they are stored, with three numbers for each sample.
  std::vector<float> positions_;
  bool has_all_positions_ = true;
  bool stores_kz_ = false;
};

}  // namespace fftscope
