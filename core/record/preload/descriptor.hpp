#pragma once

#include <vector>

#include "core/record/preload/execution.hpp"

namespace fftscope::record::cufft {

/// The start of a cudaLibXtDesc, which holds an array that is spread over several GPUs.
struct Descriptor {
  struct Parts {
    int version;
    int count;
    std::array<int, 64> devices;
    std::array<std::byte*, 64> addresses;
    std::array<std::size_t, 64> bytes;
  };
  enum Format { input, output, in_place, in_place_shuffled };

  int version;
  const Parts* parts;
  int library;
  int format;
};

/// The arrays of a call on several GPUs, in natural order. Fetching one waits for all of those GPUs, since
/// cuFFT's own copy to the host does.
class DescriptorArrays : public HostArrays {
 public:
  DescriptorArrays(const Execution& execution, int plan, const std::array<Descriptor*, 2>& descriptors,
                   const std::array<Strided, 2>& layouts)
      : execution_(execution), plan_(plan), descriptors_(descriptors), layouts_(layouts) {}

  std::optional<Buffer> fetch(Side side) override;

 private:
  bool download(Descriptor& descriptor);
  bool download_slabs(const Descriptor& descriptor, const Strided& spectrum);

  const Execution& execution_;
  int plan_;
  std::array<Descriptor*, 2> descriptors_;
  const std::array<Strided, 2>& layouts_;
  std::vector<std::byte> natural_;
};

}  // namespace fftscope::record::cufft
