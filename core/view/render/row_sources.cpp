#include "core/view/render/row_sources.hpp"

#include <numbers>

namespace fftscope {
namespace {

constexpr Index chunk_length = 512;

struct Chunk {
  void read(const Layers& layers, std::size_t layer, Index row, Index first, Index count) {
    layers.frame.read_row(layers.array, layers.frame.position(layers.slices[layer], row, first), count,
                          layers.gain, re.data(), im.data());
  }

  std::array<double, chunk_length> re;
  std::array<double, chunk_length> im;
};

/// To within 0.1% of the angle. Unlike std::atan2 it vectorises.
inline float rough_angle(double re, double im) {
  constexpr float quarter = std::numbers::pi_v<float> / 2;
  const double across = std::abs(re);
  const double up = std::abs(im);
  const auto ratio = static_cast<float>((across < up ? across : up) / ((across < up ? up : across) + 1e-300));
  const float square = ratio * ratio;
  const float octant =
      ratio *
      (0.999866F + square * (-0.330299F + square * (0.180141F + square * (-0.085133F + square * 0.020835F))));
  const float quadrant = across < up ? quarter - octant : octant;
  return std::copysign(re < 0 ? 2 * quarter - quadrant : quadrant, static_cast<float>(im));
}

/// Adds each magnitude to `out` in quadrature, and overwrites it with any other component.
FFTSCOPE_VECTORISED void take_component(const Chunk& chunk, Component component, Index count, float* out) {
  const double* re = chunk.re.data();
  const double* im = chunk.im.data();
  if (component == Component::magnitude) {
#pragma omp simd
    for (Index i = 0; i < count; ++i)
      out[i] =
          static_cast<float>(std::sqrt(re[i] * re[i] + im[i] * im[i] + static_cast<double>(out[i]) * out[i]));
  } else if (component == Component::phase) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) out[i] = rough_angle(re[i], im[i]);
  } else {
    const double* part = component == Component::imaginary ? im : re;
#pragma omp simd
    for (Index i = 0; i < count; ++i) out[i] = static_cast<float>(part[i]);
  }
}

/// Turns `b` into B − A, or for the phase into B·conj(A).
FFTSCOPE_VECTORISED void subtract(const Chunk& a, Chunk& b, Component component, double noise, Index count) {
  if (component != Component::phase) {
#pragma omp simd
    for (Index i = 0; i < count; ++i) {
      b.re[i] -= a.re[i];
      b.im[i] -= a.im[i];
    }
    return;
  }
#pragma omp simd
  for (Index i = 0; i < count; ++i) {
    const double re = b.re[i] * a.re[i] + b.im[i] * a.im[i];
    const double im = b.im[i] * a.re[i] - b.re[i] * a.im[i];
    const bool is_noise = a.re[i] * a.re[i] + a.im[i] * a.im[i] <= noise * noise;
    b.re[i] = is_noise ? 1 : re;
    b.im[i] = is_noise ? 0 : im;
  }
}

struct DifferenceRows {
  void operator()(Index row, Index first, Index count, float* out) const {
    for (Index done = 0; done < count; done += chunk_length)
      fill(row, first + done, std::min(chunk_length, count - done), out + done);
  }

  [[nodiscard]] double limit(Index row, Index column) const {
    return limit_at
               ? a.gain * limit_at(a.frame.element_at(a.frame.position(a.slices.front(), row, column)).flat)
               : 0;
  }

  void fill(Index row, Index first, Index count, float* out) const {
    const bool is_phase = component == Component::phase;
    const double first_limit = is_phase || mode == DifferenceMode::limit ? limit(row, first) : 0;
    Chunk of_a;
    Chunk of_b;
    std::array<float, chunk_length> size_of_a{};
    std::fill_n(out, count, 0.0F);
    for (std::size_t layer = 0; layer < a.slices.size(); ++layer) {
      of_a.read(a, layer, row, first, count);
      of_b.read(b, layer, row, first, count);
      subtract(of_a, of_b, component, first_limit, count);
      take_component(of_b, component, count, out);
      if (mode >= DifferenceMode::relative)
        take_component(of_a, Component::magnitude, count, size_of_a.data());
    }
    if (mode == DifferenceMode::signed_value) return;
    const bool one_limit =
        mode != DifferenceMode::limit || (!limit_varies && first_limit == limit(row, first + count - 1));
    for (Index i = 0; i < count; ++i) {
      double divisor = mode == DifferenceMode::relative && !is_phase ? size_of_a[i] : 1;
      if (mode == DifferenceMode::limit)
        divisor = (one_limit ? first_limit : limit(row, first + i)) / (is_phase ? size_of_a[i] : 1);
      // Capped, because infinity is the colour of a NaN or Inf in the data.
      if (out[i] != 0) out[i] = static_cast<float>(std::min(std::abs(out[i]) / divisor, 1e12) + 0 * out[i]);
    }
  }

  Layers a;
  Layers b;
  Component component;
  DifferenceMode mode;
  std::function<double(Index)> limit_at;
  bool limit_varies;
};

/// At each place, the value that is furthest from zero, or NaN.
Plane::RowSource extreme_rows(std::vector<Plane::RowSource> sources) {
  return [sources = std::move(sources)](Index row, Index first, Index count, float* out) {
    std::vector<float> values(count);
    std::fill_n(out, count, 0.0F);
    for (const Plane::RowSource& source : sources) {
      source(row, first, count, values.data());
      for (Index i = 0; i < count; ++i)
        out[i] = std::abs(values[i]) > std::abs(out[i]) || std::isnan(values[i]) ? values[i] : out[i];
    }
  };
}

}  // namespace

Plane::RowSource value_rows(Layers layers, Component component) {
  return [layers = std::move(layers), component](Index row, Index first, Index count, float* out) {
    Chunk chunk;
    std::fill_n(out, count, 0.0F);
    for (Index done = 0; done < count; done += chunk_length) {
      const Index length = std::min(chunk_length, count - done);
      for (std::size_t layer = 0; layer < layers.slices.size(); ++layer) {
        chunk.read(layers, layer, row, first + done, length);
        take_component(chunk, component, length, out + done);
      }
    }
  };
}

Plane::RowSource difference_rows(Layers a, Layers b, Component component, DifferenceMode mode,
                                 const Subject& subject) {
  if (a.slices.size() > 1 && (mode == DifferenceMode::limit || component == Component::real)) {
    std::vector<Plane::RowSource> layers;
    for (std::size_t layer = 0; layer < a.slices.size(); ++layer)
      layers.emplace_back(DifferenceRows{{a.array, a.frame, {a.slices[layer]}, a.gain},
                                         {b.array, b.frame, {b.slices[layer]}, b.gain},
                                         component,
                                         mode,
                                         subject.limit_at,
                                         subject.limit_varies});
    return extreme_rows(std::move(layers));
  }
  if (mode == DifferenceMode::of_magnitudes) {
    return [of_a = value_rows(std::move(a), Component::magnitude),
            of_b = value_rows(std::move(b), Component::magnitude)](Index row, Index first, Index count,
                                                                   float* out) {
      std::vector<float> sizes(count);
      of_a(row, first, count, sizes.data());
      of_b(row, first, count, out);
      for (Index i = 0; i < count; ++i) out[i] -= sizes[i];
    };
  }
  return DifferenceRows{std::move(a), std::move(b), component, mode, subject.limit_at, subject.limit_varies};
}

}  // namespace fftscope
