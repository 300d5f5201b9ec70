#include <fmt/format.h>

#include <filesystem>
#include <map>

#include "core/array/rearrange.hpp"
#include "core/capture/metadata_json.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/sample_decoder.hpp"
#include "core/formats/tiff_page_reader.hpp"
#include "core/formats/tiff_series.hpp"

namespace fftscope {
namespace {

/// A series' axes with those within a page: its samples and its depth.
FileAxes all_axes_of(const TiffSeries& series) {
  const TiffPage& page = series.pages.front();
  FileAxes axes = series.axes;
  if (page.shape[0] > 1)
    axes.insert(axes.end() - 2, {page.shape[0], "", page.is_colour ? AxisRole::colour : AxisRole::channel});
  if (page.shape[1] > 1) axes.insert(axes.end() - 2, {page.shape[1], "z", AxisRole::slice});
  return axes;
}

/// tifffile's shape has a pixel's samples last, unless they were saved as planes.
Array as_written(Array values, const TiffSeries& series, const InputFile& file) {
  const TiffPage& page = series.pages.front();
  if (page.shape[0] > 1 && !page.has_planes)
    values =
        transposed(values, order_with_last(values.rank(), {values.rank() - (page.shape[1] > 1 ? 4 : 3)}));
  if (const Shape& shape = *series.written_shape; values.shape() != shape) {
    // The rows and columns keep their spacing where they can still be told.
    FileAxes axes;
    for (const Index length : shape) axes.push_back({length});
    const auto last =
        axes.end() - std::min<Index>(std::ssize(axes), page.shape[0] > 1 && !page.has_planes ? 3 : 2);
    const bool has_rows =
        axes.size() > 1 && last[0].length == page.shape[2] && last[1].length == page.shape[3];
    if (has_rows) std::copy(series.axes.end() - 2, series.axes.end(), last);
    values = has_rows && std::isnormal(last->spacing) ? described(values, axes) : values.reshaped(shape);
  }
  const std::string key = fmt::format("\"{}\": ", metadata_attribute);
  const auto start = page.description.find(key);
  if (start == std::string::npos) return values;
  return with_saved_metadata(
      values, file,
      page.description.substr(start + key.size(), page.description.size() - 1 - start - key.size()));
}

/// Only a plain name is followed, so that a description cannot lead out of its folder.
std::string path_beside(const InputFile& file, const std::string& name) {
  return std::filesystem::path(file.name()).replace_filename(std::filesystem::path(name).filename());
}

std::vector<TiffPage> pages_beside(const InputFile& file, const std::string& name) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path_beside(file, name), ignored)) return {};
  const InputFile other(path_beside(file, name));
  std::vector<TiffPage> pages = pages_of(other, TiffFile(other.path(), "rm")).main;
  if (!std::filesystem::equivalent(file.name(), other.name(), ignored)) {
    for (TiffPage& page : pages) page.file = name;
  }
  return pages;
}

std::vector<Variable> variables_of(const std::vector<TiffSeries>& all_series) {
  std::vector<Variable> found;
  for (const TiffSeries& series : all_series) {
    const TiffPage& page = series.pages.front();
    const bool is_packed = page.bits != 8 * page.type.bytes();
    const bool is_readable =
        page.type.is_supported() &&
        (!is_packed || (page.bits <= 16 && page.type.kind == SampleType::Kind::unsigned_integer));
    found.push_back(
        {fmt::format("series{}", found.size()), series.written_shape.value_or(shape_of(all_axes_of(series))),
         page.type.name(),
         is_readable ? "" : fmt::format("its samples have {} bits, so save it as float32", page.bits)});
  }
  return found;
}

Array read_pages(const InputFile& file, TiffPageReader& own_reader, const TiffSeries& series,
                 const Rescale& rescale) {
  const TiffPage& first = series.pages.front();
  const Shape shape = shape_of(all_axes_of(series));
  require_memory(static_cast<double>(element_count(shape)) *
                     (rescale.changes_values() ? 8 : first.type.element_type().bytes()),
                 "Reading " + file.name());
  const Index page_size = element_count(first.shape);
  const Storage samples = allocate_host(page_size * first.type.bytes());
  if (series.pages.size() == 1 && first.file.empty() && !rescale.changes_values()) {
    own_reader.read_page(first, samples.get());
    return decode_samples(samples, 0, shape, first.type);
  }
  std::map<std::string, std::vector<Index>> pages_by_file;
  for (Index i = 0; i < std::ssize(series.pages); ++i) pages_by_file[series.pages[i].file].push_back(i);
  SampleDecoder decoder(shape, first.type, {&rescale, 1});
  const auto decode = [&](TiffPageReader& reader, const std::vector<Index>& numbers) {
    for (const Index i : numbers) {
      reader.read_page(series.pages[i], samples.get());
      decoder.decode(samples.get(), i * page_size, page_size, rescale);
    }
  };
  for (const auto& [name, numbers] : pages_by_file) {
    if (name.empty()) {
      decode(own_reader, numbers);
      continue;
    }
    const InputFile other(path_beside(file, name));
    TiffPageReader reader(other);
    decode(reader, numbers);
    other.refuse_if_changed();
  }
  return std::move(decoder).finish();
}

}  // namespace

Array read_tiff(const InputFile& file, const Source& source) {
  TiffPageReader reader(file);
  const TiffPages pages = pages_of(file, reader.tiff());
  Source wanted = source;
  PagesOfFile pages_of_file = [&](const std::string& name) { return pages_beside(file, name); };
  if (wanted.take_flag("alone")) pages_of_file = nullptr;
  const std::vector<TiffSeries> all_series = series_of(pages, pages_of_file);
  const std::vector<Variable> variables = variables_of(all_series);
  const TiffSeries& series = all_series[&chosen_variable(wanted, variables) - variables.data()];

  const Rescale rescale = source.keeps_stored_values ? Rescale() : series.rescale.value_or(Rescale());
  const std::string& description = series.pages.front().description;
  Array values = series.page_count() > std::ssize(series.pages) ? reader.read_contiguous(series, rescale)
                                                                : read_pages(file, reader, series, rescale);
  values = described(values, all_axes_of(series),
                     description.empty() ? FileHeader() : FileHeader{{"description", description}});
  if (series.written_shape) values = as_written(values, series, file);
  values = with_attributes(values, series.attributes);
  if (const auto reduced = reduced_images_of(file, reader.tiff(), pages))
    values = with_attributes(values, {*reduced});

  const std::string name = short_name(file.name());
  if (!series.warning.empty()) values = with_warning(values, fmt::format("{} {}.", name, series.warning));
  if (!series.left_out.empty()) values = with_left_out(values, fmt::format("{} {}.", name, series.left_out));
  if (series.rescale || source.keeps_stored_values) return values;
  return with_left_out(values, name + " has a calibration that is no straight line, which was not applied.");
}

}  // namespace fftscope
