#pragma once

#include <cmath>
#include <complex>
#include <cstdint>
#include <numbers>

/// Random values as a function of a seed and an index. Unlike the standard distributions they are the
/// same with every compiler and any number of threads, so a seed in a capture replays.
namespace fftscope {

/// SplitMix64's output function.
constexpr std::uint64_t mixed_bits(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

constexpr std::uint64_t random_bits(std::uint64_t seed, std::uint64_t index) {
  return mixed_bits(mixed_bits(seed) + (index + 1) * 0x9e3779b97f4a7c15U);
}

/// Uniform in (0, 1].
constexpr double random_uniform(std::uint64_t seed, std::uint64_t index) {
  return static_cast<double>((random_bits(seed, index) >> 11U) + 1) * 0x1p-53;
}

/// Two independent standard normal values.
inline std::complex<double> random_normal(std::uint64_t seed, std::uint64_t index) {
  return std::polar(std::sqrt(-2 * std::log(random_uniform(seed, 2 * index))),
                    2 * std::numbers::pi * random_uniform(seed, 2 * index + 1));
}

}  // namespace fftscope
