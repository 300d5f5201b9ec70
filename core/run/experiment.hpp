#pragma once

#include <map>
#include "core/run/experiment_step.hpp"
#include "core/transform/transform_spec.hpp"

namespace fftscope {

template <>
struct Names<KernelOrigin> {
  static constexpr std::string_view noun = "kernel origin";
  static constexpr auto values = name_list("middle", "corner");
};

template <>
struct Names<Operation> {
  static constexpr std::string_view noun = "operation";
  static constexpr auto values = name_list("convolve", "fft", "ifft", "roundtrip", "hfft", "ihfft", "dct1",
                                           "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4", "idct1",
                                           "idct2", "idct3", "idct4", "idst1", "idst2", "idst3", "idst4");
};

template <>
struct Names<Mode> {
  static constexpr std::string_view noun = "boundary mode";
  static constexpr auto values = name_list("circular", "same", "full", "valid");
};

/// What to compute, or how results were made. Whatever is empty is inferred from those results, or else takes
/// a default that depends on the data.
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
  std::optional<Norm> norm;
  // The next six are for a single transform, and mean what they do in TransformSpec.
  Shape lengths;
  std::optional<Keep> keep;
  /// `centered` states both.
  std::optional<Shift> input_shift;
  std::optional<Shift> output_shift;
  std::optional<Packing> packing;
  std::optional<Orthogonalize> orthogonalize;
  /// Set for work in half precision or fixed point, whose values are held in `precision`.
  std::optional<NumberFormat> narrow_format;
  std::optional<KernelOrigin> kernel_origin;
  /// The relative L2 accuracy of an approximate method, or zero for an exact one.
  double tolerance = 0;

  /// If there are any, they take the place of the operation and its kernel, and the edits follow them.
  std::vector<ExperimentStep> steps;

  /// The format of the work, if it is stated.
  [[nodiscard]] std::optional<NumberFormat> format() const;
  void set_format(const std::optional<NumberFormat>& format);

  bool operator==(const Experiment&) const = default;
};

/// The arrays that an experiment names.
struct Operands {
  Array input;
  /// Empty for a named kernel, unless its samples were stored.
  Array kernel;
  /// The arrays that steps name, by their sources. The input's own trajectory has an empty one.
  std::map<std::string, Array> of_steps;
};

/// All that an experiment does, in order, whether it is stated as steps or as one operation.
std::vector<ExperimentStep> steps_of(const Experiment& experiment);
/// The sources of the files that its steps name.
std::vector<std::string> step_sources(const Experiment& experiment);

/// The keys of a single transform's conventions, the tolerance and the steps are written only if they are
/// set.
std::string experiment_to_json(const Experiment& experiment);
/// Missing keys are taken from `defaults`. Throws InputError for unknown keys and wrong values.
Experiment experiment_from_json(std::string_view text, const Experiment& defaults = {});

}  // namespace fftscope
