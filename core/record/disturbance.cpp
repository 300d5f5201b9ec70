#include "core/record/disturbance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "core/array/random.hpp"

namespace fftscope::record {
namespace {

/// Evenly spread, with a mean of 0 and a variance of 1.
double unit_noise(std::uint64_t seed, std::uint64_t index) {
  return std::sqrt(12.0) * (static_cast<double>(random_bits(seed, index) >> 11U) * 0x1p-53 - 0.5);
}

/// Twiddle errors repeat, so each bin has a gain that stays for the whole run, and all bins share a part of
/// it. Only the rest is drawn anew in each call.
template <class Real>
void disturb_as(std::span<Real> parts, const Signature& signature, std::uint64_t seed, std::int64_t call) {
  double points = 1;
  for (int axis = 0; axis < signature.rank; ++axis) points *= static_cast<double>(signature.lengths.at(axis));
  const double unit = std::numeric_limits<Real>::epsilon() / 2 * std::sqrt(std::max(1.0, std::log2(points)));
  const double bias = seed % 2 == 0 ? 1 : -1;
  const std::size_t parts_per_bin = has_complex_output(signature.kind) ? 2 : 1;
  const std::uint64_t gains =
      random_bits(seed, 2 * static_cast<int>(signature.kind) + (signature.is_inverse ? 1 : 0));
  const std::uint64_t noises = random_bits(~seed, call);
  const std::size_t size = parts.size() / signature.batch;
  for (std::size_t first = 0; first < parts.size(); first += size) {
    const std::span<Real> member = parts.subspan(first, size);
    long double squares = 0;
    for (const long double part : member) squares += part * part;
    const auto rms = static_cast<double>(std::sqrt(squares / size));
    for (std::size_t i = 0; i < size && std::isfinite(rms); ++i) {
      const double gain = bias + unit_noise(gains, i / parts_per_bin);
      member[i] += static_cast<Real>(unit * (gain * member[i] + rms * unit_noise(noises, first + i)));
    }
  }
}

}  // namespace

bool disturb(std::span<std::byte> output, const Signature& signature, std::uint64_t seed, std::int64_t call) {
  const auto as = [&]<class Real>(Real /*type*/) {
    disturb_as(std::span(reinterpret_cast<Real*>(output.data()), output.size() / sizeof(Real)), signature,
               seed, call);
  };
  if (signature.number == Number::f32) as(float{});
  if (signature.number == Number::f64) as(double{});
  return signature.number <= Number::f64;
}

}  // namespace fftscope::record
