#include "core/array/fingerprint.hpp"

#include "core/array/random.hpp"
#include "core/array/rearrange.hpp"

namespace fftscope {

Fingerprint fingerprint_of(const Array& array) {
  Fingerprint sums{};
  as_components(array).visit([&](auto parts) {
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::uint64_t bits = mixed_bits(i + 1);
      const double sign = 1 - 2 * static_cast<double>(bits & 1U);
      sums[(bits >> 32U) * sums.size() >> 32U] += sign * std::real(parts[i]);
    }
  });
  return sums;
}

double relative_distance(const Fingerprint& a, const Fingerprint& b) {
  double distance = 0;
  double norm = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    distance = std::hypot(distance, a[i] - b[i]);
    norm = std::hypot(norm, a[i]);
  }
  return distance == 0 ? 0 : distance / norm;
}

}  // namespace fftscope
