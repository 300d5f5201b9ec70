#pragma once

#include <cstddef>
#include <vector>

#include "core/record/protocol.hpp"

namespace fftscope::record {

using Bytes = std::vector<std::byte>;

/// How a plan's input or output lies in memory. The batch's axes come first, and strides are in bytes.
struct Strided {
  struct Axis {
    std::int64_t length = 1;
    std::int64_t stride = 0;
  };

  [[nodiscard]] std::int64_t element_bytes() const {
    return std::int64_t{is_complex ? 2 : 1} * bytes_of(number);
  }
  [[nodiscard]] std::int64_t elements() const;
  /// From the first element to the end of the last, for interleaved values and strides that are not negative.
  [[nodiscard]] std::int64_t span() const;

  Number number = Number::f32;
  bool is_complex = false;
  std::vector<Axis> axes;
};

/// Such values in the host's memory.
struct Buffer {
  /// Into `dense`, in row-major order with the parts interleaved.
  void gather(Bytes& dense) const;
  void scatter(const Bytes& dense) const;

  const Strided* layout = nullptr;
  std::byte* start = nullptr;
  /// Where the imaginary parts start, if they are kept apart.
  std::byte* imaginary = nullptr;
};

std::uint64_t hash_of(const Bytes& bytes);

}  // namespace fftscope::record
