#pragma once

#include "core/array/rearrange.hpp"
#include "core/transform/fourier.hpp"
#include "core/view/view_spec.hpp"

namespace fftscope {

/// Takes a block of an array through k-space and the edits. A block spans the transformed axes and some
/// others. Blocks are worked on in FFT order: the transformed axes come last, each with its origin first.
class FourierBlock {
 public:
  enum Part {
    /// The array's own domain, after the edits.
    stored,
    transformed,
    /// The image of partial Fourier data, with the missing lines made from their conjugates.
    synthesized,
    part_count
  };

  /// `spanned` includes the transformed axes.
  FourierBlock(Array array, ViewSpec spec, const Axes& spanned);

  /// Each part of the block at `position` along the other axes, in FFT order. `synthesized` may be empty.
  [[nodiscard]] std::vector<Array> parts_at(const Shape& position);
  /// A part in the array's order of axes, with length 1 along those that it does not span. Zero frequency is
  /// in the middle if `centres_kspace` is set or the array is centred, and otherwise at index 0.
  [[nodiscard]] Array laid_out(const Array& values, Part part, bool centres_kspace) const;

 private:
  [[nodiscard]] Array gathered(const Shape& position) const;
  [[nodiscard]] Array edited(Array kspace, const Shape& position);
  [[nodiscard]] Array zero_filled(const Array& kspace) const;
  [[nodiscard]] Array image_of(const Array& kspace) const;
  [[nodiscard]] Array conjugate_synthesis(const Array& kspace, const Edit& partial) const;
  [[nodiscard]] Array scan_factor() const;
  [[nodiscard]] SpectrumGrid grid() const;

  Array array_;
  ViewSpec spec_;
  Axes fourier_;
  /// The spanned axes in FFT order.
  Axes order_;
  /// The lengths along those axes, before and after zero filling.
  Shape lengths_;
  Shape filled_;
  ElementType type_;
  std::optional<Edit> partial_;
  /// The image is real, since the array is and every edit is mirrored.
  bool stays_real_ = false;
  std::optional<Fourier> forward_;
  std::optional<Fourier> inverse_;
  Array scan_;
  /// The edits of the last block, and their mask and addend, which the next block can often use again.
  std::vector<Edit> composed_;
  EditOperands operands_;
};

}  // namespace fftscope
