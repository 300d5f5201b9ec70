#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <fmt/ranges.h>

#include <bit>

#include "core/formats/file_remarks.hpp"
#include "core/formats/format_module.hpp"

namespace fftscope {
namespace {

struct Channel {
  std::string name;
  Imf::PixelType type;
};

/// A file lists its channels by name. Within each layer, R, G, B and A come first here, in that order.
std::vector<Channel> channels_of(const Imf::Header& header) {
  std::vector<Channel> channels;
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel)
    channels.push_back({channel.name(), channel.channel().type});
  std::ranges::stable_sort(channels, {}, [](const Channel& channel) {
    const std::size_t start = channel.name.rfind('.') + 1;
    const std::size_t colour = channel.name.size() == start + 1
                                   ? std::string_view("RGBYA").find(channel.name.back())
                                   : std::string::npos;
    return std::pair(channel.name.substr(0, start), colour);
  });
  return channels;
}

FileAxes exr_axes(const Imf::Header& header) {
  const std::vector<Channel> channels = channels_of(header);
  const Imath::Box2i& window = header.dataWindow();
  FileAxes axes{{Index{window.max.y} - window.min.y + 1, "y"}, {Index{window.max.x} - window.min.x + 1, "x"}};
  const bool is_colour =
      channels.size() >= 3 && channels.size() <= 4 && channels[0].name == "R" && channels[2].name == "B";
  if (channels.size() != 1)
    axes.insert(axes.begin(), {std::ssize(channels), "", is_colour ? AxisRole::colour : AxisRole::channel});
  return axes;
}

std::string obstacle_in(const Imf::Header& header) {
  if (header.hasType() && Imf::isDeepData(header.type())) return "it is a deep image, so flatten it";
  for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) {
    if (channel.channel().xSampling != 1 || channel.channel().ySampling != 1)
      return fmt::format("its channel {} is subsampled, so save it as RGB", channel.name());
  }
  return {};
}

std::vector<Attribute> exr_attributes(const Imf::Header& header,
                                      const std::vector<std::string>& channel_names) {
  const auto corners = [](const Imath::Box2i& box) {
    return fmt::format("{} {} {} {}", box.min.x, box.min.y, box.max.x, box.max.y);
  };
  const Imf::Chromaticities colours =
      Imf::hasChromaticities(header) ? Imf::chromaticities(header) : Imf::Chromaticities();
  return {{"channel names", fmt::format("{}", fmt::join(channel_names, " "))},
          {"data window", corners(header.dataWindow())},
          {"display window", corners(header.displayWindow())},
          {"pixel aspect ratio", "", {header.pixelAspectRatio()}},
          {"chromaticities",
           "",
           {colours.white.x, colours.white.y, colours.red.x, colours.red.y, colours.green.x, colours.green.y,
            colours.blue.x, colours.blue.y}}};
}

Array read_part(const InputFile& file, Imf::MultiPartInputFile& exr, int number) {
  Imf::InputPart part(exr, number);
  const Imath::Box2i& window = part.header().dataWindow();
  const std::vector<Channel> channels = channels_of(part.header());
  const FileAxes axes = exr_axes(part.header());
  const Shape shape = shape_of(axes);
  const auto count_of = [&](Imf::PixelType type) {
    return std::ranges::count(channels, type, &Channel::type);
  };
  require_memory((count_of(Imf::UINT) > 0 ? 12.0 : 4.0) * element_count(shape), "Reading " + file.name());
  const Index pixels = element_count(shape) / std::ssize(channels);
  ArrayBuilder planes(shape, float32);
  Imf::FrameBuffer buffer;
  std::vector<std::string> names;
  for (const Channel& channel : channels) {
    float* plane = planes.data<float>() + names.size() * pixels;
    buffer.insert(channel.name,
                  Imf::Slice::Make(channel.type == Imf::UINT ? Imf::UINT : Imf::FLOAT, plane, window));
    names.push_back(channel.name);
  }
  part.setFrameBuffer(buffer);
  part.readPixels(window.min.y, window.max.y);
  Array values = std::move(planes).finish({.stored_as = count_of(Imf::HALF) > 0 ? "float16" : ""});
  if (count_of(Imf::UINT) > 0) {
    const auto exact = [&, parts = values.values<float>()](Index i) -> double {
      if (channels[i / pixels].type == Imf::UINT) return std::bit_cast<std::uint32_t>(parts[i]);
      return parts[i];
    };
    values = Array::generate(shape, float64, exact)
                 .with_metadata({.stored_as = count_of(Imf::UINT) == std::ssize(channels) ? "uint32" : ""});
  }
  values = with_attributes(values, exr_attributes(part.header(), names));
  if (part.header().hasTileDescription() && part.header().tileDescription().mode != Imf::ONE_LEVEL)
    values =
        with_left_out(values, short_name(file.name()) + " also holds smaller levels, which were not read.");
  return described(values, axes,
                   {{"channels", fmt::format("{}", fmt::join(names, " "))},
                    {"data window",
                     fmt::format("{} {} to {} {}", window.min.x, window.min.y, window.max.x, window.max.y)}});
}

Array read_exr(const InputFile& file, const Source& source) {
  try {
    Imf::MultiPartInputFile exr(file.path().c_str());
    std::vector<Variable> parts;
    for (int number = 0; number < exr.parts(); ++number) {
      const Imf::Header& header = exr.header(number);
      parts.push_back({header.hasName() ? header.name() : "image", shape_of(exr_axes(header)), "float32",
                       obstacle_in(header)});
    }
    return read_part(file, exr, static_cast<int>(&chosen_variable(source, parts) - parts.data()));
  } catch (const Iex::BaseExc& error) {
    file.refuse_damaged(error.what());
  }
}

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read = fftscope::read_exr};
