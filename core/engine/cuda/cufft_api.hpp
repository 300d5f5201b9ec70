#pragma once

#include <cufftXt.h>

#include "core/engine/cuda/device.hpp"
#include "core/engine/cufft_builds.hpp"

namespace fftscope::cuda {

/// The functions of one cuFFT build. Nothing links to cuFFT, so several builds can be used at once.
struct CufftApi {
  explicit CufftApi(const std::string& path) : build(open_cufft(path)) {}

  /// Throws the error that `status` stands for.
  void check(cufftResult status, std::string_view doing, const Device& device) const;
  [[nodiscard]] void* symbol(const char* name) const;

  CufftBuild build;

#define FFTSCOPE_CUFFT(function) reinterpret_cast<decltype(&(function))>(symbol(#function))
  decltype(&cufftCreate) create = FFTSCOPE_CUFFT(cufftCreate);
  decltype(&cufftDestroy) destroy = FFTSCOPE_CUFFT(cufftDestroy);
  decltype(&cufftSetAutoAllocation) set_auto_allocation = FFTSCOPE_CUFFT(cufftSetAutoAllocation);
  decltype(&cufftMakePlanMany64) make_plan = FFTSCOPE_CUFFT(cufftMakePlanMany64);
  decltype(&cufftXtMakePlanMany) make_typed_plan = FFTSCOPE_CUFFT(cufftXtMakePlanMany);
  decltype(&cufftSetWorkArea) set_work_area = FFTSCOPE_CUFFT(cufftSetWorkArea);
  decltype(&cufftSetStream) set_stream = FFTSCOPE_CUFFT(cufftSetStream);
  decltype(&cufftXtExec) execute = FFTSCOPE_CUFFT(cufftXtExec);
  decltype(&cufftXtSetGPUs) set_gpus = FFTSCOPE_CUFFT(cufftXtSetGPUs);
  decltype(&cufftXtMalloc) allocate_spread = FFTSCOPE_CUFFT(cufftXtMalloc);
  decltype(&cufftXtFree) free_spread = FFTSCOPE_CUFFT(cufftXtFree);
  decltype(&cufftXtMemcpy) copy_spread = FFTSCOPE_CUFFT(cufftXtMemcpy);
  decltype(&cufftXtExecDescriptor) execute_spread = FFTSCOPE_CUFFT(cufftXtExecDescriptor);
  decltype(&cufftXtQueryPlan) query_plan = FFTSCOPE_CUFFT(cufftXtQueryPlan);
#undef FFTSCOPE_CUFFT
};

/// Owns a plan's handle.
class CufftHandle {
 public:
  CufftHandle(const CufftApi& api, const Device& device) : destroy_(api.destroy) {
    api.check(api.create(&handle_), "creating a plan", device);
  }
  CufftHandle(const CufftHandle&) = delete;
  CufftHandle& operator=(const CufftHandle&) = delete;
  ~CufftHandle() { destroy_(handle_); }

  [[nodiscard]] cufftHandle get() const { return handle_; }

 private:
  decltype(&cufftDestroy) destroy_;
  cufftHandle handle_ = 0;
};

/// Plans `key` in cuFFT's basic layout, and writes one work size for each GPU of the plan.
cufftResult make_cufft_plan(const CufftApi& api, cufftHandle handle, const PlanKey& key,
                            std::size_t* work_sizes);

inline int cufft_direction(const PlanKey& key) {
  return key.direction == Direction::forward ? CUFFT_FORWARD : CUFFT_INVERSE;
}

/// cuFFT uses one plan for both directions and both placements.
inline PlanKey cufft_plan_key(PlanKey key) {
  key.direction = Direction::forward;
  key.placement = Placement::in_place;
  return key;
}

}  // namespace fftscope::cuda
