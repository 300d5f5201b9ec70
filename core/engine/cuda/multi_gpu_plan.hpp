#pragma once

#include "core/array/gpu_order.hpp"
#include "core/engine/cuda/cufft_api.hpp"

namespace fftscope::cuda {

/// One cufftXt plan over several GPUs, always in place, and how it spreads an array over them.
class MultiGpuPlan {
 public:
  using Descriptor = std::unique_ptr<cudaLibXtDesc, decltype(&cufftXtFree)>;

  /// Throws Unsupported, stating the rule, for sizes that cuFFT refuses.
  MultiGpuPlan(const CufftApi& api, const std::vector<std::unique_ptr<Device>>& devices, const PlanKey& key);

  [[nodiscard]] cufftHandle handle() const { return handle_.get(); }
  /// A batch is dealt out whole, member by member. Only a single transform is split and permuted.
  [[nodiscard]] bool is_batch() const { return key_.batch > 1; }
  [[nodiscard]] bool is_single_1d() const { return !is_batch() && key_.sizes.size() == 1; }

  /// In the order that the plan takes its input in, with room for its output too.
  [[nodiscard]] Descriptor allocate() const;
  /// The order of the complex values in `descriptor`, unless it is the natural one.
  [[nodiscard]] std::optional<GpuOrder> order_of(const cudaLibXtDesc& descriptor) const;
  /// How many of those complex values one GPU holds.
  [[nodiscard]] Index elements_on(int gpu, const cudaLibXtDesc& descriptor) const;

 private:
  [[nodiscard]] Shape spectrum_sizes() const {
    return key_.transform == Transform::c2c ? key_.sizes : half_sizes(key_.sizes);
  }

  const CufftApi& api_;
  const Device& first_;
  int gpus_;
  PlanKey key_;
  CufftHandle handle_;
};

}  // namespace fftscope::cuda
