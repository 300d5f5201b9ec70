#pragma once

#include "core/engine/cuda/cuda_engine.hpp"
#include "core/engine/cuda/multi_gpu_plan.hpp"
#include "core/engine/fftw/fftw_engine.hpp"

namespace fftscope::cuda {

/// cufftXt over several GPUs. An array may be too large for one of them, so padding and cropping happen
/// on the host. From a transform on, it stays spread over the GPUs, in whatever order cuFFT left it.
class MultiGpuEngine final : public Engine {
 public:
  MultiGpuEngine(const std::vector<int>& ordinals, const std::string& cufft_path);

  [[nodiscard]] std::string label() const override;
  [[nodiscard]] Provenance provenance() const override;

  BufferPtr upload(const Array& array) override;
  Array download(const Buffer& buffer) override;
  std::optional<Array> download_permuted(const Buffer& buffer) override;
  BufferPtr allocate(const Layout& layout) override;
  BufferPtr clone(const Buffer& buffer) override;
  void poison(Buffer& buffer) override;
  void plan(const PlanKey& key) override;
  void forget_plans() override;
  void multiply(Buffer& data, const Buffer& factor, Scale scale) override;
  void add(Buffer& data, const Buffer& term) override;
  void combine(Buffer& data, const Buffer& operand, Combination how) override;
  BufferPtr resample(const Buffer& source, const Stencils& stencils, Resample direction) override;
  BufferPtr compacted(BufferPtr result) override { return upload(download(*result)); }
  void synchronize() override;

 protected:
  BufferPtr gather(const Buffer& source, const Layout& target, const Gather& gather) override;
  void transform(const PlanKey& key, Buffer& input, Buffer& output) override;

 private:
  struct Spreadable;
  /// Given a device, its part of the data and of the operand, and the elements in each.
  using Combine = std::function<void(const Device&, void*, const void*, Index, Index)>;

  std::shared_ptr<MultiGpuPlan> plan_for(const PlanKey& key);
  MultiGpuPlan::Descriptor copy_of(const Spreadable& buffer);
  MultiGpuPlan::Descriptor input_for(const MultiGpuPlan& plan, const PlanKey& key, Spreadable& input);
  void combine_spread(Spreadable& data, const Spreadable& operand, const Combine& apply);
  void check(cufftResult status, std::string_view doing) const {
    api_.check(status, doing, *devices_.front());
  }

  CudaEngine single_;
  FftwEngine host_;  // Only pads, crops and multiplies what is not on the GPUs.
  std::vector<std::unique_ptr<Device>> devices_;
  CufftApi api_;
  PlanCache<std::shared_ptr<MultiGpuPlan>> plans_;
};

}  // namespace fftscope::cuda
