#pragma once

#include "core/diagnosis/hypothesis.hpp"

/// The two sides in k-space, for the causes that lie in what is done to a spectrum.
namespace fftscope {

/// Which frequency each element of a spectrum holds.
class FrequencyGrid {
 public:
  /// `full_length` is the real length of the last of `axes` in a half spectrum, and otherwise zero.
  FrequencyGrid(Shape shape, Axes axes, bool is_centered, Index full_length);

  [[nodiscard]] const Axes& axes() const { return axes_; }
  [[nodiscard]] bool is_halved(int axis) const { return full_length_ > 0 && axis == axes_.back(); }
  /// The length of the transform along this axis.
  [[nodiscard]] Index period(int axis) const { return is_halved(axis) ? full_length_ : shape_[axis]; }
  /// In cycles for each period, and negative from the middle on as in NumPy.
  [[nodiscard]] Index frequency(Index element, int axis) const;
  [[nodiscard]] bool is_nyquist(Index element, int axis) const {
    return 2 * std::abs(frequency(element, axis)) == period(axis);
  }
  [[nodiscard]] bool is_zero(Index element) const;

 private:
  Shape shape_;
  Shape strides_;
  Axes axes_;
  bool is_centered_;
  Index full_length_;
};

/// A way to measure how far out a frequency is, in cycles for each sample.
struct MaskShape {
  std::string name;
  std::function<double(Index)> distance;
};

std::vector<MaskShape> mask_shapes(const FrequencyGrid& grid);

struct Spectra {
  Array expected;
  Array actual;
  FrequencyGrid grid;
  /// The sides are in space, and these are their transforms.
  bool were_transformed = false;

  /// The hypothesis that the actual side has these bins.
  [[nodiscard]] Hypothesis remade(const Evidence& evidence, std::string detail,
                                  const std::function<Complex(Index)>& bin) const;
};

/// The sides as they are, in each way that they can be spectra.
std::vector<Spectra> as_spectra(const Evidence& evidence);
/// Their transforms; nothing if they are known to be spectra already, or if neither can be the other
/// filtered.
std::optional<Spectra> transformed_sides(const Evidence& evidence);
/// Both of the above.
std::vector<Spectra> all_spectra(const Evidence& evidence);

/// Whether the sides may be inverse transforms of phases or logarithms, as a phase correlation or a cepstrum
/// is. One bin of nearly zero then leaves a wave of any size in them.
bool has_sensitive_bins(const Evidence& evidence);

}  // namespace fftscope
