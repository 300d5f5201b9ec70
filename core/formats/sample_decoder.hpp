#pragma once

#include "core/formats/input_file.hpp"
#include "core/formats/samples.hpp"

namespace fftscope {

/// How a medical or astronomical file turns its stored numbers into values.
struct Rescale {
  double slope = 1;
  double intercept = 0;
  /// The stored integer that stands for a missing value, and becomes NaN.
  std::optional<double> blank;

  [[nodiscard]] bool changes_values() const { return slope != 1 || intercept != 0 || blank; }
};

/// Builds an array from stored samples piece by piece, so that a file need never be in memory beside it.
class SampleDecoder {
 public:
  /// The array's type holds the values under each of `rescales` without rounding them to float32.
  SampleDecoder(const Shape& shape, SampleType type, std::span<const Rescale> rescales = {});

  /// Decodes `count` elements into the array from element `first` on. Threads may call it at the same time.
  void decode(const std::byte* from, Index first, Index count, const Rescale& rescale = {}) const;
  Array finish() &&;

 private:
  SampleType type_;
  ElementType element_;
  ArrayMetadata metadata_;
  ArrayBuilder builder_;
};

/// The array that lies in a file from `offset` on. Refuses a file that is too short before it takes memory.
Array read_samples(const InputFile& file, Index offset, const Shape& shape, SampleType type,
                   const Rescale& rescale = {});

}  // namespace fftscope
