#pragma once

#include "core/engine/opencl/device.hpp"

namespace fftscope::opencl {

/// "1.2.26".
std::string vkfft_version();

/// VkFFT's kernels for one transform, none of whose lengths is 1. They are compiled once, and then read from
/// the cache.
class VkfftPlan {
 public:
  /// Throws Unsupported for a size that VkFFT refuses, and otherwise EngineError or OutOfMemory.
  VkfftPlan(const Device& device, const PlanKey& key);
  VkfftPlan(VkfftPlan&&) noexcept;
  VkfftPlan& operator=(VkfftPlan&&) noexcept;
  ~VkfftPlan();

  static bool is_cached(const Device& device, const PlanKey& key);
  /// The two are one block if the plan is in place.
  void execute(const std::byte* input, std::byte* output);
  void poison_work_area();

 private:
  class Application;
  std::unique_ptr<Application> application_;
};

}  // namespace fftscope::opencl
