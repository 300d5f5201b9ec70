#include "core/view/measure/ring_correlation.hpp"

#include "core/array/rearrange.hpp"
#include "core/transform/fourier.hpp"

namespace fftscope {

std::vector<double> ring_correlation(const Array& a, const Array& b) {
  const Shape shape = squeezed(a.shape());
  const Array of_a = fourier_transformed(a);
  const Array of_b = fourier_transformed(b);
  const Index last = std::max<Index>(1, std::ranges::min(shape) / 2);
  struct Sums {
    double cross = 0;
    double a = 0;
    double b = 0;
  };
  std::vector<Sums> rings(last + 1);
  for (Index i = 0; i < a.size(); ++i) {
    double square = 0;
    Index rest = i;
    for (auto length = shape.rbegin(); length != shape.rend(); rest /= *length++)
      square += std::pow(static_cast<double>(signed_frequency(rest % *length, *length)) / *length, 2);
    const Index ring = std::llround(2 * std::sqrt(square) * last);
    if (ring > last) continue;
    rings[ring].cross += (of_a[i] * std::conj(of_b[i])).real();
    rings[ring].a += std::norm(of_a[i]);
    rings[ring].b += std::norm(of_b[i]);
  }
  std::vector<double> correlation;
  correlation.reserve(rings.size());
  for (const Sums& sums : rings) correlation.push_back(sums.cross / std::sqrt(sums.a) / std::sqrt(sums.b));
  return correlation;
}

Array error_spectrum(const Array& a, const Array& b) {
  const Array spectrum =
      fourier_transformed(Array::generate(a.shape(), complex128, [&](Index i) { return b[i] - a[i]; }));
  Shape half = a.shape();
  for (Index& length : half) length /= 2;
  return rolled(spectrum, half)
      .with_metadata({.domain = Domain::frequency, .centered = true, .transformed = all_axes(a.rank())});
}

}  // namespace fftscope
