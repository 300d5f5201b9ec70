#include <fmt/format.h>

#include "core/formats/tiff_series.hpp"

namespace fftscope {
namespace {

/// ImageJ's description has a line `key=value` for each thing that differs from the usual.
struct ImagejDescription {
  [[nodiscard]] std::string_view text(std::string_view key, std::string_view usual = "") const {
    const std::string_view value = trimmed(text_after(lines, fmt::format("\n{}=", key), "\n"));
    return value.empty() ? usual : value;
  }
  [[nodiscard]] double number(std::string_view key, double usual) const {
    return to_number(text(key)).value_or(usual);
  }
  [[nodiscard]] Index count(std::string_view key) const {
    return std::max<Index>(1, to_integer(text(key)).value_or(1));
  }

  std::string_view lines;
};

void set_imagej_axes(TiffSeries& series, const ImagejDescription& description) {
  const Index frames = description.count("frames");
  const Index channels = description.count("channels");
  Index slices = description.count("slices");
  if (element_count({frames, slices, channels}) == 1) slices = description.count("images");
  const Index described = std::max(element_count({frames, slices, channels}), description.count("images"));
  const bool is_whole = series.pages.size() == 1 || described == std::ssize(series.pages);
  if (!is_whole && described > 1) series.note_misfit(described);
  if (is_whole && described == frames * slices * channels)
    series.set_page_axes(
        {{frames, AxisRole::time}, {slices, AxisRole::slice}, {channels, AxisRole::channel}});
  if (is_whole && described != frames * slices * channels)
    series.set_page_axes({{described, AxisRole::slice}});

  series.set_spacing("t", description.number("finterval", 0), description.text("tunit", "s"));
  const std::string_view unit = description.text("unit");
  if (unit.empty()) return;
  series.set_spacing("z", description.number("spacing", 1), description.text("zunit", unit));
  series.set_spacing("y", 1 / series.pages.front().resolution[0], description.text("yunit", unit));
  series.set_spacing("x", 1 / series.pages.front().resolution[1], unit);
}

/// ImageJ holds 16-bit samples without a sign, and calibrates signed ones by a straight line from -32768.
std::optional<Rescale> imagej_rescale(const ImagejDescription& description, SampleType type) {
  constexpr double straight_line = 0;
  constexpr double no_function = 20;
  const double function = description.number("cf", no_function);
  if (function == no_function || !type.is_integer() || type.bytes() > 2) return Rescale();
  if (function != straight_line || description.text("zeroclip") == "true") return std::nullopt;
  const double slope = description.number("c1", 1);
  const double shift = type.name() == "int16" ? 32768 : 0;
  return Rescale{slope, description.number("c0", 0) + shift * slope};
}

}  // namespace

void apply_imagej_description(TiffSeries& series) {
  const ImagejDescription description{series.pages.front().description};
  set_imagej_axes(series, description);
  // A plain stack counts as one of slices.
  std::string kinds;
  for (const char* kind : {"frames", "channels"}) kinds += description.count(kind) > 1 ? kind : "";
  series.attributes.push_back({"division into times, slices and channels", kinds});
  series.rescale = imagej_rescale(description, series.pages.front().type);
  series.attributes.push_back({"origin in pixels",
                               "",
                               {description.number("xorigin", 0), description.number("yorigin", 0),
                                description.number("zorigin", 0)}});
  if (const std::string_view unit = description.text("vunit", "Gray Value"); lower_case(unit) != "gray value")
    series.attributes.push_back({"unit", std::string(unit)});
}

}  // namespace fftscope
