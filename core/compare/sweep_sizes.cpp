#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/sweep.hpp"

namespace fftscope {
namespace {

constexpr std::size_t most_sizes = 100000;

Shape transform_size(std::string_view text) {
  Shape shape = parse_shape(text);
  if (shape.size() > 3 || element_count(shape) == 0)
    throw InputError(fmt::format("The size '{}' needs one to three lengths of 1 or more.", text));
  return shape;
}

void add_range(std::string_view item, std::vector<Shape>& sizes) {
  const auto dots = item.find("..");
  const auto colon = std::min(item.find(':'), item.size());
  Shape size = transform_size(item.substr(0, dots));
  const Shape last = transform_size(item.substr(dots + 2, colon - dots - 2));
  const std::string_view rule = colon < item.size() ? trimmed(item.substr(colon + 1)) : "1";
  const bool multiplies = rule.starts_with('*') || rule.starts_with('x');
  const Index step = to_integer(rule.substr(multiplies ? 1 : 0)).value_or(0);
  const auto within = [&] { return std::ranges::equal(size, last, std::less_equal()); };
  if (!within() || step < (multiplies ? 2 : 1) || step > 1'000'000) {
    throw InputError(fmt::format(
        "The range '{}' needs rising ends of one rank and a step, as in 100..200:10 or 32x32..512x512:*2.",
        item));
  }
  while (within() && sizes.size() <= most_sizes) {
    sizes.push_back(size);
    for (Index& length : size) length = multiplies ? length * step : length + step;
  }
}

}  // namespace

std::vector<Shape> parse_sizes(std::string_view text) {
  std::vector<Shape> sizes;
  for (const std::string& item : split(text, ',')) {
    if (item.find("..") != std::string::npos) {
      add_range(item, sizes);
    } else if (!item.empty()) {
      sizes.push_back(transform_size(item));
    }
  }
  if (sizes.empty() || sizes.size() > most_sizes)
    throw InputError(fmt::format("A sweep takes from 1 to {} sizes.", most_sizes));
  return sizes;
}

std::vector<Shape> default_sweep_sizes() {
  return parse_sizes(
      "2..32,64..1048576:*2,81..531441:*3,100..1000000:*10,343,2401,16807,117649,360,5040,55440,720720,"  // smooth
      "37,61,67,101,127,131,163,257,509,1009,2039,4099,8191,10007,32003,65537,131071,262147,"  // prime
      "254,262,489,1016,1304,2018,16256,20864,65026,130048,250368,1001472,1040384,"  // a large prime factor
      "4x4..1024x1024:*2,6x10,48x64,100x100,480x640,1080x1920,17x19,127x127,131x64,64x131,257x257,509x512,"
      "1000x163,"
      "4x4x4..128x128x128:*2,6x10x14,30x30x30,100x100x100,17x19x23,16x16x131,131x16x16,61x61x61");
}

}  // namespace fftscope
