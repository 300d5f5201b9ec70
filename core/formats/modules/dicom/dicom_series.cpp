#include <fmt/format.h>

#include <map>

#include "core/array/rearrange.hpp"
#include "core/formats/format_module.hpp"
#include "core/formats/modules/dicom/dicom_file.hpp"

/// The frames of one or many DICOM files as one array, sorted along the slice normal.
namespace fftscope {
namespace {

/// Positions are printed with few digits, so those closer than this many millimetres are one.
constexpr double same_depth = 0.01;

using Series = std::vector<DicomFile>;
using FileOpener =
    std::function<void(const std::string& name, const std::function<void(const InputFile&)>& use)>;

struct Slice {
  std::size_t file = 0;
  std::size_t frame = 0;
  double depth = 0;
};

/// The order of the frames, and the axes that count them.
struct Stack {
  std::vector<Slice> slices;
  FileAxes axes;
  std::string warning;
};

void refuse_odd_slices(const Series& series) {
  const DicomFile& first = series.front();
  const auto size_of = [](const DicomFile& file) {
    return format_shape(shape_of(file.axes)) + " of " + file.type.name();
  };
  const auto is_parallel = [&](const DicomFrame& frame) {
    return std::ranges::equal(frame.orientation, first.frames.front().orientation,
                              [](double a, double b) { return std::abs(a - b) < 1e-3; });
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

/// The usual step between the depths, and a warning if another one differs from it.
std::pair<double, std::string> step_between(const std::vector<double>& depths, const std::string& name) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < depths.size(); ++i) steps.push_back(depths[i] - depths[i - 1]);
  if (steps.empty()) return {};
  std::vector<double> sorted = steps;
  std::ranges::sort(sorted);
  const double usual = sorted[(sorted.size() - 1) / 2];
  const auto odd = std::ranges::find_if(
      steps, [&](double step) { return std::abs(step - usual) > 0.02 * usual + same_depth; });
  if (odd == steps.end()) return {(depths.back() - depths.front()) / static_cast<double>(steps.size()), ""};
  return {
      0, fmt::format("In {}, slices {} and {} are {} mm apart and most are {} mm, so a slice may be missing.",
                     name, odd - steps.begin(), odd - steps.begin() + 1, format_number(*odd),
                     format_number(usual))};
}

Stack stack_of(const Series& series, const std::string& name) {
  Stack stack;
  bool has_depths = true;
  for (std::size_t file = 0; file < series.size(); ++file) {
    for (std::size_t frame = 0; frame < series[file].frames.size(); ++frame) {
      const DicomFrame& attributes = series[file].frames[frame];
      has_depths = has_depths && attributes.depth && attributes.orientation.size() == 6 &&
                   std::abs(attributes.orientation[0] - series.front().frames.front().orientation[0]) < 1e-3;
      stack.slices.push_back({file, frame, attributes.depth.value_or(0)});
    }
  }
  const Index count = std::ssize(stack.slices);
  if (count == 1) return stack;
  if (!has_depths)
    return {stack.slices, {{count, "frame", AxisRole::slice, series.front().slice_spacing, "mm"}}};

  // Frames at one depth, such as echoes or times, stay in the order of their instance numbers.
  std::vector<Slice> by_depth = stack.slices;
  std::ranges::stable_sort(by_depth, {}, &Slice::depth);
  std::vector<double> depths;
  for (const Slice& slice : by_depth) {
    if (depths.empty() || slice.depth - depths.back() > same_depth) depths.push_back(slice.depth);
  }
  std::vector<std::vector<Slice>> at_depth(depths.size());
  for (const Slice& slice : stack.slices)
    at_depth[std::ranges::upper_bound(depths, slice.depth) - depths.begin() - 1].push_back(slice);
  const auto [fewest, most] = std::ranges::minmax_element(at_depth, {}, &std::vector<Slice>::size);
  if (fewest->size() != most->size()) {
    throw InputError(fmt::format(
        "{} has {} at the position of {}, and {} at that of {}: a slice is missing or is there twice.", name,
        counted(std::ssize(*most), "image"), series[most->front().file].name, fewest->size(),
        series[fewest->front().file].name));
  }
  stack.slices.clear();
  for (std::size_t volume = 0; volume < most->size(); ++volume) {
    for (const std::vector<Slice>& slices : at_depth) stack.slices.push_back(slices[volume]);
  }
  const auto [step, warning] = step_between(depths, name);
  if (most->size() > 1) stack.axes.push_back({std::ssize(*most), "volume", AxisRole::time});
  if (depths.size() > 1) stack.axes.push_back({std::ssize(depths), "z", AxisRole::slice, step, "mm", true});
  stack.warning = warning;
  return stack;
}

Array read_series(Series series, const Source& source, const FileOpener& open) {
  std::ranges::stable_sort(series, {}, &DicomFile::instance_number);
  refuse_odd_slices(series);
  const Stack stack = stack_of(series, source.path);
  FileAxes axes = stack.axes;
  axes.insert(axes.end(), series.front().axes.begin(), series.front().axes.end());
  std::vector<Rescale> rescales;
  std::map<std::pair<std::size_t, std::size_t>, Index> places;
  for (const Slice& slice : stack.slices) {
    places[{slice.file, slice.frame}] = std::ssize(rescales);
    rescales.push_back(source.keeps_stored_values ? Rescale()
                                                  : series[slice.file].frames[slice.frame].rescale);
  }
  require_memory(4.0 * element_count(shape_of(axes)), "Reading " + source.path);
  SampleDecoder decoder(shape_of(axes), series.front().type, rescales);
  const Index frame_size = element_count(shape_of(series.front().axes));
  FileHeader header;
  parallel_for(std::ssize(series), 1, [&](Index index, Index /*end*/) {
    open(series[index].name, [&](const InputFile& file) {
      if (index == 0) header = series[index].entries(file);
      series[index].read_frames(file, [&](Index frame, const std::byte* samples) {
        const Index place = places.at({index, frame});
        decoder.decode(samples, place * frame_size, frame_size, rescales[place]);
      });
    });
  });
  Array values = described(std::move(decoder).finish(), axes, std::move(header));
  if (axes.back().role != AxisRole::none) {
    // Colours come before the rows, as in other pictures.
    const int rank = values.rank();
    values = transposed(values, order_with_last(rank, {rank - 3, rank - 2}));
  }
  return stack.warning.empty() ? values : with_warning(values, stack.warning);
}

/// A series is named by its number alone, since its description may name the patient.
Array read_chosen_series(const Series& files, const Source& source, const FileOpener& open) {
  std::vector<Series> groups;
  for (const DicomFile& file : files) {
    if (file.frames.empty() && file.obstacle.empty()) continue;
    const auto same = std::ranges::find(groups, file.series_uid,
                                        [](const Series& series) { return series.front().series_uid; });
    (same != groups.end() ? *same : groups.emplace_back()).push_back(file);
  }
  if (groups.empty())
    throw InputError(source.path +
                     " is DICOM without an image, such as a report or a directory: open the images' folder.");
  std::vector<Variable> variables;
  for (const Series& series : groups) {
    const std::string stem = "series" + std::to_string(to_integer(series.front().series_number).value_or(0));
    Variable variable{stem, shape_of(series.front().axes), series.front().type.name()};
    for (int copy = 2; std::ranges::count(variables, variable.name, &Variable::name) > 0; ++copy)
      variable.name = fmt::format("{}-{}", stem, copy);
    variable.shape.insert(variable.shape.begin(), 0);
    for (const DicomFile& file : series) {
      variable.shape.front() += std::ssize(file.frames);
      if (!file.obstacle.empty()) variable.obstacle = file.obstacle;
    }
    variables.push_back(variable);
  }
  return read_series(groups[&chosen_variable(source, variables) - variables.data()], source, open);
}

Array read_dicom(const InputFile& file, const Source& source) {
  return read_chosen_series({DicomFile(file)}, source,
                            [&](const std::string& /*name*/, const auto& use) { use(file); });
}

Array read_dicom_files(const std::vector<std::string>& paths, const Source& source) {
  const FileOpener open = [](const std::string& name, const auto& use) {
    const InputFile file(name);
    use(file);
    file.refuse_if_changed();
  };
  std::vector<std::optional<DicomFile>> headers(paths.size());
  parallel_for(std::ssize(paths), 1, [&](Index i, Index /*end*/) {
    open(paths[i], [&](const InputFile& file) { headers[i].emplace(file); });
  });
  Series files;
  for (auto& header : headers) files.push_back(std::move(*header));
  return read_chosen_series(files, source, open);
}

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read = fftscope::read_dicom,
                                                        .read_files = fftscope::read_dicom_files};
