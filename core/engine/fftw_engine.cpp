#include "core/engine/fftw_engine.hpp"

namespace fftscope {

std::string FftwEngine::label() const {
  return arithmetic() == Arithmetic::wider ? "Reference" : "FFTW " + split(fftw_build(), '-').front();
}

Provenance FftwEngine::provenance() const {
  Provenance provenance{{"device", cpu_name()},
                        {"library", "FFTW " + fftw_build()},
                        {"threads", std::to_string(thread_count())},
                        {"planner", used_wisdom_ ? "wisdom" : "estimate"}};
  if (arithmetic() == Arithmetic::wider) provenance["arithmetic"] = "one precision higher";
  return provenance;
}

const FftwPlan& FftwEngine::plan_for(const PlanKey& key) {
  return plans_.get(key, [&] { return FftwPlan(key, width_for(key.precision)); });
}

void FftwEngine::plan(const PlanKey& key) { used_wisdom_ = plan_for(key).from_wisdom(); }

void FftwEngine::transform_memory(const PlanKey& key, std::byte* input, std::byte* output) {
  plan_for(key).execute(input, output);
}

}  // namespace fftscope
