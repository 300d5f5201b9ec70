#pragma once

#include "core/run/edit.hpp"

namespace fftscope {

/// One thing that an experiment does to the result of the step before. docs/steps.md describes each.
struct ExperimentStep {
  enum class Kind {
    convolve,
    correlate,
    wiener,
    richardson_lucy,
    filter,
    fft,
    ifft,
    nufft,
    nufft_adjoint,
    gridding,
    edit
  };

  /// Reads `NAME ARGUMENTS`, as --step takes them. Throws InputError.
  static ExperimentStep parse(std::string_view text);
  /// What `parse` reads as this step.
  [[nodiscard]] std::string text() const;
  /// The same for people, without the folder of a file.
  [[nodiscard]] std::string title() const;

  [[nodiscard]] bool has_kernel() const { return kind <= Kind::richardson_lucy; }
  [[nodiscard]] bool has_trajectory() const { return kind >= Kind::nufft && kind <= Kind::gridding; }
  [[nodiscard]] bool takes_samples() const { return kind == Kind::nufft_adjoint || kind == Kind::gridding; }
  /// Whether `operand` is the source of an array that must be loaded.
  [[nodiscard]] bool names_source() const;

  Kind kind = Kind::convolve;
  /// A kernel, a formula or a trajectory. Empty for the trajectory that the data comes with.
  std::string operand;
  /// Wiener's balance, or the iterations of Richardson-Lucy.
  double amount = 0;
  /// Of the picture that samples are turned into. Empty if it is left to the trajectory.
  Shape shape;
  Edit edit;

  bool operator==(const ExperimentStep&) const = default;
};

/// An edit goes by the name of its own kind.
template <>
struct Names<ExperimentStep::Kind> {
  static constexpr std::string_view noun = "step";
  static constexpr auto values = name_list("convolve", "correlate", "wiener", "richardson-lucy", "filter",
                                           "fft", "ifft", "nufft", "nufft-adjoint", "gridding");
};

}  // namespace fftscope
