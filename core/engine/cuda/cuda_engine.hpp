#pragma once

#include "core/engine/cuda/cufft_api.hpp"
#include "core/engine/cuda/transfers.hpp"
#include "core/engine/plan_cache.hpp"

namespace fftscope::cuda {

/// cuFFT on one GPU. Everything runs on the device's one stream.
class CudaEngine final : public Engine {
 public:
  CudaEngine(int ordinal, const std::string& cufft_path)
      : device_(ordinal), api_(cufft_path), transfers_(device_) {}

  [[nodiscard]] std::string label() const override;
  [[nodiscard]] Provenance provenance() const override;
  [[nodiscard]] bool offers(const NumberFormat& format) const override;

  BufferPtr upload(const Array& array) override;
  Array download(const Buffer& buffer) override;
  Array staged(const Array& array) override { return transfers_.pinned_copy(array); }
  BufferPtr allocate(const Layout& layout) override;
  BufferPtr clone(const Buffer& buffer) override;
  void poison(Buffer& buffer) override;
  void plan(const PlanKey& key) override { plan_for(key); }
  void forget_plans() override;
  void poison_work_area(const PlanKey& key) override;
  void multiply(Buffer& data, const Buffer& factor, Scale scale) override;
  void add(Buffer& data, const Buffer& term) override;
  void combine(Buffer& data, const Buffer& operand, Combination how) override;
  BufferPtr resample(const Buffer& source, const Stencils& stencils, Resample direction) override;
  void synchronize() override { device_.synchronize(); }

 protected:
  BufferPtr gather(const Buffer& source, const Layout& target, const Gather& gather) override;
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
  void poison_bytes(std::byte* address, std::size_t bytes) const;

  Device device_;
  CufftApi api_;
  Transfers transfers_;
  PlanCache<Plan> plans_;
};

}  // namespace fftscope::cuda
