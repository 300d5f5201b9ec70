#include "core/record/preload/descriptor.hpp"

#include <algorithm>

#include "core/array/gpu_share.hpp"
#include "core/record/preload/gpu_access.hpp"

namespace fftscope::record::cufft {

std::optional<Buffer> DescriptorArrays::fetch(Side side) {
  Descriptor& descriptor = *descriptors_.at(side);
  const auto wait = [&] {
    return std::ranges::all_of(std::span(descriptor.parts->devices).first(descriptor.parts->count),
                               wait_for_gpu);
  };
  natural_.resize(execution_.start.signature.batch *
                  std::max(layouts_[0].room[0].stride, layouts_[1].room[0].stride));
  return wait() && download(descriptor) && wait() ? std::optional(Buffer{&layouts_.at(side), natural_.data()})
                                                  : std::nullopt;
}

bool DescriptorArrays::download(Descriptor& descriptor) {
  const Signature& signature = execution_.start.signature;
  // cufftXtMemcpy refuses the input of a single real transform, whose real side has the room of its spectrum.
  if (signature.batch == 1 && signature.kind != Kind::c2c)
    return download_slabs(descriptor, layouts_.at(signature.kind == Kind::r2c ? output_side : input_side));
  constexpr int to_host = 1;
  const auto copy = reinterpret_cast<int (*)(int, void*, void*, int)>(
      symbol_beside(execution_.call.function.library.module, "cufftXtMemcpy"));
  return copy != nullptr && copy(plan_, natural_.data(), &descriptor, to_host) == 0;
}

bool DescriptorArrays::download_slabs(const Descriptor& descriptor, const Strided& spectrum) {
  // Axis 0 is the batch. Each GPU holds a slab of the next axis, or of the one after it when shuffled.
  const std::size_t split = descriptor.format == Descriptor::in_place_shuffled ? 2 : 1;
  if (spectrum.rank < 3 || descriptor.format < Descriptor::in_place) return false;
  const Strided::Axis outer = spectrum.axes()[split - 1];
  const Strided::Axis across = spectrum.axes()[split];
  const Descriptor::Parts& parts = *descriptor.parts;
  std::byte* target = natural_.data();
  std::vector<std::byte> slab;
  for (int gpu = 0; gpu < parts.count; ++gpu) {
    const std::int64_t run = gpu_share(across.length, parts.count, gpu) * across.stride;
    slab.resize(outer.length * run);
    const std::byte* address = parts.addresses.at(gpu);
    if (slab.size() > parts.bytes.at(gpu) ||
        !GpuAccess(nullptr, address).copy_now(slab.data(), address, std::ssize(slab)))
      return false;
    for (std::int64_t i = 0; i < outer.length; ++i)
      std::copy_n(slab.data() + i * run, run, target + i * outer.stride);
    target += run;
  }
  return true;
}

}  // namespace fftscope::record::cufft
