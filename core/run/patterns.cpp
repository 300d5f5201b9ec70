#include "core/run/patterns.hpp"

#include "core/array/random.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/spectrum.hpp"
#include "core/run/landscape.hpp"

namespace fftscope {
namespace {

struct Ellipsoid {
  double density;
  double x, y;
  double width, height, depth;
  double degrees;
};

constexpr std::array<Ellipsoid, 10> phantom_head{{{1.0, 0, 0, 0.69, 0.92, 0.81, 0},
                                                  {-0.8, 0, -0.0184, 0.6624, 0.874, 0.78, 0},
                                                  {-0.2, 0.22, 0, 0.11, 0.31, 0.22, -18},
                                                  {-0.2, -0.22, 0, 0.16, 0.41, 0.28, 18},
                                                  {0.1, 0, 0.35, 0.21, 0.25, 0.41, 0},
                                                  {0.1, 0, 0.1, 0.046, 0.046, 0.05, 0},
                                                  {0.1, 0, -0.1, 0.046, 0.046, 0.05, 0},
                                                  {0.1, -0.08, -0.605, 0.046, 0.023, 0.05, 0},
                                                  {0.1, 0, -0.605, 0.023, 0.023, 0.02, 0},
                                                  {0.1, 0.06, -0.605, 0.023, 0.046, 0.02, 0}}};

double phantom_density(double x, double y, double z) {
  double density = 0;
  for (const Ellipsoid& part : phantom_head) {
    Complex point(x - part.x, y - part.y);
    if (std::abs(point.imag()) > std::max(part.width, part.height)) continue;
    if (part.degrees != 0) point *= std::polar(1.0, -part.degrees * std::numbers::pi / 180);
    const double reach = std::pow(point.real() / part.width, 2) + std::pow(point.imag() / part.height, 2) +
                         std::pow(z / part.depth, 2);
    if (reach <= 1) density += part.density;
  }
  return std::round(density * 10) / 10 + 0.0;
}

Array hermitian_noise(const Shape& shape, Precision precision, std::uint64_t seed) {
  const auto rank = static_cast<int>(shape.size());
  const Axes axes = last_axes(rank, std::min(rank, 3));
  const IndexMap mirror = IndexMap::mirroring(shape, axes);
  const Shape bins = half_sizes(shape);
  const auto bin = [&](Index i) {
    const Index k = i / bins.back() * shape.back() + i % bins.back();
    return random_normal(seed, k) + std::conj(random_normal(seed, mirror(k)));
  };
  return Array::generate(bins, {precision, Field::complex}, bin)
      .with_metadata({.domain = Domain::frequency, .transformed = axes, .full_length = shape.back()});
}

}  // namespace

Array make_pattern(Pattern pattern, const Shape& shape, ElementType type, std::uint64_t seed) {
  if (element_count(shape) == 0) return Array::generate(shape, type, [](Index /*i*/) { return 0; });
  require_memory(1.0 * element_count(shape) * type.bytes(), "A pattern of " + format_shape(shape));
  if (pattern == Pattern::half_spectrum) return hermitian_noise(shape, type.precision, seed);
  const Shape strides = strides_of(shape);
  const auto rank = static_cast<int>(shape.size());
  // From -1 to 1 along the `from_end`-th last axis.
  const auto position = [&](Index i, int from_end) {
    const int axis = rank - from_end;
    return axis < 0 ? 0 : (2.0 * (i / strides[axis] % shape[axis]) + 1) / shape[axis] - 1;
  };
  Shape middle = shape;
  for (Index& value : middle) value /= 2;
  const Index impulse = ravel(middle, shape);

  const auto value_at = [&](Index i) -> Complex {
    switch (pattern) {
      case Pattern::phantom: return phantom_density(position(i, 1), -position(i, 2), position(i, 3));
      case Pattern::noise: return random_normal(seed, i);
      case Pattern::ones: return 1;
      case Pattern::impulse: return i == impulse ? 1 : 0;
      case Pattern::scene: {
        const Complex value = landscape_at(position(i, 1), -position(i, 2));
        return type.field == Field::complex ? value : std::abs(value);
      }
      case Pattern::zone_plate:
      case Pattern::half_spectrum: break;
    }
    double phase = 0;  // Reaches the Nyquist frequency at each edge.
    for (int axis = 1; axis <= rank; ++axis) phase += std::pow(position(i, axis), 2) * shape[rank - axis] / 4;
    return std::polar(1.0, std::numbers::pi * phase);
  };
  return Array::generate(shape, type, value_at);
}

}  // namespace fftscope
