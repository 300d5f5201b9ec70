#pragma once

#include "core/run/problem.hpp"
#include "core/verdict/rounding.hpp"

namespace fftscope {

/// Follows the exact stages of a problem in order, and gives each the limits that the rounding of all
/// stages so far can reach.
class BoundTracker {
 public:
  BoundTracker(const Problem& problem, NumberFormat format);

  /// A linear convolution's output before it is cropped, with the batch as its first axis.
  void note_uncropped(const Array& batched);
  /// `exact` is complex, whatever the experiment keeps of it.
  ErrorBounds next(Stage stage, const Array& exact);

 private:
  struct Member {
    OperandSizes operands;
    std::optional<Magnitude> uncropped;
    ErrorBound previous_stage;
    ErrorBound previous_round;
  };

  void note_kernel_spectrum(const Magnitude& size);
  void note_range(Stage stage, const std::vector<Magnitude>& sizes);
  ErrorBound advance(Member& member, Stage stage, const Magnitude& size) const;
  /// The norm in space of what has this norm in k-space.
  [[nodiscard]] double norm_in_space(double spectrum_l2) const;

  const Problem& problem_;
  NumberFormat format_;
  RoundingModel model_;
  std::vector<Member> members_;
  bool may_overflow_ = false;
};

}  // namespace fftscope
