#pragma once

#include "core/engine/host_engine.hpp"

namespace fftscope {

/// How FFTW chooses its algorithms. Measuring takes seconds, and need not choose the same ones twice.
enum class Planner { estimate, measure };

/// Owns one FFTW plan.
class FftwPlan {
 public:
  FftwPlan(const PlanKey& key, Width width, Planner planner = Planner::estimate);

  /// Both must have storage_alignment.
  void execute(std::byte* input, std::byte* output) const { execute_(input, output); }

  /// The algorithms that FFTW chose, in its own notation.
  [[nodiscard]] std::string description() const { return describe_(); }

 private:
  std::function<void(std::byte*, std::byte*)> execute_;
  std::function<std::string()> describe_;
};

/// "3.3.10-sse2-avx".
std::string fftw_build();

}  // namespace fftscope
