#include "core/formats/tiff_series.hpp"

#include <fmt/format.h>

#include <map>

#include "core/formats/tiff_stack.hpp"

namespace fftscope {
namespace {

TiffSeries plain_series(std::vector<TiffPage> pages) {
  const Shape shape = pages.front().shape;
  TiffSeries series{std::move(pages), {{shape[2], "y"}, {shape[3], "x"}}};
  if (series.pages.size() > 1)
    series.axes.insert(series.axes.begin(), {std::ssize(series.pages), "", AxisRole::slice});
  return series;
}

/// Makes `stack` the axes that count the pages.
void set_page_axes(TiffSeries& series, const TiffStack& stack) {
  series.axes.erase(series.axes.begin(), series.axes.end() - 2);
  for (std::size_t i = 0; i < stack.shape.size(); ++i) {
    const AxisRole role = stack.roles[i];
    series.axes.insert(
        series.axes.end() - 2,
        {stack.shape[i], role == AxisRole::time ? "t" : (role == AxisRole::slice ? "z" : ""), role});
  }
}

void set_spacing(TiffSeries& series, std::string_view name, double spacing, std::string_view unit) {
  const std::map<std::string_view, std::string_view> spellings{
      {"micron", "µm"}, {"microns", "µm"}, {"um", "µm"}, {"\\u00B5m", "µm"},
      {"\xB5m", "µm"},  {"&#181;m", "µm"}, {"sec", "s"}};
  const auto axis = std::ranges::find(series.axes, name, &FileAxis::name);
  if (axis == series.axes.end()) return;
  axis->spacing = spacing;
  axis->unit = spellings.contains(unit) ? spellings.at(unit) : unit;
}

void apply_imagej_description(TiffSeries& series) {
  const TiffPage& first = series.pages.front();
  const TiffStack stack = *described_stack(first.description);
  const auto value_of = [&](std::string_view key) {
    return text_after(first.description, fmt::format("\n{}=", key), "\n");
  };
  const Index described_pages = element_count(stack.shape);
  if (series.pages.size() == 1 || described_pages == std::ssize(series.pages)) {
    set_page_axes(series, stack);
  } else if (described_pages > 1) {
    series.warning = fmt::format("has {} pages where ImageJ described {}, so they are read as plain slices",
                                 series.pages.size(), described_pages);
  }
  const auto unit_of = [&](std::string_view key) {
    return value_of(key).empty() ? value_of("unit") : value_of(key);
  };
  set_spacing(series, "t", to_number(value_of("finterval")).value_or(0),
              value_of("tunit").empty() ? "s" : value_of("tunit"));
  if (value_of("unit").empty()) return;
  set_spacing(series, "z", to_number(value_of("spacing")).value_or(1), unit_of("zunit"));
  set_spacing(series, "y", 1 / first.resolution[0], unit_of("yunit"));
  set_spacing(series, "x", 1 / first.resolution[1], unit_of("unit"));
}

std::string_view attribute(std::string_view element, std::string_view name) {
  return text_after(element.substr(0, element.find('>')), fmt::format(" {}=\"", name), "\"");
}

/// The text from each start of an element of this name, with or without a prefix, to the next one.
std::vector<std::string_view> elements_named(std::string_view xml, std::string_view name) {
  std::vector<std::string_view> found;
  for (std::size_t open = xml.find('<'); open != std::string_view::npos; open = xml.find('<', open + 1)) {
    std::string_view tag = xml.substr(open + 1, xml.find_first_of(" />\n", open) - open - 1);
    tag.remove_prefix(tag.find(':') + 1);
    if (tag != name) continue;
    if (!found.empty()) found.back().remove_suffix(xml.size() - open);
    found.push_back(xml.substr(open));
  }
  return found;
}

/// One image of an OME description. Nothing if any of its planes is not in this file.
std::optional<TiffSeries> ome_series(std::string_view pixels, std::string_view own_uuid,
                                     const std::vector<TiffPage>& pages, Index& next_page) {
  const auto number = [](std::string_view element, const std::string& name) {
    return to_integer(attribute(element, name));
  };
  const std::string_view order = attribute(pixels, "DimensionOrder");
  std::vector<std::string_view> blocks = elements_named(pixels, "TiffData");
  if (blocks.empty()) blocks.emplace_back();
  const Index first_page = number(blocks.front(), "IFD").value_or(next_page);
  if (order.size() != 5 || first_page < 0 || first_page >= std::ssize(pages)) return std::nullopt;
  TiffStack stack;
  for (const char letter : {order[4], order[3], order[2]}) {
    const Index length = number(pixels, fmt::format("Size{}", letter)).value_or(1);
    stack.shape.push_back(std::clamp<Index>(letter == 'C' ? length / pages[first_page].shape[0] : length, 1,
                                            std::ssize(pages) + 1));
    stack.roles.push_back(letter == 'C' ? AxisRole::channel
                                        : (letter == 'T' ? AxisRole::time : AxisRole::slice));
  }
  const Index count = element_count(stack.shape);
  if (count > std::ssize(pages)) return std::nullopt;
  Shape page_of_plane(count, -1);
  for (const std::string_view block : blocks) {
    const std::string uuid = "urn:" + std::string(text_after(block, ">urn:", "<"));
    if (uuid != "urn:" && !own_uuid.empty() && uuid != own_uuid) return std::nullopt;
    Index plane = 0;
    for (int i = 0; i < 3; ++i)
      plane = plane * stack.shape[i] +
              std::clamp<Index>(number(block, fmt::format("First{}", order[4 - i])).value_or(0), 0, count);
    const Index page = std::clamp<Index>(number(block, "IFD").value_or(next_page), -1, std::ssize(pages));
    const Index planes = number(block, "PlaneCount").value_or(number(block, "IFD") ? 1 : count);
    for (Index i = 0; i < planes && plane + i < count; ++i) page_of_plane[plane + i] = page + i;
  }
  std::vector<TiffPage> own;
  for (const Index page : page_of_plane) {
    if (page < 0 || page >= std::ssize(pages) || !pages[page].is_like(pages[first_page])) return std::nullopt;
    own.push_back(pages[page]);
  }
  next_page += count;
  TiffSeries series = plain_series(std::move(own));
  set_page_axes(series, stack);
  series.axes.erase(std::remove_if(series.axes.begin(), series.axes.end() - 2,
                                   [](const FileAxis& axis) { return axis.length == 1; }),
                    series.axes.end() - 2);
  for (const auto& [name, key] : {std::pair("x", "PhysicalSizeX"),
                                  {"y", "PhysicalSizeY"},
                                  {"z", "PhysicalSizeZ"},
                                  {"t", "TimeIncrement"}}) {
    const std::string_view unit = attribute(pixels, key + std::string("Unit"));
    set_spacing(series, name, to_number(attribute(pixels, key)).value_or(0),
                unit.empty() ? (*name == 't' ? "s" : "µm") : unit);
  }
  return series;
}

/// Empty unless the description accounts for every page.
std::vector<TiffSeries> ome_images(const std::vector<TiffPage>& pages) {
  const std::string_view xml = pages.front().description;
  const std::vector<std::string_view> roots = elements_named(xml, "OME");
  std::vector<TiffSeries> images;
  Index next_page = 0;
  for (const std::string_view pixels : roots.empty() ? roots : elements_named(xml, "Pixels")) {
    auto series = ome_series(pixels, attribute(roots.front(), "UUID"), pages, next_page);
    if (!series) return {};
    images.push_back(std::move(*series));
  }
  return next_page == std::ssize(pages) ? images : std::vector<TiffSeries>();
}

void apply_written_shape(TiffSeries& series, const Shape& shape) {
  const Index page_size = element_count(series.pages.front().shape);
  const Index described_pages = element_count(shape) / page_size;
  const bool is_truncated = series.pages.size() == 1 &&
                            series.pages.front().description.find("\"truncated\": true") != std::string::npos;
  if (element_count(shape) % page_size != 0 ||
      (!is_truncated && described_pages != std::ssize(series.pages))) {
    series.warning =
        fmt::format("does not hold the {} that its description gives, so its pages are read as plain slices",
                    format_shape(shape));
    return;
  }
  if (is_truncated) set_page_axes(series, {{described_pages}, {AxisRole::slice}});
  series.written_shape = shape;
}

}  // namespace

std::vector<TiffSeries> series_of(const std::vector<TiffPage>& pages) {
  if (auto images = ome_images(pages); !images.empty()) return images;
  std::vector<std::vector<TiffPage>> groups;
  for (const TiffPage& page : pages) {
    // tifffile describes the first page of each array that it saves.
    const auto same = std::find_if(groups.rbegin(), groups.rend(),
                                   [&](const auto& group) { return group.front().is_like(page); });
    const bool starts_array = same == groups.rend() ||
                              (described_shape(page.description) &&
                               element_count(*described_shape(page.description)) > element_count(page.shape));
    (starts_array ? groups.emplace_back() : *same).push_back(page);
  }
  std::vector<TiffSeries> found;
  for (std::vector<TiffPage>& group : groups) {
    TiffSeries& series = found.emplace_back(plain_series(std::move(group)));
    const std::string description = series.pages.front().description;
    const auto shape = described_shape(description);
    // Single pages that were appended one by one each have a description, and make a stack.
    const bool were_appended = series.pages.size() > 1 && shape &&
                               element_count(*shape) == element_count(series.pages.front().shape);
    if (description.starts_with("ImageJ=")) apply_imagej_description(series);
    if (shape && !were_appended) apply_written_shape(series, *shape);
  }
  return found;
}

}  // namespace fftscope
