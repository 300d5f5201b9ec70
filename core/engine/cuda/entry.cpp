#include "core/engine/cuda/multi_gpu_engine.hpp"

namespace fftscope::cuda {
namespace {

class Core final : public CudaCore {
 public:
  [[nodiscard]] std::vector<GpuInfo> gpus() const override { return list_gpus(); }

  [[nodiscard]] std::unique_ptr<Engine> make_engine(const std::vector<int>& ordinals,
                                                    const std::string& cufft_path) const override {
    if (ordinals.size() == 1) return std::make_unique<CudaEngine>(ordinals.front(), cufft_path);
    return std::make_unique<MultiGpuEngine>(ordinals, cufft_path);
  }
};

}  // namespace

extern "C" const CudaCore* fftscope_cuda_core() {
  static const Core core;
  return &core;
}

}  // namespace fftscope::cuda
