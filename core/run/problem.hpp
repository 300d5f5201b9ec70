#pragma once

#include "core/run/experiment.hpp"
#include "core/run/run.hpp"

namespace fftscope {

/// An experiment made ready for any engine: defaults resolved, operands checked and rounded to the
/// working precision, and the transformed axes moved behind one batch axis.
struct Problem {
  /// Throws InputError if the options do not fit each other or the data.
  Problem(Experiment asked, Operands loaded);

  [[nodiscard]] Precision precision() const { return *experiment.precision; }
  [[nodiscard]] bool is_real() const { return experiment.transform != Transform::c2c; }
  [[nodiscard]] bool has_forward() const { return !transform || transform->direction == Direction::forward; }
  [[nodiscard]] bool has_inverse() const { return !transform || transform->direction == Direction::inverse; }
  [[nodiscard]] Index points() const { return element_count(sizes); }

  [[nodiscard]] std::vector<Stage> stages() const;
  [[nodiscard]] Domain domain_of(Stage stage) const;
  [[nodiscard]] PlanKey plan(Direction direction) const;
  [[nodiscard]] PlanKey kernel_plan() const;
  [[nodiscard]] std::vector<PlanKey> plans() const;
  [[nodiscard]] SpectrumGrid grid() const;
  /// How many times larger a stage is under the experiment's norm than under NumPy's default.
  [[nodiscard]] double gain(Stage stage) const;
  /// The part of it that only the reference can compute; empty if the engines can compute all of it.
  [[nodiscard]] std::string beyond_engines() const;

  /// Turns an engine's batch back into the user's axes, and says what it means.
  [[nodiscard]] Array presented(Stage stage, const Array& batched) const;
  /// A presented stage as a program would hold it: of the output, only what the experiment keeps.
  [[nodiscard]] Array kept(Stage stage, const Array& presented) const;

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
  /// As Engine::pad and Engine::crop take them. `centring` is the shift of the input, or zeros.
  Shape centring;
  Shape kernel_origin;
  Shape output_origin;
  /// Set unless the operation is a convolution or a round trip.
  std::optional<TransformSpec> transform;

 private:
  [[nodiscard]] std::vector<AxisLabel> labels_at(Stage stage) const;
  void place_single_transform();
  void place_kernel();
  void place_linear_kernel();
  void place_transfer();
};

}  // namespace fftscope
