#pragma once

#include "core/experiment/experiment.hpp"
#include "core/experiment/run.hpp"

namespace fftscope {

/// An experiment made ready for any engine: defaults resolved, operands checked and rounded to the
/// working precision, and the transformed axes moved behind one batch axis.
struct Problem {
  /// Throws InputError if the options do not fit each other or the data.
  Problem(Experiment asked, Operands loaded);

  [[nodiscard]] Precision precision() const { return *experiment.precision; }
  [[nodiscard]] bool is_real() const { return experiment.transform != Transform::c2c; }
  [[nodiscard]] bool has_forward() const { return experiment.operation != Operation::ifft; }
  [[nodiscard]] bool has_inverse() const { return experiment.operation != Operation::fft; }
  [[nodiscard]] Index points() const { return element_count(sizes); }

  [[nodiscard]] std::vector<Stage> stages() const;
  [[nodiscard]] Domain domain_of(Stage stage) const;
  [[nodiscard]] PlanKey plan(Direction direction) const;
  [[nodiscard]] PlanKey kernel_plan() const;
  [[nodiscard]] std::vector<PlanKey> plans() const;
  [[nodiscard]] SpectrumGrid grid() const;

  /// Turns an engine's batch back into the user's axes, and says what it means.
  [[nodiscard]] Array presented(Stage stage, const Array& batched) const;

  Experiment experiment;
  Operands operands;

  // Each of these has the batch as its first axis, and is empty if it is not used.
  Array input;
  Array kernel;
  /// A kernel in k-space.
  Array transfer;
  EditOperands edits;

  Index batch = 1;
  /// The lengths of the transform, padding included.
  Shape sizes;
  Shape output_sizes;
  /// As Engine::pad and Engine::crop take them. `centring` is the shift of a centred transform, or zeros.
  Shape centring;
  Shape kernel_origin;
  Shape output_origin;

 private:
  void place_kernel();
  void place_linear_kernel();
  void place_transfer();
};

}  // namespace fftscope
