#pragma once

#include "core/engine/host_engine.hpp"

namespace fftscope {

/// Owns one FFTW plan. Planning never times anything: it uses the wisdom in the user's cache where
/// there is some, and FFTW's estimate otherwise.
class FftwPlan {
 public:
  FftwPlan(const PlanKey& key, Width width);

  /// Both must have storage_alignment.
  void execute(std::byte* input, std::byte* output) const { execute_(input, output); }
  [[nodiscard]] bool from_wisdom() const { return from_wisdom_; }
  /// The algorithms that FFTW chose, in its own notation.
  [[nodiscard]] std::string description() const { return describe_(); }

 private:
  std::function<void(std::byte*, std::byte*)> execute_;
  std::function<std::string()> describe_;
  bool from_wisdom_ = false;
};

/// Lets FFTW time its algorithms for `key`, which takes seconds, and keeps the outcome in the user's cache.
void learn_fftw_wisdom(const PlanKey& key, Width width);

/// "3.3.10-sse2-avx".
std::string fftw_build();

}  // namespace fftscope
