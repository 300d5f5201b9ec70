#pragma once

#include "core/run/edit.hpp"

namespace fftscope {

/// Adds element i to position i + `shift` of an array of zeros, modulo its sizes.
Array wrapped_into(const Array& kernel, const Shape& sizes, const Shape& shift);

/// A kernel given as NAME:ARGS.
class NamedKernel {
 public:
  enum class Kind {
    gaussian,
    box,
    disk,
    sobel_x,
    laplacian,
    sharpen,
    motion,
    delta,
    lowpass,
    highpass,
    bandpass,
    poisson
  };

  /// Nothing if `text` does not start with a kernel's name. Throws InputError for wrong arguments.
  static std::optional<NamedKernel> parse(std::string_view text);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::vector<double>& arguments() const { return arguments_; }
  [[nodiscard]] Domain domain() const { return kind_ >= Kind::lowpass ? Domain::frequency : Domain::space; }

  /// A kernel in space, as float64 with `rank` axes.
  [[nodiscard]] Array samples(int rank) const;
  /// A kernel in k-space.
  [[nodiscard]] Array transfer(const SpectrumGrid& grid) const;

 private:
  NamedKernel(Kind kind, std::vector<double> arguments) : kind_(kind), arguments_(std::move(arguments)) {}

  Kind kind_;
  std::vector<double> arguments_;
};

template <>
struct Names<NamedKernel::Kind> {
  static constexpr std::string_view noun = "kernel";
  static constexpr auto values = name_list("gaussian", "box", "disk", "sobel-x", "laplacian", "sharpen",
                                           "motion", "delta", "lowpass", "highpass", "bandpass", "poisson");
};

}  // namespace fftscope
