#include "core/record/preload/descriptor.hpp"

#include <algorithm>

#include "core/array/gpu_share.hpp"
#include "core/record/preload/gpu_memory.hpp"

namespace fftscope::record::cufft {

bool Descriptor::wait() const {
  return std::all_of(parts->devices.begin(), parts->devices.begin() + parts->count, GpuAccess::wait_for);
}

bool Descriptor::read_slabs(const Strided& spectrum, std::byte* target) const {
  // Axis 0 is the batch. Each GPU holds a slab of the next axis, or of the one after it when shuffled.
  const std::size_t split = format == in_place_shuffled ? 2 : 1;
  if (spectrum.axes.size() < 3 || format < in_place) return false;
  const auto& [outer, across] = std::pair(spectrum.axes[split - 1], spectrum.axes[split]);
  Bytes slab;
  for (int gpu = 0; gpu < parts->count; ++gpu) {
    const std::int64_t share = gpu_share(across.length, parts->count, gpu);
    const std::int64_t run = share * across.stride;
    slab.resize(outer.length * run);
    void* address = parts->addresses.at(gpu);
    if (slab.size() > parts->bytes.at(gpu) ||
        !GpuAccess(nullptr, address).copy(slab.data(), address, std::ssize(slab)))
      return false;
    for (std::int64_t i = 0; i < outer.length; ++i)
      std::copy_n(slab.data() + i * run, run, target + i * outer.stride);
    target += run;
  }
  return true;
}

}  // namespace fftscope::record::cufft
