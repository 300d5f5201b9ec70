#include "core/record/disturbance.hpp"

#include "core/array/random.hpp"
#include "core/record/recording.hpp"
#include "core/verdict/rounding.hpp"

namespace fftscope {
namespace {

/// Evenly spread, with a mean of 0 and a variance of 1.
double unit_noise(std::uint64_t seed, std::uint64_t index) {
  return std::sqrt(12.0) * (static_cast<double>(random_bits(seed, index) >> 11U) * 0x1p-53 - 0.5);
}

}  // namespace

// Twiddle errors repeat, so each bin has a gain that stays for the whole run, and all bins share a part of
// it. Only the rest is drawn anew in each call.
Array disturbed(const Array& output, const record::Signature& signature, std::uint64_t seed, Index call) {
  const Shape shape = batched_shape(signature, record::output_side);
  const Members members(shape, last_axes(signature.rank + 1, signature.rank));
  const double unit = RoundingModel(format_of(signature.number), CallSite{signature}.lengths()).unit();
  const double bias = seed % 2 == 0 ? 1 : -1;
  const std::uint64_t gains =
      random_bits(seed, 2 * static_cast<int>(signature.kind) + (signature.is_inverse ? 1 : 0));
  const std::uint64_t noises = random_bits(~seed, call);
  const std::vector<Magnitude> sizes = member_magnitudes(output.reshaped(shape), members);
  const double root = std::sqrt(static_cast<double>(members.size() * output.type().components()));
  return Array::generate(output.shape(), output.type(), [&](Index i) {
    const double gain = bias + unit_noise(gains, i % members.size());
    const Complex noise(unit_noise(noises, 2 * i), unit_noise(noises, 2 * i + 1));
    return output[i] + unit * (gain * output[i] + sizes[i / members.size()].l2 / root * noise);
  });
}

Array rounded_otherwise(const Array& output, const record::Signature& signature) {
  const double unit = 2 * format_of(signature.number).unit_roundoff();
  const std::uint64_t gains =
      random_bits(0, 2 * static_cast<int>(signature.kind) + (signature.is_inverse ? 1 : 0));
  return Array::generate(output.shape(), {Precision::f64, output.type().field}, [&](Index i) {
    return output[i] * Complex(1 + unit * (0.5 + unit_noise(gains, 2 * i)),
                               output.is_complex() ? unit * unit_noise(gains, 2 * i + 1) : 0);
  });
}

}  // namespace fftscope
