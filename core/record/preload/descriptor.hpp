#pragma once

#include "core/record/preload/buffer.hpp"

namespace fftscope::record::cufft {

/// The start of a cudaLibXtDesc, which holds an array that is spread over several GPUs.
struct Descriptor {
  struct Parts {
    int version;
    int count;
    std::array<int, 64> devices;
    std::array<void*, 64> addresses;
    std::array<std::size_t, 64> bytes;
  };
  enum Format { input, output, in_place, in_place_shuffled };

  /// Waits for all work on its GPUs.
  [[nodiscard]] bool wait() const;
  /// Copies either side of a single real 2-D or 3-D transform to the host, in natural order. cufftXtMemcpy
  /// refuses that for its input. `spectrum` is the layout of the half spectrum, whose room the real side
  /// shares.
  [[nodiscard]] bool read_slabs(const Strided& spectrum, std::byte* target) const;

  int version;
  const Parts* parts;
  int library;
  int format;
};

}  // namespace fftscope::record::cufft
