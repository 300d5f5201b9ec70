#pragma once

#include "core/engine/plan.hpp"
#include "core/experiment/edit.hpp"

namespace fftscope {

enum class Operation { convolve, fft, ifft, roundtrip };
enum class Mode { circular, same, full, valid };

template <>
struct Names<Operation> {
  static constexpr std::string_view noun = "operation";
  static constexpr auto values = name_list("convolve", "fft", "ifft", "roundtrip");
};

template <>
struct Names<Mode> {
  static constexpr std::string_view noun = "boundary mode";
  static constexpr auto values = name_list("circular", "same", "full", "valid");
};

/// What to compute. Whatever is empty takes a default that depends on the data.
struct Experiment {
  /// A source, as on the command line.
  std::string input;
  Operation operation = Operation::convolve;
  /// A named kernel or a source.
  std::string kernel = "gaussian:2";
  /// Of a kernel file.
  Domain kernel_domain = Domain::space;
  Mode mode = Mode::circular;
  Axes axes;
  bool centered = false;
  std::optional<Precision> precision;
  std::optional<Transform> transform;
  Placement placement = Placement::out_of_place;
  /// The real length of a lone C2R transform.
  Index length = 0;
  /// The lengths that a linear convolution is padded to.
  Shape padded;
  std::vector<Edit> edits;
  /// What the edits keep for real data.
  Symmetry symmetry = Symmetry::hermitian;
  /// Each round after the first takes the previous output as its input.
  int iterations = 1;

  bool operator==(const Experiment&) const = default;
};

/// The arrays that an experiment names.
struct Operands {
  Array input;
  /// Empty for a named kernel, unless its samples were stored.
  Array kernel;
};

std::string experiment_to_json(const Experiment& experiment);
/// Missing keys take their defaults. Throws InputError for unknown keys and wrong values.
Experiment experiment_from_json(std::string_view text);

}  // namespace fftscope
