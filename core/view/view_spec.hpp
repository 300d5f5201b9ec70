#pragma once

#include "core/run/edit.hpp"
#include "core/view/acquisition.hpp"

namespace fftscope {

/// The last four reduce an axis, and several are applied in this order.
enum class AxisUse { horizontal, vertical, slider, montage, colour, sum, mean, root_sum_of_squares, maximum };

template <>
struct Names<AxisUse> {
  static constexpr std::string_view noun = "use of an axis";
  static constexpr auto values = name_list("horizontal", "vertical", "slider", "montage", "colour", "sum",
                                           "mean", "root sum of squares", "maximum");
};

constexpr bool reduces(AxisUse use) { return use >= AxisUse::sum; }

struct AxisChoice {
  AxisUse use = AxisUse::slider;
  /// The position of the axis's slider. Along a transformed axis, zero frequency counts as being in the
  /// middle.
  Index position = 0;
  bool flipped = false;
  bool fourier = false;
  AxisRole role = AxisRole::none;
  /// "x", "y" or "z" for a direction in space or k-space.
  std::string letter;

  bool operator==(const AxisChoice&) const = default;
};

/// How an array of any rank becomes pictures.
struct ViewSpec {
  /// The first axis that has this use.
  [[nodiscard]] std::optional<int> axis_used(AxisUse use) const;
  [[nodiscard]] Axes fourier_axes() const;
  /// What the array holds along an axis. Time and coils are never in the frequency domain.
  [[nodiscard]] Domain domain_of(int axis) const;
  /// The position that is numbered 0 along an axis of the array as it is stored.
  [[nodiscard]] Index origin(int axis, Index length) const {
    return domain_of(axis) == Domain::frequency && (axes[axis].fourier || centered) ? length / 2 : 0;
  }
  /// Why k-space cannot be edited; empty if it can.
  [[nodiscard]] std::string obstacle_to_editing() const;
  /// Whether a plane of k-space is on the screen, for an acquisition to fill.
  [[nodiscard]] bool shows_kspace_plane() const;
  [[nodiscard]] bool alters_kspace() const {
    return !edits.empty() || (shows_kspace_plane() && !acquisition.is_ideal());
  }
  /// The slider axis that three planes would add to the picture's two.
  [[nodiscard]] std::optional<int> depth_axis(const Shape& shape) const;

  /// Gives an axis a use. If another axis holds that use exclusively, horizontal and vertical swap; otherwise
  /// the other axis becomes a slider.
  void assign(int axis, AxisUse use, const Shape& shape);
  void transpose();
  void rotate_clockwise();

  std::vector<AxisChoice> axes;
  /// Whether the array is an image or k-space.
  Domain domain = Domain::space;
  /// The origin of both domains is in the middle, as in MRI, and not at index 0.
  bool centered = true;
  bool three_planes = false;
  /// Their `within` counts the axes that are not transformed.
  std::vector<Edit> edits;
  Acquisition acquisition;
  /// The picture's axes of k-space are padded with zeros to this many times their length.
  int zero_filling = 1;

  bool operator==(const ViewSpec&) const = default;
};

/// The name, spacing and unit of an axis as it is stored, or after its transform.
AxisLabel axis_label(const Array& array, const ViewSpec& spec, int axis, bool transformed = false);

/// Throws InputError unless the view suits an array of this shape.
void check_view(const ViewSpec& spec, const Shape& shape);

}  // namespace fftscope
