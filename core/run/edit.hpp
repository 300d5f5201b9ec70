#pragma once

#include "core/array/array.hpp"

namespace fftscope {

/// Cycles per sample along the last transformed axes. Axes before those count as 0.
using Frequency = std::vector<double>;

/// One change to k-space, made just before the inverse transform.
struct Edit {
  enum class Kind {
    lowpass,          ///< Keeps radii up to `amount`.
    highpass,         ///< Keeps radii above `amount`.
    bandpass,         ///< Keeps radii above `amount` and up to `upper`.
    erase,            ///< Zeroes a ball of radius `amount` round each of `points`.
    spike,            ///< Adds `amount` times the spectrum's L2 norm at each of `points`.
    noise,            ///< Adds Gaussian noise of `amount` times the spectrum's rms.
    undersample,      ///< Keeps every `amount`-th line along `axis`.
    partial_fourier,  ///< Keeps the fraction `amount` of `axis`, from its positive end.
    hann
  };

  Kind kind = Kind::lowpass;
  double amount = 0;
  double upper = 0;
  /// Counted among the transformed axes.
  int axis = 0;
  std::vector<Frequency> points;
  std::uint64_t seed = 0;
  /// The coil or slice that it changes: a position along each axis that is not transformed, or `everywhere`.
  /// Empty for the whole array.
  Shape within;

  static constexpr Index everywhere = -1;

  bool operator==(const Edit&) const = default;
};

template <>
struct Names<Edit::Kind> {
  static constexpr std::string_view noun = "k-space edit";
  static constexpr auto values = name_list("lowpass", "highpass", "bandpass", "erase", "spike", "noise",
                                           "undersample", "partial-fourier", "hann");
};

/// The bins of a batch of spectra, zero frequency first.
struct SpectrumGrid {
  Index batch = 1;
  /// The lengths of the transform.
  Shape sizes;
  /// The lengths that are stored, which differ for a half spectrum.
  Shape bins;
  ElementType type;
  /// The lengths of the axes that make up the batch, for edits that change only some members.
  Shape members;

  /// One member, whose value at each bin is `value_at(frequency)`.
  [[nodiscard]] Array sample(const std::function<double(std::span<const double>)>& value_at) const;
};

/// Any series of edits comes to `spectrum * mask + addend`.
struct EditOperands {
  /// One member, unless an edit changes only some.
  Array mask;
  /// Empty if no edit adds anything.
  Array addend;
};

enum class Symmetry { hermitian, free };

/// `spectrum_l2` is a typical member's norm, and is only called for edits that add something.
EditOperands compose_edits(const std::vector<Edit>& edits, const SpectrumGrid& grid, Symmetry symmetry,
                           const std::function<double()>& spectrum_l2);

}  // namespace fftscope
