/// Faults in what a program does to a spectrum, and in how it hands its input to a transform.
#include <bit>

#include "core/array/spectrum.hpp"
#include "core/diagnosis/recompute.hpp"
#include "tests/core/diagnosis/faults.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

/// A function of the signed frequencies along the two axes, and of their lengths.
using Multiplier = std::function<Complex(double ky, double kx, const Shape& shape)>;

Shape even_shape(Dice& dice) { return {2 * dice.between(12, 18), 2 * dice.between(20, 30)}; }

/// Both sides multiply the spectrum of one picture, and keep that or transform it back.
std::function<Injection(Dice&)> multiplying(const Multiplier& right, const Multiplier& wrong) {
  return [=](Dice& dice) {
    const Shape shape = even_shape(dice);
    const Array input = photograph(shape, dice.pick({float32, complex64}), dice.between(1, 999));
    const Array spectrum = forward_dft(input, {0, 1});
    const bool stays_in_kspace = dice.coin();
    const auto result = [&](const Multiplier& multiplier, std::uint64_t seed) {
      const Array product = mapped(spectrum, [&](Complex value, Index i) {
        return value * multiplier(signed_frequency(i / shape[1], shape[0]),
                                  signed_frequency(i % shape[1], shape[1]), shape);
      });
      return jittered(stays_in_kspace ? converted(product, complex64)
                                      : converted(inverse_dft(product, {0, 1}), input.type()),
                      seed);
    };
    return Injection{result(right, 1), result(wrong, 2)};
  };
}

std::function<Injection(Dice&)> misreading(
    const std::function<Array(const Array& input, const Experiment& fft)>& faulty) {
  return [=](Dice& dice) {
    const Array input = noise(even_shape(dice), complex64, dice.between(1, 999));
    const Experiment fft{.operation = Operation::fft, .axes = {1}, .norm = Norm::backward};
    return Injection{computed(fft, {input}), faulty(input, fft), fft, {input}};
  };
}

Injection integers_as_floats(Dice& dice) {
  const Array counts =
      mapped(noise(even_shape(dice), float64, dice.between(1, 999)), [](Complex value, Index /*i*/) {
        return std::round(1.1e9 + 1e7 * value.real());
      }).with_metadata({.stored_as = "int32"});
  const Array misread = Array::generate(counts.shape(), float32, [&](Index i) {
    return std::bit_cast<float>(static_cast<std::int32_t>(counts[i].real()));
  });
  return {
      computed(plain_fft, {converted(counts, float32)}), computed(plain_fft, {misread}), plain_fft, {counts}};
}

Injection with_other_transfer(Dice& dice,
                              const std::function<Complex(Complex, Index, const Shape&)>& change) {
  const Shape shape = even_shape(dice);
  const Operands operands{noise(shape, complex64, dice.between(1, 999)), noise(shape, complex64, 1000)};
  const Experiment filter{.kernel = "file", .kernel_domain = Domain::frequency};
  const Array other =
      mapped(operands.kernel, [&](Complex value, Index i) { return change(value, i, shape); });
  return {computed(filter, operands), computed(filter, {operands.input, other}), filter, operands};
}

}  // namespace

std::vector<NamedFault> spectral_faults() {
  using Lengths = const Shape&;
  const Multiplier one = [](double, double, Lengths) { return 1; };
  const Multiplier slope = [](double ky, double, Lengths n) { return Complex(0, 2 * ky == -n[0] ? 0 : ky); };
  const Multiplier poisson = [](double ky, double kx, Lengths) {
    return ky == 0 && kx == 0 ? 0 : -1 / (ky * ky + kx * kx);
  };
  const auto box = [](double share) -> Multiplier {
    return [=](double ky, double kx, Lengths n) {
      return std::abs(ky) < share * n[0] && std::abs(kx) < share * n[1] ? 1 : 0;
    };
  };
  const auto gaussian = [](double width) -> Multiplier {
    return [=](double ky, double kx, Lengths n) {
      return std::exp(-width * (std::pow(ky / n[0], 2) + std::pow(kx / n[1], 2)));
    };
  };
  return {
      {"NyquistRowKept", "nyquist",
       multiplying(one, [](double ky, double, Lengths n) { return 2 * ky == -n[0] ? 0 : 1; })},
      {"BothNyquistBinsHalved", "nyquist",
       multiplying(one, [](double ky, double kx,
                           Lengths n) { return 2 * ky == -n[0] || 2 * kx == -n[1] ? 0.5 : 1; })},
      {"MeanRemoved", "zero-frequency",
       multiplying(one, [](double ky, double kx, Lengths) { return ky == 0 && kx == 0 ? 0 : 1; })},
      {"MaskMissing", "mask", multiplying(box(1.0 / 3), one)},
      {"MaskWider", "mask", multiplying(box(0.25), box(0.4))},
      {"RoundMask", "mask",
       multiplying(one, [](double ky, double kx, Lengths) { return std::hypot(ky, kx) < 9.5 ? 1 : 0; })},
      {"NeverNegative", "frequency-grid",
       multiplying(slope, [](double ky, double, Lengths n) { return Complex(0, ky < 0 ? ky + n[0] : ky); })},
      {"NeverNegativeInPoisson", "frequency-grid",
       multiplying(poisson,
                   [=](double ky, double kx, Lengths n) { return poisson(ky < 0 ? ky + n[0] : ky, kx, n); })},
      {"InFftshiftOrder", "frequency-grid",
       multiplying(slope, [](double ky, double,
                             Lengths n) { return Complex(0, (ky < 0 ? ky + n[0] : ky) - n[0] / 2.0); })},
      {"OfAnotherAxis", "frequency-grid",
       multiplying(slope, [](double, double kx, Lengths n) { return Complex(0, 2 * kx == -n[1] ? 0 : kx); })},
      {"AnotherWidth", "filter", multiplying(gaussian(20), gaussian(26))},
      {"RowsTurned", "filter",
       multiplying(one,
                   [](double ky, double, Lengths) {
                     return std::polar(1.0,
                                       std::abs(ky) > 2 && std::abs(ky) < 7 ? std::copysign(0.02, ky) : 0);
                   })},
      {"IntegersAsFloats", "wrong-type", integers_as_floats},
      {"OneLongTransform", "axes", misreading([](const Array& input, const Experiment& /*fft*/) {
         return computed(plain_fft, {input.reshaped({input.size()})}).reshaped(input.shape());
       })},
      {"InputReadByColumns", "transposed", misreading([](const Array& input, const Experiment& fft) {
         return computed(fft, {transposed(input.reshaped({input.shape()[1], input.shape()[0]}), {1, 0})});
       })},
      {"ConstantTransformed", "not-written", misreading([](const Array& input, const Experiment& fft) {
         return computed(fft, {mapped(input, [](Complex, Index) { return -0.37; })});
       })},
      {"ConjugatedMultiplier", "correlation",
       [](Dice& dice) {
         return with_other_transfer(dice, [](Complex value, Index, Lengths) { return std::conj(value); });
       }},
      {"RowsNeverMultiplied", "partly-written", [](Dice& dice) {
         return with_other_transfer(
             dice, [](Complex value, Index i, Lengths n) { return i / n[1] < 16 ? value : 1; });
       }}};
}

}  // namespace fftscope::test
