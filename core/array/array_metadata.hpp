#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "core/api/enums.hpp"
#include "core/array/element.hpp"
#include "core/array/shape.hpp"

namespace fftscope {

enum class AxisRole { none, colour, channel, coil, slice, time };

template <>
struct Names<Domain> {
  static constexpr std::string_view noun = "domain";
  static constexpr auto values = name_list("unknown", "space", "frequency");
};

template <>
struct Names<AxisRole> {
  static constexpr std::string_view noun = "axis role";
  static constexpr auto values = name_list("axis", "colour", "channel", "coil", "slice", "time");
};

/// The most digits that any number in a text file shows. Together the two counts cover %f, %e and %g.
struct PrintedDigits {
  int significant = 0;
  int decimals = 0;
  /// What the values were divided by since they were read.
  double divisor = 1;

  /// Half a unit of the last digit that `value` was printed with.
  [[nodiscard]] double half_unit(double value) const {
    const double leading = std::floor(std::log10(std::abs(value * divisor)) + 1e-12);
    return 0.5 * std::pow(10.0, std::max<double>(-decimals, leading + 1 - significant)) / divisor;
  }
  bool operator==(const PrintedDigits&) const = default;
};

/// Rounding in printed text never excuses an error of more than this fraction of the peak.
inline constexpr double coarsest_printing = 0.02;

/// What a file calls an axis, and how far apart its samples are.
struct AxisLabel {
  std::string name;
  std::optional<double> spacing;
  /// Of the spacing: "mm", "s", "1/mm". Empty if it is unknown.
  std::string unit;

  /// The same axis in the other domain, after a transform with this period.
  [[nodiscard]] AxisLabel transformed(Index period, Domain into) const;
  bool operator==(const AxisLabel&) const = default;
};

/// A file's own header, as keys and values. It can name a patient, so it is shown but never saved.
using FileHeader = std::vector<std::pair<std::string, std::string>>;

/// Something that a file holds beside its values, and that changes what they mean: a palette, a unit, an
/// orientation, a calibration scan. Files that both have it cannot pass unless it is the same in both.
/// Attributes are saved with the values, so they never hold dates or people's names.
struct Attribute {
  /// A noun that completes "The files differ in their ...".
  std::string name;
  /// The two files' texts must be equal. Data that only has to be compared is represented by a digest.
  std::string text;
  /// The two files' numbers must agree to within float32's rounding of the largest, and `allowance`.
  std::vector<double> numbers;
  double allowance = 0;
  /// It is a result in its own right, so a side that lacks it leaves it unjudged.
  bool is_result = false;

  bool operator==(const Attribute&) const = default;
};

/// The attribute of a trajectory whose text is the shape of the picture that it samples, as in "256x256".
inline constexpr const char* picture_shape_name = "picture size";

/// Where a scan lies. Row r gives coordinate r, in millimetres towards the right, anterior and superior, from
/// (i, j, k, 1). Here i counts along the array's last axis, j along the one before, and k along the one
/// before that if there is one.
using Affine = std::array<std::array<double, 4>, 3>;

class Array;

/// What is known about an array beyond its values.
struct ArrayMetadata {
  Domain domain = Domain::unknown;
  /// Zero frequency is at index n/2, not at 0.
  bool centered = false;
  /// The transformed axes; empty if unknown.
  Axes transformed;
  /// For a half spectrum, the real length of the last transformed axis; otherwise 0.
  Index full_length = 0;
  /// One role for each axis, or none at all.
  std::vector<AxisRole> roles;
  /// The file's own type where that is not the array's: "uint16", "float16", "text".
  std::string stored_as;
  std::optional<PrintedDigits> printed;
  /// One label for each axis, or none at all.
  std::vector<AxisLabel> labels;
  /// The axes whose positions count from the bottom of a picture, as in NIfTI and FITS.
  Axes upward;
  /// The slope that stored integers were multiplied by.
  double stored_step = 1;
  std::shared_ptr<const FileHeader> header;
  std::optional<Affine> affine;
  std::vector<Attribute> attributes;
  /// Sentences on what the file lacks, or holds and was not read. Such an array can be looked at, but neither
  /// converted nor passed.
  std::vector<std::string> left_out;
  /// Sentences on what is odd about a file that was read whole.
  std::vector<std::string> warnings;
  /// For a table in text, how each column of the last axis was printed. Otherwise empty.
  std::vector<std::optional<PrintedDigits>> columns;
  /// For samples of k-space that lie on no grid, where they lie, as SamplePositions reads it. It is not saved
  /// with them.
  std::shared_ptr<const Array> trajectory;

  /// What still holds when the values take another shape.
  [[nodiscard]] ArrayMetadata without_axes() const {
    return {.stored_as = stored_as,
            .printed = printed,
            .stored_step = stored_step,
            .header = header,
            .attributes = attributes,
            .left_out = left_out,
            .warnings = warnings};
  }
  /// What the user should be told on opening the file.
  [[nodiscard]] std::vector<std::string> notices() const;
  /// How the element with this flat index was printed, if it was.
  [[nodiscard]] const std::optional<PrintedDigits>& printed_at(Index flat) const {
    return columns.empty() ? printed : columns[flat % std::ssize(columns)];
  }
  [[nodiscard]] AxisLabel label(int axis) const {
    return axis < std::ssize(labels) ? labels[axis] : AxisLabel();
  }
  [[nodiscard]] AxisRole role(int axis) const {
    return axis < std::ssize(roles) ? roles[axis] : AxisRole::none;
  }
  [[nodiscard]] bool stored_as_integers() const { return stored_as.find("int") != std::string::npos; }
};

}  // namespace fftscope
