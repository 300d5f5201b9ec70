#pragma once

#include <stop_token>

#include "core/view/render/frame.hpp"
#include "core/view/render/raster.hpp"

namespace fftscope {

/// `complex` is one picture of the magnitude, with the phase as its hue.
enum class Component { real, imaginary, magnitude, phase, colour, complex };
/// `of_magnitudes` is |B| − |A|, where the others are made from B − A.
enum class DifferenceMode { signed_value, absolute, relative, limit, of_magnitudes };

template <>
struct Names<Component> {
  static constexpr std::string_view noun = "component";
  static constexpr auto values = name_list("Real", "Imaginary", "Magnitude", "Phase", "Colour", "Complex");
};

template <>
struct Names<DifferenceMode> {
  static constexpr std::string_view noun = "kind of difference";
  static constexpr auto values = name_list("signed", "absolute", "relative", "limits", "magnitudes");
};

/// One or two arrays to show.
struct Subject {
  Array a;
  /// May be empty, or of another shape, and then there is no difference.
  Array b;
  /// The rounding limit at an element; may be empty.
  std::function<double(Index)> limit_at;
  /// The limit can differ between two elements of one batch member.
  bool limit_varies = false;

  [[nodiscard]] bool has_difference() const { return !b.empty() && a.shape() == b.shape(); }
};

struct SceneOptions {
  /// As Frame::slice takes it.
  Shape slice;
  DifferenceMode difference = DifferenceMode::signed_value;
  /// Colour channels are seen in colour, and coils as their root sum of squares.
  bool combine = true;
  /// When zoomed out, the first value of each block stands for it, which is faster but hides detail.
  bool rough = false;
};

/// One plane, three for colour, a magnitude and a phase, or for a vector its least and its greatest values.
/// Empty if there is nothing to show.
using Panel = std::vector<Plane>;

/// One component of A, of B and of their difference.
struct Column {
  Component component = Component::real;
  std::string title;
  /// "B − A", "|B − A| / limit".
  std::string difference_title;
  Subject subject;
  Frame frame;
  Shape slice;
  /// The slice axis whose layers are combined, or -1.
  int combined_axis = -1;
  Panel a;
  Panel b;
  Panel difference;
  ColourScale values;
  ColourScale errors;
};

/// The components worth showing: one for real data or for combined colours or coils, and otherwise four.
std::vector<Component> components_worth_showing(const Subject& subject, const SceneOptions& options);

/// The axis of colours or coils that SceneOptions::combine applies to, or -1.
int combinable_axis(const Array& array);

std::vector<Column> build_columns(const Subject& subject, const std::vector<Component>& components,
                                  const SceneOptions& options, const std::stop_token& stop = {});

/// A real array's values or colours, or the magnitude of a complex one, at one pixel to a sample.
Raster picture_of(const Array& array);

}  // namespace fftscope
