#pragma once

#include "core/engine/fftw/fftw_plan.hpp"
#include "core/engine/plan_cache.hpp"

namespace fftscope {

/// The engine `fftw`, and with wider arithmetic the engine `reference`.
class FftwEngine : public HostEngine {
 public:
  explicit FftwEngine(Arithmetic arithmetic = Arithmetic::as_asked, Planner planner = Planner::estimate)
      : HostEngine(arithmetic), planner_(planner) {}

  [[nodiscard]] std::string label() const override;
  [[nodiscard]] Provenance provenance() const override;
  void plan(const PlanKey& key) override;
  void forget_plans() override { plans_.clear(); }

 protected:
  void transform_memory(const PlanKey& key, std::byte* input, std::byte* output) override;

 private:
  const FftwPlan& plan_for(const PlanKey& key);

  PlanCache<FftwPlan> plans_;
  Planner planner_;
};

}  // namespace fftscope
