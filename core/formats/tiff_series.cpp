#include "core/formats/tiff_series.hpp"
#include "core/formats/file_remarks.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace fftscope {
namespace {

/// The whole array's shape in a description by tifffile, or by write_tiff.
std::optional<Shape> described_shape(std::string_view description) {
  if (!description.starts_with('{')) return std::nullopt;
  Shape shape;
  for (const std::string& item : split(text_after(description, "\"shape\": [", "]"), ',')) {
    const auto length = to_integer(item);
    if (!length || *length < 1) return std::nullopt;
    shape.push_back(*length);
  }
  return shape;
}

void apply_written_shape(TiffSeries& series, const Shape& shape) {
  const Index page_size = element_count(series.pages.front().shape);
  const Index described_pages = element_count(shape) / page_size;
  const bool is_truncated = series.pages.size() == 1 &&
                            series.pages.front().description.find("\"truncated\": true") != std::string::npos;
  if (element_count(shape) % page_size != 0) {
    series.warning =
        fmt::format("does not hold the {} that its description gives, so its pages are read as plain slices",
                    format_shape(shape));
    return;
  }
  if (!is_truncated && described_pages != std::ssize(series.pages))
    return series.note_misfit(described_pages);
  if (is_truncated) series.set_page_axes({{described_pages, AxisRole::slice}});
  series.written_shape = shape;
}

/// Pages of one size and type belong together, but tifffile describes the first page of each array that it
/// saves.
std::vector<std::vector<TiffPage>> page_groups(std::vector<TiffPage> pages) {
  std::vector<std::vector<TiffPage>> groups;
  std::map<std::tuple<Shape, int, std::string>, std::size_t> latest_group;
  for (TiffPage& page : pages) {
    const auto shape = described_shape(page.description);
    const auto [group, is_new] = latest_group.try_emplace({page.shape, page.bits, page.type.name()});
    if (is_new || (shape && element_count(*shape) > element_count(page.shape))) {
      group->second = groups.size();
      groups.emplace_back();
    }
    groups[group->second].push_back(std::move(page));
  }
  return groups;
}

TiffSeries described_series(std::vector<TiffPage> pages) {
  TiffSeries series(std::move(pages));
  const TiffPage& first = series.pages.front();
  const auto shape = described_shape(first.description);
  // Single pages that were appended one by one each have a description, and make a stack.
  const bool were_appended =
      series.pages.size() > 1 && shape && element_count(*shape) == element_count(first.shape);
  if (first.description.starts_with("ImageJ=")) apply_imagej_description(series);
  if (shape && !were_appended) apply_written_shape(series, *shape);
  return series;
}

}  // namespace

std::string_view text_after(std::string_view text, std::string_view opening, std::string_view closings) {
  const auto start = text.find(opening);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + opening.size());
  return text.substr(0, text.find_first_of(closings));
}

TiffSeries::TiffSeries(std::vector<TiffPage> own_pages) : pages(std::move(own_pages)) {
  const TiffPage& first = pages.front();
  axes = {{first.shape[2], "y", AxisRole::none, first.resolution_unit / first.resolution[0], "mm"},
          {first.shape[3], "x", AxisRole::none, first.resolution_unit / first.resolution[1], "mm"}};
  if (pages.size() > 1) axes.insert(axes.begin(), {std::ssize(pages), "", AxisRole::slice});
  std::vector<const std::vector<Attribute>*> of_pages(pages.size());
  std::ranges::transform(pages, of_pages.begin(), [](const TiffPage& page) { return page.attributes.get(); });
  attributes = stacked_attributes(of_pages);
}

void TiffSeries::set_page_axes(const std::vector<std::pair<Index, AxisRole>>& stack) {
  axes.erase(axes.begin(), axes.end() - 2);
  for (const auto& [length, role] : stack) {
    const char* name = role == AxisRole::time ? "t" : (role == AxisRole::slice ? "z" : "");
    if (length > 1) axes.insert(axes.end() - 2, {length, name, role});
  }
}

void TiffSeries::set_spacing(std::string_view name, double spacing, std::string_view unit) {
  const std::map<std::string_view, std::string_view> spellings{
      {"micron", "µm"}, {"microns", "µm"}, {"um", "µm"}, {"\\u00B5m", "µm"}, {"\xB5m", "µm"}, {"sec", "s"}};
  const auto axis = std::ranges::find(axes, name, &FileAxis::name);
  if (axis == axes.end()) return;
  axis->spacing = spacing;
  axis->unit = spellings.contains(unit) ? spellings.at(unit) : unit;
}

void TiffSeries::note_misfit(Index described) {
  (described > std::ssize(pages) ? left_out : warning) =
      fmt::format("has {} where its description gives {}, so they are read as plain slices",
                  counted(std::ssize(pages), "page"), described);
}

std::vector<TiffSeries> series_of(const TiffPages& pages, const PagesOfFile& pages_of_file) {
  OmeImages ome = ome_images(pages.main, pages_of_file);
  std::vector<TiffSeries> found = std::move(ome.images);
  std::set<std::uint64_t> taken;
  for (const TiffSeries& image : found) {
    for (const TiffPage& page : image.pages) {
      if (page.file.empty()) taken.insert(page.offset);
    }
  }
  const auto add_series = [&](std::vector<TiffPage> rest, bool are_reduced) {
    std::erase_if(rest, [&](const TiffPage& page) {
      return page.is_reduced != are_reduced || taken.contains(page.offset);
    });
    for (std::vector<TiffPage>& group : page_groups(std::move(rest))) {
      found.push_back(described_series(std::move(group)));
      if (!ome.left_out.empty()) found.back().left_out = ome.left_out;
    }
  };
  add_series(pages.main, false);
  add_series(pages.subordinate, false);
  // Reduced images are the data only if there is nothing else.
  if (found.empty()) add_series(pages.main, true);
  return found;
}

}  // namespace fftscope
