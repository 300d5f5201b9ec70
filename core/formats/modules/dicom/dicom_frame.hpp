#pragma once

#include "core/formats/modules/dicom/dicom_elements.hpp"
#include "core/formats/sample_decoder.hpp"

/// What a DICOM file says of each of its frames.
namespace fftscope {

/// In millimetres towards the patient's left, back and head.
using Point = std::array<double, 3>;

inline double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline Point moved(const Point& from, const Point& direction, double distance) {
  return {from[0] + distance * direction[0], from[1] + distance * direction[1],
          from[2] + distance * direction[2]};
}

struct Orientation {
  [[nodiscard]] Point normal() const;

  Point along_row;
  Point along_column;
};

/// What all slices of one volume have in common.
struct DicomContrast {
  double temporal_position = 0;
  double echo_number = 0;
  double echo_time = 0;
  /// Magnitude, phase, real and imaginary, in that order.
  int component = 0;

  auto operator<=>(const DicomContrast&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct DicomFrame {
  [[nodiscard]] bool is_placed() const { return position && orientation; }
  [[nodiscard]] bool is_parallel_to(const DicomFrame& other) const;
  [[nodiscard]] bool has_spacing_of(const DicomFrame& other) const;

  /// The position of its first pixel.
  std::optional<Point> position;
  std::optional<Orientation> orientation;
  /// Between rows and between columns, in millimetres; zero if unknown.
  std::array<double, 2> spacing{};
  Rescale rescale;
  /// The unit of its values once they are rescaled, with any mapping to a further unit.
  std::string unit;
  /// An enhanced file's own order of its frames.
  std::vector<double> dimension_indices;
  DicomContrast contrast;
  /// What else can put frames at one position in order, such as their times.
  std::vector<double> timing;
};

std::vector<DicomFrame> frames_of(const DicomElements& top, const FunctionalGroups& groups, Index count);

/// The distance between slices that the header gives; zero if it gives none.
double stated_slice_spacing(const FunctionalGroups& groups);
double stated_slice_thickness(const FunctionalGroups& groups);

}  // namespace fftscope
