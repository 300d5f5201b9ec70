#include "core/run/landscape.hpp"

#include <numbers>

namespace fftscope {
namespace {

/// Points of the plane are complex numbers here.
struct PenStroke {
  [[nodiscard]] double distance_to(Complex point) const {
    const double along = std::clamp(((point - from) / (to - from)).real(), 0.0, 1.0);
    return modulus(point - from - along * (to - from));
  }

  Complex from;
  Complex to;
};

/// "FFT", in letters of height 1.
constexpr std::array<PenStroke, 8> lettering{{{{0, 0}, {0, 1}},
                                              {{0, 1}, {0.6, 1}},
                                              {{0, 0.52}, {0.48, 0.52}},
                                              {{0.95, 0}, {0.95, 1}},
                                              {{0.95, 1}, {1.55, 1}},
                                              {{0.95, 0.52}, {1.43, 0.52}},
                                              {{1.85, 1}, {2.65, 1}},
                                              {{2.25, 0}, {2.25, 1}}}};

/// From 1 inside a shape to 0 outside it, by the distance from its edge.
double coverage(double outside) { return std::clamp(0.5 - outside / 0.008, 0.0, 1.0); }

double zigzag(double x) { return 2 * std::abs(x - std::round(x)); }

double sky_at(Complex point) {
  const Complex ray = point - Complex(1.02, 0.42);
  const double glow = 0.1 + 0.16 * (1 - point.imag());
  const double rays = coverage(modulus(ray) - 0.5) * (std::sin(20 * std::arg(ray)) > 0.3 ? 0.4 : 0);
  const double sky = std::lerp(glow + rays, 1.0, coverage(modulus(ray) - 0.25));
  const Complex in_letters = (point - Complex(-1.48, 0.2)) / 0.56;
  if (in_letters.real() > 3 || in_letters.imag() < -0.2) return sky;
  double nearest = 1;
  for (const PenStroke& stroke : lettering) nearest = std::min(nearest, stroke.distance_to(in_letters));
  return std::lerp(sky, 1.0, coverage(0.56 * (nearest - 0.095)));
}

double brightness_at(Complex point) {
  const double x = point.real();
  const double y = point.imag();
  constexpr double shore = -0.5;
  // The waves grow shorter towards the shore.
  if (y < shore) return 0.42 + 0.3 * std::sin(11 / (0.3 + shore - y) + 1.6 * std::sin(6 * x + 9 * y));
  const double far_ridge = -0.34 + 0.3 * zigzag(0.8 * x + 0.3) + 0.05 * zigzag(3.7 * x);
  const double near_ridge = -0.5 + 0.27 * zigzag(0.57 * x - 0.2) + 0.03 * zigzag(5.3 * x);
  const double behind = std::lerp(sky_at(point), 0.72 + 0.6 * y, coverage(y - far_ridge));
  return std::lerp(behind, 0.04, coverage(y - near_ridge));
}

}  // namespace

Complex landscape_at(double x, double y) {
  const double phase = 0.9 * std::numbers::pi * x + 0.5 * y + 2.2;
  return std::polar(brightness_at({x * 16 / 9, y}), phase);
}

}  // namespace fftscope
