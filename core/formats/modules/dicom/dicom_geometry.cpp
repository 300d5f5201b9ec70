#include "core/formats/modules/dicom/dicom_geometry.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

/// In millimetres.
constexpr double same_place = 0.01;

double length_of(const Point& vector) { return std::sqrt(dot(vector, vector)); }

/// Evenly spaced slices, the same for every volume.
struct Grid {
  Point origin;
  /// It need not be at right angles to the slices, since a gantry can be tilted.
  Point step;
  /// How far from its place the furthest slice lies.
  double deviation = 0;
};

std::optional<Grid> grid_of(const DicomStack& stack) {
  const DicomFile& file = *stack.slices.front().file;
  const DicomFrame& first = stack.slices.front().frame();
  if (!std::ranges::all_of(stack.slices, [&](const DicomSlice& slice) {
        const DicomFrame& frame = slice.frame();
        return frame.is_placed() && frame.is_parallel_to(first) && frame.has_spacing_of(first);
      }))
    return std::nullopt;
  const Index count = stack.slices_in_volume;
  const Point normal = first.orientation->normal();
  const double stated = file.slice_spacing > 0 ? file.slice_spacing : file.slice_thickness;
  Grid grid{*first.position, moved({}, normal, stated > 0 ? stated : 1)};
  if (count > 1)
    grid.step =
        moved({}, moved(*stack.slices[count - 1].frame().position, grid.origin, -1), 1.0 / (count - 1));
  for (Index i = 0; i < std::ssize(stack.slices); ++i) {
    const Point place = moved(grid.origin, grid.step, i % count);
    grid.deviation = std::max(grid.deviation, length_of(moved(*stack.slices[i].frame().position, place, -1)));
  }
  const double distance = std::abs(dot(grid.step, normal));
  return distance > 0 && grid.deviation <= spacing_tolerance * distance + same_place ? std::optional(grid)
                                                                                     : std::nullopt;
}

Affine affine_of(const Grid& grid, const DicomFrame& frame) {
  const auto or_one = [](double spacing) { return spacing > 0 ? spacing : 1; };
  Affine affine;
  for (std::size_t row = 0; row < affine.size(); ++row) {
    // DICOM counts towards the left and the back, and an Affine towards the right and the front.
    const double sign = row < 2 ? -1 : 1;
    affine[row] = {sign * frame.orientation->along_row[row] * or_one(frame.spacing[1]),
                   sign * frame.orientation->along_column[row] * or_one(frame.spacing[0]),
                   sign * grid.step[row], sign * grid.origin[row]};
  }
  return affine;
}

}  // namespace

Array with_geometry(const Array& values, const DicomStack& stack, const std::string& name) {
  const std::optional<Grid> grid = grid_of(stack);
  const bool is_exact = grid && grid->deviation <= same_place + 0.01 * length_of(grid->step);
  Attribute positions{.name = "slice positions", .allowance = same_place};
  Attribute planes{.name = "slice orientations or pixel spacings", .allowance = 1e-4};
  const DicomFrame& first = stack.slices.front().frame();
  for (const DicomSlice& slice : stack.slices) {
    const DicomFrame& frame = slice.frame();
    if (!is_exact && frame.position)
      std::ranges::copy(*frame.position, std::back_inserter(positions.numbers));
    if (!grid && frame.orientation) {
      std::ranges::copy(frame.orientation->along_row, std::back_inserter(planes.numbers));
      std::ranges::copy(frame.orientation->along_column, std::back_inserter(planes.numbers));
    }
    if (!frame.has_spacing_of(first)) std::ranges::copy(frame.spacing, std::back_inserter(planes.numbers));
  }
  ArrayMetadata metadata = values.metadata();
  if (grid) metadata.affine = affine_of(*grid, first);
  if (!grid && first.orientation && stack.left_out.empty())
    metadata.warnings.push_back(fmt::format(
        "The frames of {} do not lie on one known grid, so a converted file has no orientation.", name));
  metadata.attributes.insert(metadata.attributes.end(), {positions, planes});
  return values.with_metadata(std::move(metadata));
}

}  // namespace fftscope
