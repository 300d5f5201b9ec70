#pragma once

#include "core/engine/fftw/fftw_engine.hpp"

namespace fftscope {

enum class Fault {
  /// With a prime factor above 127, only a plan's first execution computes anything.
  idle_repeats,
  /// Every second or third execution leaves a block of other values in its result.
  stale_block,
  destroyed_input,
  /// The inverse is not divided by N.
  unnormalised,
  wrong_direction,
  /// The product pairs a spectrum in the order of two GPUs with a kernel in natural order.
  gpu_order,
  flipped_kernel,
  /// One bin of each forward transform is off by a thousandth of the peak.
  bad_bin
};

template <>
struct Names<Fault> {
  static constexpr std::string_view noun = "injected fault";
  static constexpr auto values = name_list("idle-repeats", "stale-block", "destroyed-input", "unnormalised",
                                           "wrong-direction", "gpu-order", "flipped-kernel", "bad-bin");
};

/// The engines `injected:FAULT`: FFTW with one deliberate bug, for demonstrations and to prove the checks.
class FaultyEngine final : public FftwEngine {
 public:
  explicit FaultyEngine(Fault fault) : fault_(fault) {}

  [[nodiscard]] std::string label() const override { return "FFTW + injected " + name_of(fault_); }
  [[nodiscard]] Provenance provenance() const override;
  void forget_plans() override;
  /// Shortcuts would bypass the fault.
  Shortcuts* shortcuts() override { return nullptr; }
  void multiply(Buffer& data, const Buffer& factor, Scale scale) override;

 protected:
  void transform(const PlanKey& key, Buffer& input, Buffer& output) override;

 private:
  /// Replaces each real or imaginary part in [begin, end) by `change(part)`.
  void alter(Buffer& buffer, Index begin, Index end, const std::function<double(double)>& change);

  Fault fault_;
  PlanCache<int> executions_;
};

}  // namespace fftscope
