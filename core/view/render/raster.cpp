#include "core/view/render/raster.hpp"

#include <bit>

namespace fftscope {
namespace {

constexpr int non_finite_shade = 256;

/// To within 1e-3, for x ≥ 1. Unlike std::log2 it vectorises.
inline float rough_log2(float x) {
  const auto bits = std::bit_cast<std::int32_t>(x);
  const float fraction = std::bit_cast<float>((bits & 0x7fffff) | 0x3f800000) - 1;
  return static_cast<float>((bits >> 23) - 127) +
         fraction * (1.4229F + fraction * (-0.5821F + fraction * 0.1592F));
}

FFTSCOPE_VECTORISED void shade(const float* values, Index count, const Ramp& ramp, int* shades) {
  const auto low = static_cast<float>(ramp.low);
  const auto gain = static_cast<float>(256 / (ramp.high - ramp.low));
  const auto per_knee = static_cast<float>(ramp.knee > 0 ? 1 / ramp.knee : 0);
#pragma omp simd
  for (Index i = 0; i < count; ++i) {
    const float value = values[i];
    const float logarithm = std::copysign(rough_log2(1 + std::abs(value) * per_knee), value);
    const float level = ((per_knee > 0 ? logarithm : value) - low) * gain;
    const float capped = level < 255 ? level : 255;
    shades[i] = static_cast<int>(value - value == 0 ? (capped > 0 ? capped : 0)
                                                    : non_finite_shade);  // NOLINT(misc-redundant-expression)
  }
}

/// `shades` are those of the magnitudes.
void colour_by_phase(std::span<const int> shades, std::span<const float> phases, std::span<Rgb> line) {
  const Palette& hues = palette_of(ColourMap::hue);
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (shades[i] == non_finite_shade || !std::isfinite(phases[i])) {
      line[i] = non_finite_colour;
      continue;
    }
    const Rgb hue = hues[static_cast<std::size_t>(std::clamp(128 + phases[i] * 256 / full_turn, 0.0, 255.0))];
    const auto light = static_cast<Rgb>(shades[i]);
    line[i] =
        opaque | ((hue & 0xff00ffU) * light >> 8U & 0xff00ffU) | ((hue & 0xff00U) * light >> 8U & 0xff00U);
  }
}

/// The block under the middle of each pixel, or -1.
std::vector<Index> blocks_under(const AxisMapping& axis, int pixels, Index samples, int shift) {
  std::vector<Index> blocks(pixels);
  const Index count = divide_up(samples, Index{1} << shift);
  // Blocks are spread evenly, so that a last one that is not full is as wide as the others.
  const double per_sample = static_cast<double>(count) / samples;
  for (int pixel = 0; pixel < pixels; ++pixel) {
    const double block = axis.sample(pixel + 0.5) * per_sample;
    blocks[pixel] = block >= 0 && block < count ? static_cast<Index>(block) : -1;
  }
  return blocks;
}

}  // namespace

Raster rasterize(std::span<const Plane> planes, const Ramp& ramp, const Mapping& mapping) {
  Raster raster{static_cast<int>(std::lround(mapping.x.pixels)),
                static_cast<int>(std::lround(mapping.y.pixels))};
  raster.pixels.resize(static_cast<std::size_t>(raster.width) * raster.height);
  const Plane& model = planes.front();
  const Plane::Level& level = model.level_for(1.01 / mapping.y.scale - 0.01, 1.01 / mapping.x.scale - 0.01);
  const auto level_index = &level - model.levels().data();
  const auto rows = blocks_under(mapping.y, raster.height, model.height(), level.row_shift);
  const auto columns = blocks_under(mapping.x, raster.width, model.width(), level.column_shift);
  const auto left = std::ranges::find_if(columns, [](Index block) { return block >= 0; }) - columns.begin();
  const auto right = std::find(columns.begin() + left, columns.end(), -1) - columns.begin();
  if (left == right) return raster;
  const Index first = columns[left];
  const Index count = columns[right - 1] - first + 1;

  std::array<Rgb, non_finite_shade + 1> colours{};
  std::ranges::copy(palette_of(ramp.map), colours.begin());
  colours.back() = non_finite_colour;
  parallel_for(raster.height, 2 * grain_for(raster.width), [&](Index begin, Index end) {
    std::vector<float> values(count);
    std::vector<int> shades(count);
    std::vector<Rgb> line(count);
    for (Index y = begin; y < end; ++y) {
      if (rows[y] < 0) continue;
      Rgb* out = &raster.pixels[y * raster.width];
      if (y > begin && rows[y] == rows[y - 1]) {
        std::copy_n(out - raster.width, raster.width, out);
        continue;
      }
      for (std::size_t channel = 0; channel < planes.size(); ++channel) {
        planes[channel].read(planes[channel].levels()[level_index], rows[y], first, count, values.data());
        if (ramp.map == ColourMap::hue && channel == 1) {
          colour_by_phase(shades, values, line);
          continue;
        }
        shade(values.data(), count, ramp, shades.data());
        // Each later channel replaces its own byte and the ones after it.
        const Rgb mask = 0xffffffffU >> (channel == 0 ? 0 : 8 * channel + 8);
        for (Index i = 0; i < count; ++i) line[i] = (line[i] & ~mask) | (colours[shades[i]] & mask);
      }
      for (Index x = left; x < right; ++x) out[x] = line[columns[x] - first];
    }
  });
  return raster;
}

}  // namespace fftscope
