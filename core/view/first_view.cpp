#include "core/view/first_view.hpp"

#include "core/array/apparent_axes.hpp"

namespace fftscope {
namespace {

/// The axes that are directions in an image, of which the last two span the picture.
Axes spatial_axes(const Shape& shape, const ViewSpec& spec) {
  Axes axes = all_axes(static_cast<int>(shape.size()));
  std::erase_if(axes, [&](int axis) { return shape[axis] == 1; });
  if (axes.empty()) return {static_cast<int>(shape.size()) - 1};
  const auto has_role = [&](int axis) { return spec.axes[axis].role != AxisRole::none; };
  if (std::ranges::all_of(axes, has_role)) return {axes.back()};
  std::erase_if(axes, has_role);
  // MATLAB's users put coils, echoes and slices after the rows and columns.
  for (std::size_t count = axes.size(); count > 2; --count) {
    const auto longer = std::count_if(axes.begin(), axes.end() - 1,
                                      [&](int axis) { return shape[axis] >= 4 * shape[axes.back()]; });
    if (longer < 2) break;
    axes.pop_back();
  }
  axes.erase(axes.begin(), axes.end() - std::min<Index>(2, std::ssize(axes)));
  return axes;
}

std::optional<int> apparent_colour_axis(const Array& array) {
  const Shape& shape = array.shape();
  const bool is_photograph = !array.is_complex() && array.rank() == 3 && array.metadata().roles.empty() &&
                             shape[2] == 3 && std::min(shape[0], shape[1]) > 4;
  return is_photograph ? std::optional(2) : std::nullopt;
}

}  // namespace

FirstView first_view(const Array& array, bool guesses) {
  const ArrayMetadata& metadata = array.metadata();
  const Shape& shape = array.shape();
  FirstView first{{.axes = std::vector<AxisChoice>(shape.size())}};
  ViewSpec& spec = first.spec;
  for (const int axis : all_axes(array.rank())) spec.axes[axis].role = metadata.role(axis);

  std::optional<ApparentKspace> kspace;
  if (metadata.domain == Domain::frequency && !metadata.transformed.empty()) {
    kspace = {metadata.transformed, metadata.centered};
    std::ranges::sort(kspace->axes);
  } else if (guesses) {
    kspace = apparent_kspace(array);
    first.guessed_kspace = kspace.has_value();
    if (!kspace) {
      first.guessed_axis = apparent_colour_axis(array);
    } else if (std::ranges::count(metadata.roles, AxisRole::coil) == 0) {
      first.guessed_axis = apparent_coil_axis(array, *kspace);
    }
    if (first.guessed_axis) spec.axes[*first.guessed_axis].role = kspace ? AxisRole::coil : AxisRole::colour;
  }

  Axes directions = kspace ? kspace->axes : spatial_axes(shape, spec);
  if (kspace) {
    spec.domain = Domain::frequency;
    spec.centered = kspace->centered;
    for (const int axis : directions)
      spec.axes[axis].fourier = array.is_complex() && metadata.full_length == 0 && shape[axis] > 1;
  }
  for (const int axis : all_axes(array.rank())) {
    AxisChoice& choice = spec.axes[axis];
    const bool counts_channels = choice.role != AxisRole::none && choice.role != AxisRole::slice;
    choice.position = counts_channels ? 0 : shape[axis] / 2;
    choice.flipped = std::ranges::count(metadata.upward, axis) > 0;
    if (shape[axis] > 1 && choice.role == AxisRole::coil) choice.use = AxisUse::root_sum_of_squares;
    if (shape[axis] >= 3 && choice.role == AxisRole::colour && !array.is_complex() &&
        !spec.axis_used(AxisUse::colour))
      choice.use = AxisUse::colour;
  }
  std::erase_if(directions, [&](int axis) { return shape[axis] == 1; });
  if (directions.empty()) directions = spatial_axes(shape, spec);
  // Of three directions in k-space, the shortest is the slice.
  std::ranges::stable_sort(directions, {}, [&](int axis) { return shape[axis]; });
  directions.erase(directions.begin(), directions.end() - std::min<Index>(3, std::ssize(directions)));
  if (directions.size() > 1) std::sort(directions.end() - 2, directions.end());
  for (std::size_t i = 0; i < directions.size(); ++i) {
    AxisChoice& choice = spec.axes[directions[directions.size() - 1 - i]];
    choice.letter = "xyz"[i];
    if (i < 2) choice.use = static_cast<AxisUse>(i);
  }
  return first;
}

}  // namespace fftscope
