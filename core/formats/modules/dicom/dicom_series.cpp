#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>

#include "core/array/rearrange.hpp"
#include "core/formats/format_module.hpp"
#include "core/formats/modules/dicom/dicom_geometry.hpp"

/// The frames of one or many DICOM files as one array.
namespace fftscope {
namespace {

using FileOpener =
    std::function<void(const std::string& name, const std::function<void(const InputFile&)>& use)>;

/// A source whose items for DICOM have been taken off the name of its series.
struct DicomSource {
  explicit DicomSource(Source given) : source(std::move(given)), name(short_name(source.path)) {
    choices = {.keeps_values = source.keeps_stored_values, .keeps_frames = source.take_flag("stored")};
  }

  Source source;
  std::string name;
  DicomChoices choices;
};

FileAxes axes_of(const DicomStack& stack) {
  const DicomFrame& first = stack.slices.front().frame();
  const bool has_one_spacing = std::ranges::all_of(
      stack.slices, [&](const DicomSlice& slice) { return slice.frame().has_spacing_of(first); });
  FileAxes axes = stack.axes;
  for (FileAxis axis : stack.slices.front().file->axes) {
    if (axis.role == AxisRole::none && has_one_spacing)
      axis.spacing = first.spacing[axis.name == "y" ? 0 : 1];
    axis.unit = "mm";
    axes.push_back(axis);
  }
  return axes;
}

bool is_rearranged(const DicomStack& stack) {
  return stack.slices.front().file->mosaic || stack.axes.size() > 1 ||
         !std::ranges::is_sorted(stack.slices, {}, &DicomSlice::number);
}

Array read_values(DicomSeries& series, const DicomStack& stack, const DicomSource& asked,
                  const FileOpener& open) {
  const FileAxes axes = axes_of(stack);
  std::vector<Rescale> rescales;
  std::vector<std::vector<Index>> places(series.size());
  for (const DicomSlice& slice : stack.slices) {
    std::vector<Index>& of_file = places[slice.file - series.data()];
    of_file.resize(slice.file->frames.size());
    of_file[slice.number] = std::ssize(rescales);
    rescales.push_back(slice.frame().rescale);
  }
  require_memory(4.0 * element_count(shape_of(axes)), "Reading " + asked.source.path);
  SampleDecoder decoder(shape_of(axes), series.front().type, rescales);
  const Index frame_size = element_count(shape_of(series.front().axes));
  FileHeader header;
  parallel_for(std::ssize(series), 1, [&](Index index, Index /*end*/) {
    DicomFile& dicom = series[index];
    open(dicom.name, [&](const InputFile& file) {
      if (index == 0) header = dicom.entries(file);
      dicom.read_frames(file, [&](Index frame, const std::byte* samples) {
        const Index place = places[index][frame];
        decoder.decode(samples, place * frame_size, frame_size, rescales[place]);
      });
    });
  });
  if (series.size() == 1 && is_rearranged(stack))
    header.emplace_back(rearranged_key, "into volumes of slices; ::stored gives the file's own frames");
  Array values = described(std::move(decoder).finish(), axes, std::move(header));
  if (axes.back().role == AxisRole::none) return values;
  // Colours come before the rows, as in other pictures.
  const int rank = values.rank();
  return transposed(values, order_with_last(rank, {rank - 3, rank - 2}));
}

/// The text that all slices have, or else a digest of what each has.
std::string common_text(const DicomStack& stack,
                        const std::function<const std::string&(const DicomSlice&)>& text_of) {
  const std::string& first = text_of(stack.slices.front());
  if (std::ranges::all_of(stack.slices, [&](const DicomSlice& slice) { return text_of(slice) == first; }))
    return first;
  std::string all;
  for (const DicomSlice& slice : stack.slices) all += text_of(slice) + '\n';
  return digest_of(all);
}

std::vector<Attribute> attributes_of(const DicomStack& stack) {
  std::vector<Attribute> attributes = stack.slices.front().file->attributes;
  for (std::size_t i = 0; i < attributes.size(); ++i)
    attributes[i].text = common_text(
        stack, [i](const DicomSlice& slice) -> const std::string& { return slice.file->attributes[i].text; });
  attributes.push_back({"pixel unit", common_text(stack, [](const DicomSlice& slice) -> const std::string& {
                          return slice.frame().unit;
                        })});
  // The thickness is compared only for a single slice, since several have a spacing that is compared.
  if (const double thickness = stack.slices.front().file->slice_thickness;
      stack.slices_in_volume == 1 && thickness > 0)
    attributes.push_back({"slice thickness", "", {thickness}});
  return attributes;
}

Array read_series(DicomSeries series, const DicomSource& asked, const FileOpener& open) {
  std::ranges::stable_sort(series, {}, &DicomFile::instance_number);
  const DicomFile& first = series.front();
  const DicomStack stack = asked.choices.keeps_frames && series.size() == 1
                               ? stored_stack(series)
                               : sorted_stack(series, asked.name);
  const Array values = with_geometry(read_values(series, stack, asked, open), stack, asked.name);
  ArrayMetadata metadata = values.metadata();
  std::ranges::copy(attributes_of(stack), std::back_inserter(metadata.attributes));
  metadata.left_out = stack.left_out;
  // The files of a series usually lack the same things, so only the first that lacks anything is reported.
  const auto lacking =
      std::ranges::find_if(series, [](const DicomFile& file) { return !file.left_out.empty(); });
  if (lacking != series.end()) std::ranges::copy(lacking->left_out, std::back_inserter(metadata.left_out));
  if (first.concatenated_files > std::ssize(series))
    metadata.left_out.push_back(fmt::format("{} has {} of the {} files that its image was split into.",
                                            asked.name, series.size(), first.concatenated_files));
  if (first.palette)
    metadata.warnings.push_back(
        fmt::format("{} is read as the colours of its palette. To get the indices, add ::raw.", asked.name));
  return values.with_metadata(std::move(metadata));
}

/// A series is named by its number alone, since its description may name the patient.
DicomSeries chosen_series(std::vector<DicomFile> files, const Source& source) {
  std::vector<DicomSeries> groups;
  std::map<std::string, std::size_t> group_of_uid;
  for (DicomFile& file : files) {
    if (file.frames.empty() && file.obstacle.empty()) continue;
    const auto [entry, is_new] = group_of_uid.emplace(file.series_uid, groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(std::move(file));
  }
  if (groups.empty())
    throw InputError(source.path +
                     " is DICOM without an image, such as a report or a directory: open the images' folder.");
  std::vector<Variable> variables;
  std::map<Index, int> copies;
  for (const DicomSeries& series : groups) {
    const Index number = to_integer(series.front().series_number).value_or(0);
    const int copy = ++copies[number];
    Variable variable{copy == 1 ? fmt::format("series{}", number) : fmt::format("series{}-{}", number, copy),
                      shape_of(series.front().axes), series.front().type.name()};
    variable.shape.insert(variable.shape.begin(), 0);
    for (const DicomFile& file : series) {
      variable.shape.front() += std::ssize(file.frames);
      if (!file.obstacle.empty()) variable.obstacle = file.obstacle;
    }
    variables.push_back(variable);
  }
  return std::move(groups[&chosen_variable(source, variables) - variables.data()]);
}

Array read_dicom(const InputFile& file, const Source& source) {
  const DicomSource asked(source);
  return read_series(chosen_series({DicomFile(file, asked.choices)}, asked.source), asked,
                     [&](const std::string& /*name*/, const auto& use) { use(file); });
}

std::set<std::filesystem::path> folders_of(const std::vector<DicomFile>& files) {
  std::set<std::filesystem::path> folders;
  for (const DicomFile& file : files) {
    if (!file.frames.empty()) folders.insert(std::filesystem::path(file.name).parent_path());
  }
  return folders;
}

Array read_dicom_files(const std::vector<std::string>& paths, const Source& source) {
  const DicomSource asked(source);
  const FileOpener open = [](const std::string& name, const auto& use) {
    const InputFile file(name);
    use(file);
    file.refuse_if_changed();
  };
  std::vector<std::optional<DicomFile>> headers(paths.size());
  std::vector<std::string> complaints(paths.size());
  parallel_for(std::ssize(paths), 1, [&](Index i, Index /*end*/) {
    try {
      open(paths[i], [&](const InputFile& file) { headers[i].emplace(file, asked.choices); });
    } catch (const InputError& error) {
      complaints[i] = error.what();
    }
  });
  std::vector<DicomFile> files;
  std::vector<std::size_t> unread;
  for (std::size_t i = 0; i < paths.size(); ++i)
    complaints[i].empty() ? files.push_back(std::move(*headers[i])) : unread.push_back(i);
  const auto with_images = folders_of(files);
  if (with_images.empty() && !unread.empty()) throw InputError(complaints[unread.front()]);

  DicomSeries series = chosen_series(std::move(files), asked.source);
  // A file that cannot be read may belong to any series, unless it lies among those of other series only.
  std::erase_if(unread, [&, own = folders_of(series)](std::size_t i) {
    const auto folder = std::filesystem::path(paths[i]).parent_path();
    return with_images.contains(folder) && !own.contains(folder);
  });
  Array values = read_series(std::move(series), asked, open);
  if (unread.empty()) return values;
  std::string complaint = complaints[unread.front()];
  if (const std::string& path = paths[unread.front()]; complaint.starts_with(path))
    complaint.replace(0, path.size(), short_name(path));
  return with_left_out(values, fmt::format("{} has {} that cannot be read, so a slice may be missing. {}",
                                           asked.name, counted(std::ssize(unread), "file"), complaint));
}

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read = fftscope::read_dicom,
                                                        .read_files = fftscope::read_dicom_files};
