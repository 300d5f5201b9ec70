#include "core/engine/cuda/multi_gpu_plan.hpp"

#include <fmt/format.h>

#include <bit>

#include "core/array/error.hpp"

namespace fftscope::cuda {
namespace {

/// The rule that applies to this kind of plan, and whether `key` keeps it.
std::pair<std::string, bool> size_rule(const PlanKey& key, int gpus) {
  if (key.batch > 1) return {"a batch needs at least one member for each GPU", key.batch >= gpus};
  if (key.sizes.size() > 1) {
    return {"the first two axes of a single transform need a length of at least 32",
            key.sizes[0] >= 32 && key.sizes[1] >= 32};
  }
  const Index least = gpus <= 4 ? 64 : (gpus <= 8 ? 128 : 1024);
  return {
      fmt::format(
          "a single 1-D transform must be c2c, on 2, 4, 8 or 16 GPUs, with a length that is a power of two "
          "of at least {}",
          least),
      key.transform == Transform::c2c && std::has_single_bit(static_cast<unsigned>(gpus)) &&
          key.sizes[0] >= least && std::has_single_bit(static_cast<std::uint64_t>(key.sizes[0]))};
}

}  // namespace

MultiGpuPlan::MultiGpuPlan(const CufftApi& api, const std::vector<std::unique_ptr<Device>>& devices,
                           const PlanKey& key)
    : api_(api),
      first_(*devices.front()),
      gpus_(static_cast<int>(devices.size())),
      key_(key),
      handle_(api, first_) {
  const std::string refusal =
      fmt::format("cuFFT cannot spread {} of {} over {} GPUs",
                  counted(key.batch, name_of(key.transform) + " transform"), format_shape(key.sizes), gpus_);
  if (const auto [rule, kept] = size_rule(key, gpus_); !kept)
    throw Unsupported(fmt::format("{}: {}.", refusal, rule));

  std::vector<int> ordinals;
  ordinals.reserve(devices.size());
  for (const auto& device : devices) ordinals.push_back(device->info().ordinal);
  api.check(api.set_gpus(handle(), gpus_, ordinals.data()),
            "joining the GPUs, which must be of one architecture,", first_);
  std::vector<std::size_t> work_sizes(gpus_);
  const cufftResult status = make_cufft_plan(api, handle(), key, work_sizes.data());
  if (status == CUFFT_INVALID_SIZE || status == CUFFT_NOT_SUPPORTED) {
    throw Unsupported(refusal +
                      ": each length must factor into primes of at most 127, or be at most 4096 in float32 "
                      "and 2048 in float64, and the last length of a real transform must be even.");
  }
  api.check(status, "planning " + format_shape(key.sizes), first_);
}

MultiGpuPlan::Descriptor MultiGpuPlan::allocate() const {
  const bool from_spectrum = key_.transform == Transform::c2r && !is_batch();
  const cufftXtSubFormat format = from_spectrum ? CUFFT_XT_FORMAT_INPLACE_SHUFFLED : CUFFT_XT_FORMAT_INPLACE;
  cudaLibXtDesc* descriptor = nullptr;
  const cufftResult status = api_.allocate_spread(handle(), &descriptor, format);
  if (status == CUFFT_ALLOC_FAILED)
    first_.throw_out_of_memory(key_.input().bytes() / gpus_, "each GPU's share");
  api_.check(status, "allocating", first_);
  return {descriptor, api_.free_spread};
}

std::optional<GpuOrder> MultiGpuPlan::order_of(const cudaLibXtDesc& descriptor) const {
  if (is_batch() || descriptor.subFormat != CUFFT_XT_FORMAT_INPLACE_SHUFFLED) return std::nullopt;
  if (!is_single_1d()) return GpuOrder::slabs(spectrum_sizes(), gpus_);
  // Before CUDA 13.3 this query can trap on any other kind of plan.
  cufftXt1dFactors factors{};
  api_.check(api_.query_plan(handle(), &factors, CUFFT_QUERY_1D_FACTORS), "querying a plan", first_);
  return GpuOrder::strings(key_.sizes[0], factors.factor2, static_cast<int>(factors.stringCount));
}

Index MultiGpuPlan::elements_on(int gpu, const cudaLibXtDesc& descriptor) const {
  const Shape sizes = spectrum_sizes();
  const Index points = element_count(sizes);
  if (is_batch()) return gpu_share(key_.batch, gpus_, gpu) * points;
  const Index split =
      sizes[!is_single_1d() && descriptor.subFormat == CUFFT_XT_FORMAT_INPLACE_SHUFFLED ? 1 : 0];
  return gpu_share(split, gpus_, gpu) * (points / split);
}

}  // namespace fftscope::cuda
