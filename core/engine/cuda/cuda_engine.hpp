#pragma once

#include "core/engine/cuda/cufft_api.hpp"
#include "core/engine/cuda/transfers.hpp"
#include "core/engine/device/device_engine.hpp"
#include "core/engine/plan_cache.hpp"

namespace fftscope::cuda {

/// cuFFT on one GPU. Everything runs on the device's one stream.
class CudaEngine final : public DeviceEngine {
 public:
  CudaEngine(int ordinal, const std::string& cufft_path)
      : device_(ordinal), api_(cufft_path), transfers_(device_) {}

  [[nodiscard]] std::string label() const override;
  [[nodiscard]] Provenance provenance() const override;
  [[nodiscard]] bool offers(const NumberFormat& format) const override;

  Array staged(const Array& array) override { return transfers_.pinned_copy(array); }
  void plan(const PlanKey& key) override { plan_for(key); }
  void forget_plans() override;
  void poison_work_area(const PlanKey& key) override;

 protected:
  ComputeDevice& device() override { return device_; }
  void write_array(const Array& array, std::byte* to) override { transfers_.upload(array, to); }
  Array read_array(const std::byte* from, const Shape& shape, ElementType type) override;
  void transform(const PlanKey& key, Buffer& input, Buffer& output) override;

 private:
  struct Plan {
    std::unique_ptr<CufftHandle> handle;
    std::size_t work_bytes = 0;
    /// Held only from being poisoned to the next execution.
    Storage next_work_area;
  };

  Plan& plan_for(const PlanKey& key);
  void execute_plan(const PlanKey& key, std::byte* input, std::byte* output);
  /// Between buffers of float32, through ones of 16 bits.
  void transform_in_half(const PlanKey& key, const Buffer& input, Buffer& output);

  Device device_;
  CufftApi api_;
  Transfers transfers_;
  PlanCache<Plan> plans_;
};

}  // namespace fftscope::cuda
