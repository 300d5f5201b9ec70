#pragma once

#include "core/engine/fftw/fftw_plan.hpp"
#include "core/engine/plan_cache.hpp"
#include "core/engine/shortcuts.hpp"

namespace fftscope {

/// The engine `fftw`, and with wider arithmetic the engine `reference`.
class FftwEngine : public HostEngine, public Shortcuts {
 public:
  explicit FftwEngine(Arithmetic arithmetic = Arithmetic::as_asked, Planner planner = Planner::estimate)
      : HostEngine(arithmetic), planner_(planner) {}

  [[nodiscard]] std::string label() const override;
  [[nodiscard]] Provenance provenance() const override;
  void plan(const PlanKey& key) override;
  void forget_plans() override { plans_.clear(); }
  Shortcuts* shortcuts() override { return this; }

 protected:
  void transform_memory(const PlanKey& key, std::byte* input, std::byte* output) override;

 private:
  const FftwPlan& plan_for(const PlanKey& key);

  // These are in fftw_shortcuts.cpp.
  void plan_in_parts(const PlanKey& key) override;
  BufferPtr padded_spectrum(const Buffer& source, const PlanKey& key, const Shape& origin) override;
  BufferPtr convolved(const Buffer& source, const Convolution& convolution) override;
  /// The result is transformed along the last axis only.
  BufferPtr pad_and_transform_rows(const Buffer& source, const PlanKey& key, const Shape& origin);
  BufferPtr invert_and_crop_rows(const Buffer& spectra, const Convolution& convolution);

  PlanCache<FftwPlan> plans_;
  Planner planner_;
};

}  // namespace fftscope
