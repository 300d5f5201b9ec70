#include "core/formats/modules/dicom/dicom_stack.hpp"

#include <fmt/format.h>

#include <set>

namespace fftscope {
namespace {

/// Positions are printed with few digits, so those closer than this many millimetres are one.
constexpr double same_depth = 0.01;

using Slices = std::vector<DicomSlice>;

void refuse_odd_slices(const DicomSeries& series) {
  const DicomFile& first = series.front();
  const auto size_of = [](const DicomFile& file) {
    return format_shape(shape_of(file.axes)) + " of " + file.type.name();
  };
  const auto is_parallel = [&](const DicomFrame& frame) {
    return frame.is_parallel_to(first.frames.front());
  };
  for (const DicomFile& file : series) {
    if (size_of(file) != size_of(first)) {
      throw InputError(
          fmt::format("{} is {}, and {} in the same series is {}: move the odd one out of the folder.",
                      file.name, size_of(file), first.name, size_of(first)));
    }
    if (series.size() > 1 && !std::ranges::all_of(file.frames, is_parallel)) {
      throw InputError(fmt::format(
          "{} is not parallel to {} in the same series, and may be a localizer: move it out of the folder.",
          file.name, first.name));
    }
  }
}

/// Instance numbers come after what the frames say of themselves, since each echo may count its own.
auto sort_key(const DicomSlice& slice) {
  const DicomFrame& frame = slice.frame();
  return std::tie(frame.dimension_indices, frame.contrast, slice.file->instance_number, frame.timing);
}

bool has_gap(const std::set<double>& numbers) {
  std::set<double> steps;
  for (auto number = numbers.begin(); number != numbers.end() && std::next(number) != numbers.end(); ++number)
    steps.insert(*std::next(number) - *number);
  return steps.size() > 1;
}

/// Notes two files that nothing puts in order. `slices` are sorted, and no position tells them apart.
void note_unknown_order(const Slices& slices, DicomStack& stack) {
  const auto twin = std::ranges::adjacent_find(slices, [](const DicomSlice& a, const DicomSlice& b) {
    return a.file != b.file && sort_key(a) == sort_key(b);
  });
  if (twin != slices.end() && stack.left_out.empty())
    stack.left_out.push_back(
        fmt::format("Nothing in {} and {} tells which comes first, so one may be a copy of the other.",
                    short_name(twin[0].file->name), short_name(twin[1].file->name)));
}

/// `firsts` are the first slices of the volumes, or of the files. Instance numbers need not be consecutive,
/// so a gap counts only if it lies between volumes that nothing else tells apart.
void note_missing_volume(const Slices& firsts, const DicomSeries& series, const std::string& name,
                         DicomStack& stack) {
  std::set<double> times;
  std::set<double> of_like_volumes;
  std::set<double> of_all_files;
  for (const DicomSlice& slice : firsts) {
    times.insert(slice.frame().contrast.temporal_position);
    if (slice.frame().contrast == firsts.front().frame().contrast)
      of_like_volumes.insert(slice.file->instance_number);
  }
  for (const DicomFile& file : series) of_all_files.insert(file.instance_number);
  if (series.size() > 1 && (has_gap(times) || (has_gap(of_like_volumes) && has_gap(of_all_files))))
    stack.left_out.push_back(fmt::format("The {} of {} have a gap, so an image seems to be missing.",
                                         has_gap(times) ? "temporal positions" : "instance numbers", name));
}

/// Without positions, the files are put in order and each keeps the order of its frames.
DicomStack stack_of_files(const DicomSeries& series, const std::string& name) {
  Slices firsts;
  for (const DicomFile& file : series) firsts.push_back({&file, 0});
  std::ranges::stable_sort(firsts, {}, sort_key);
  DicomStack stack = stored_stack(series);
  stack.slices.clear();
  for (DicomSlice slice : firsts) {
    for (; slice.number < slice.file->frames.size(); ++slice.number) stack.slices.push_back(slice);
  }
  note_unknown_order(firsts, stack);
  note_missing_volume(firsts, series, name, stack);
  return stack;
}

struct Plane {
  /// Along the normal, in millimetres.
  double depth = 0;
  /// One of each volume.
  Slices slices;
};

std::vector<Plane> planes_of(const Slices& slices) {
  const Point normal = slices.front().frame().orientation->normal();
  const auto depth_of = [&](const DicomSlice& slice) { return dot(*slice.frame().position, normal); };
  std::vector<double> depths(slices.size());
  std::ranges::transform(slices, depths.begin(), depth_of);
  std::ranges::sort(depths);
  std::vector<Plane> planes;
  for (const double depth : depths) {
    if (planes.empty() || depth - planes.back().depth > same_depth) planes.push_back({depth});
  }
  for (const DicomSlice& slice : slices)
    std::prev(std::ranges::upper_bound(planes, depth_of(slice), {}, &Plane::depth))->slices.push_back(slice);
  for (Plane& plane : planes) std::ranges::stable_sort(plane.slices, {}, sort_key);
  return planes;
}

FileAxis slice_axis(const std::vector<Plane>& planes, const std::string& name, DicomStack& stack) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < planes.size(); ++i) steps.push_back(planes[i].depth - planes[i - 1].depth);
  std::vector<double> sorted = steps;
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  const auto odd = std::ranges::find_if(
      steps, [&](double step) { return std::abs(step - usual) > spacing_tolerance * usual + same_depth; });
  if (odd != steps.end())
    stack.left_out.push_back(fmt::format(
        "In {}, slices {} and {} are {} mm apart and most are {} mm, so a slice may be missing.", name,
        odd - steps.begin(), odd - steps.begin() + 1, format_number(*odd), format_number(usual)));
  const double mean = (planes.back().depth - planes.front().depth) / static_cast<double>(steps.size());
  return {std::ssize(planes), "z", AxisRole::slice, odd == steps.end() ? mean : 0, "mm", true};
}

