#include "core/formats/tiff_stack.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

void add_axis(TiffStack& stack, std::string_view length, AxisRole role) {
  if (const Index count = to_integer(length).value_or(1); count > 1) {
    stack.shape.push_back(count);
    stack.roles.push_back(role);
  }
}

}  // namespace

std::string_view text_after(std::string_view text, std::string_view state, std::string_view closings) {
  const auto start = text.find(state);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + state.size());
  return text.substr(0, text.find_first_of(closings));
}

std::optional<TiffStack> described_stack(std::string_view description) {
  TiffStack stack;
  if (description.starts_with("ImageJ=")) {
    add_axis(stack, text_after(description, "\nframes=", "\n"), AxisRole::time);
    add_axis(stack, text_after(description, "\nslices=", "\n"), AxisRole::slice);
    add_axis(stack, text_after(description, "\nchannels=", "\n"), AxisRole::channel);
    if (stack.shape.empty()) add_axis(stack, text_after(description, "\nimages=", "\n"), AxisRole::slice);
    return stack;
  }
  const std::string_view order = text_after(description, "DimensionOrder=\"XY", "\"");
  if (order.size() != 3) return std::nullopt;
  for (auto letter = order.rbegin(); letter != order.rend(); ++letter) {
    const AxisRole other = *letter == 'T' ? AxisRole::time : AxisRole::slice;
    add_axis(stack, text_after(description, fmt::format(" Size{}=\"", *letter), "\""),
             *letter == 'C' ? AxisRole::channel : other);
  }
  return stack;
}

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

}  // namespace fftscope
