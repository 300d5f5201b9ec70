// A program's own test that asks fftscope whether its float32 transform differs from a float64 one by
// rounding only.
#include <core/fftscope.hpp>
#include <iostream>
#include <numbers>

namespace {

constexpr int length = 64;

template <class Real>
std::vector<std::complex<Real>> transform_of_a_ramp() {
  std::vector<std::complex<Real>> bins(length);
  for (int k = 0; k < length; ++k) {
    for (int n = 0; n < length; ++n)
      bins[k] += std::polar<Real>(n, -2 * std::numbers::pi_v<Real> * (k * n % length) / length);
  }
  return bins;
}

}  // namespace

int main() {
  const auto trusted = transform_of_a_ramp<double>();
  const auto ours = transform_of_a_ramp<float>();
  const fftscope::Answer answer = fftscope::compare(trusted.data(), ours.data(), {length});
  std::cout << answer.text;
  return answer.passed() ? 0 : 1;
}
