#pragma once

#include "core/compare/comparison.hpp"
#include "core/engine/fftw/fftw_engine.hpp"
#include "core/record/recording.hpp"

namespace fftscope {

/// Passes the calls that are plainly right, in a fraction of the time that a whole comparison takes to set
/// up. Its reference and its rule are the same, and its bounds are nowhere wider.
class QuickJudge {
 public:
  /// Nothing unless the call passes.
  std::optional<Assessment> passed(const CallSite& site, const CallData& data);

 private:
  /// What all calls of one transform have in common. It holds no arrays.
  struct Setup {
    Comparison comparison;
    PlanKey plan;
    RoundingModel model;
    double scale = 1;
  };

  const Setup& setup_for(const CallSite& site, const CallData& data);

  FftwEngine reference_{HostEngine::Arithmetic::wider};
  std::map<std::pair<record::Signature, Norm>, Setup> setups_;
};

}  // namespace fftscope