/// Equal numbers of frames in all planes can hide that one echo is missing here and another there.
void note_mixed_volume(const std::vector<Plane>& planes, DicomStack& stack) {
  const auto contrast_of = [](const DicomSlice& slice) { return slice.frame().contrast; };
  for (const Plane& plane : planes) {
    const auto [usual, odd] =
        std::ranges::mismatch(planes.front().slices, plane.slices, {}, contrast_of, contrast_of);
    if (odd == plane.slices.end()) continue;
    stack.left_out.push_back(
        fmt::format("{} and {} fall into one volume, but are of different echoes or times, so a slice seems "
                    "to be missing.",
                    short_name(usual->file->name), short_name(odd->file->name)));
    return;
  }
}

}  // namespace

DicomStack stored_stack(const DicomSeries& series) {
  DicomStack stack;
  for (const DicomFile& file : series) {
    for (std::size_t number = 0; number < file.frames.size(); ++number)
      stack.slices.push_back({&file, number});
  }
  const Index count = stack.slices_in_volume = std::ssize(stack.slices);
  const DicomFile& first = series.front();
  if (count > 1)
    stack.axes = {first.frame_time > 0
                      ? FileAxis{count, "frame", AxisRole::time, first.frame_time, "ms"}
                      : FileAxis{count, "frame", AxisRole::slice, first.slice_spacing, "mm"}};
  return stack;
}

DicomStack sorted_stack(const DicomSeries& series, const std::string& name) {
  refuse_odd_slices(series);
  const Slices stored = stored_stack(series).slices;
  const auto lies_with_first = [&](const DicomSlice& slice) {
    return slice.frame().is_placed() && slice.frame().is_parallel_to(stored.front().frame());
  };
  if (!std::ranges::all_of(stored, lies_with_first)) return stack_of_files(series, name);

  const std::vector<Plane> planes = planes_of(stored);
  const auto [fewest, most] =
      std::ranges::minmax_element(planes, {}, [](const Plane& plane) { return plane.slices.size(); });
  const Index volumes = std::ssize(most->slices);
  if (std::ssize(fewest->slices) != volumes) {
    // One file is whole as it is, and may hold several stacks that overlap.
    if (series.size() == 1) return stored_stack(series);
    throw InputError(fmt::format(
        "{} has {} at the position of {}, and {} at that of {}: a slice is missing or is there twice.", name,
        counted(volumes, "image"), most->slices.front().file->name, fewest->slices.size(),
        fewest->slices.front().file->name));
  }
  DicomStack stack{.slices_in_volume = std::ssize(planes)};
  for (Index volume = 0; volume < volumes; ++volume) {
    for (const Plane& plane : planes) stack.slices.push_back(plane.slices[volume]);
  }
  if (volumes > 1) {
    stack.axes.push_back({volumes, "volume", AxisRole::time});
    for (const Plane& plane : planes) note_unknown_order(plane.slices, stack);
    if (series.size() > 1) note_mixed_volume(planes, stack);
    note_missing_volume(planes.front().slices, series, name, stack);
  }
  if (planes.size() > 1) stack.axes.push_back(slice_axis(planes, name, stack));
  return stack;
}

}  // namespace fftscope
