#include "tests/core/diagnosis/faults.hpp"

#include <numbers>

#include "core/array/gpu_order.hpp"
#include "core/array/spectrum.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/formats/samples.hpp"

namespace fftscope::test {
namespace {

using Change = std::function<Array(const Array&, Dice&)>;

/// Of one of the given ranks, and never square.
Shape uneven_shape(Dice& dice, Index least_rank = 1, Index most_rank = 3) {
  const Index rank = dice.between(least_rank, most_rank);
  Shape shape =
      rank == 1 ? dice.shape(1, 200, 900) : dice.shape(rank, rank == 2 ? 24 : 10, rank == 2 ? 50 : 16);
  if (rank > 1 && shape.front() == shape.back()) ++shape.back();
  return shape;
}

Axes every_axis(const Array& array) { return all_axes(array.rank()); }

/// The spectrum of a complex picture, or noise.
Array some_result(Dice& dice, const Shape& shape) {
  const Array picture = photograph(shape, complex64, dice.between(1, 999));
  return dice.coin() ? converted(forward_dft(picture, every_axis(picture)), complex64)
                     : noise(shape, dice.pick({complex64, complex128}), dice.between(1, 999));
}

std::function<Injection(Dice&)> applying(const Change& change, Index least_rank = 1, Index most_rank = 3) {
  return [=](Dice& dice) {
    const Array right = some_result(dice, uneven_shape(dice, least_rank, most_rank));
    return Injection{right, change(jittered(right), dice)};
  };
}

Change then(const Change& first, const Change& second) {
  return [=](const Array& values, Dice& dice) { return second(first(values, dice), dice); };
}

Array scaled_somehow(const Array& values, Dice& dice) {
  const auto factor =
      dice.pick<Complex>({1.0 * values.size(), 1.0 / values.size(), -1, 0.37, 1.002, {0.6, 0.8}});
  return mapped(values, [=](Complex value, Index /*i*/) { return value * factor; });
}

Array rolled_somehow(const Array& values, Dice& dice) {
  Shape shift = values.shape();
  for (Index& amount : shift) amount = dice.pick({amount / 2, Index{1}, dice.between(1, amount - 1)});
  return rolled(values, shift);
}

Array conjugated(const Array& values, Dice& /*dice*/) {
  return mapped(values, [](Complex value, Index /*i*/) { return std::conj(value); });
}

Array mirrored(const Array& values, Dice& /*dice*/) {
  return IndexMap::mirroring(values.shape(), every_axis(values)).gather(values);
}

Array turned(const Array& values, Dice& /*dice*/) { return from_column_major(values); }

Array with_bad_bins(const Array& values, Dice& dice) {
  Array result = values;
  const double peak = magnitude_of(values).peak;
  for (Index count = dice.between(1, 4); count > 0; --count) {
    const Index at = dice.between(1, values.size() - 1);
    result = with_element(result, at, result[at] + peak * dice.pick({1e-3, 0.3}));
  }
  return result;
}

Array with_missing_share(const Array& values, Dice& dice) {
  const Index first = values.size() / dice.between(2, 4);
  const double filler = dice.pick({0.0, 0.0, 7.5});
  return mapped(values, [=](Complex value, Index i) { return i >= first && i < 2 * first ? filler : value; });
}

Array with_ramp(const Array& values, Dice& dice) {
  std::vector<double> shift(values.rank());
  for (double& along : shift) along = dice.pick({1.0, -3.0, 0.5, 2.37});
  return mapped(values, [&](Complex value, Index i) {
    const Shape bin = unravel(i, values.shape());
    double turns = 0;
    for (std::size_t axis = 0; axis < bin.size(); ++axis)
      turns += shift[axis] * signed_frequency(bin[axis], values.shape()[axis]) / values.shape()[axis];
    return value * std::polar(1.0, -2 * std::numbers::pi * turns);
  });
}

Array made_planar(const Array& values, Dice& /*dice*/) {
  const auto part = [&](Index place) {
    return place < values.size() ? values[place].real() : values[place - values.size()].imag();
  };
  return mapped(values, [&](Complex /*value*/, Index i) { return Complex(part(2 * i), part(2 * i + 1)); });
}

Array repitched(const Array& values, Dice& dice) {
  const Index n = values.shape().back();
  const Index pitch = n + dice.between(1, 7);
  return mapped(values, [&](Complex /*value*/, Index i) {
    return i % pitch < n ? values[i / pitch * n + i % pitch] : 0;
  });
}

Array shuffled_at_random(const Array& values, Dice& dice) {
  std::vector<Complex> all = values_of(values);
  for (Index i = values.size() - 1; i > 0; --i) std::swap(all[i], all[dice.between(0, i)]);
  return array_of(values.shape(), all, values.type());
}

Injection convolution_with(Dice& dice,
                           const std::function<Array(const Experiment&, const Operands&)>& faulty) {
  const Shape shape = uneven_shape(dice);
  const Operands operands{noise(shape, dice.pick({float32, complex64}), dice.between(1, 99)),
                          noise(dice.shape(std::ssize(shape), 3, 5), float32, 7)};
  const Experiment experiment{.kernel = "file", .axes = every_axis(operands.input)};
  return {computed(experiment, operands), faulty(experiment, operands), experiment, operands};
}

Injection without_input(const Injection& injection) { return {injection.right, injection.wrong}; }

Injection swapped_plan(Dice& dice) {
  const Array input = noise(uneven_shape(dice, 2), dice.pick({float32, complex64}), 3);
  const Experiment experiment{
      .operation = input.is_complex() && dice.coin() ? Operation::ifft : Operation::fft,
      .axes = every_axis(input)};
  const Array right = computed(experiment, {input});
  const Array wrong = computed(experiment, {input.reshaped({input.shape().rbegin(), input.shape().rend()})});
  return {right, input.is_complex() ? wrong.reshaped(right.shape()) : wrong};
}

Injection unpadded_in_place(Dice& dice) {
  const Array input = photograph(uneven_shape(dice, 2));
  const Index n = input.shape().back();
  const Array misread = mapped(input, [&](Complex /*value*/, Index i) {
    const Index source = i / n * 2 * half_length(n) + i % n;
    return source < input.size() ? input[source] : 0;
  });
  const Experiment experiment{.operation = Operation::fft, .axes = every_axis(input)};
  return {computed(experiment, {input}), computed(experiment, {misread}), experiment,
          dice.coin() ? Operands{input} : Operands()};
}

Injection destroyed_spectrum(Dice& dice) {
  const Array image = noise(uneven_shape(dice, 2), float32, 4);
  Axes leading = every_axis(image);
  leading.pop_back();
  const Array left = inverse_dft(forward_dft(image, every_axis(image), Transform::r2c), leading);
  const Array again = inverse_dft(left, every_axis(image), image.shape().back());
  const double rows = image.size() / static_cast<double>(image.shape().back());
  return {image, converted(mapped(again, [=](Complex value, Index /*i*/) { return value * rows; }), float32)};
}

Injection product_in_gpu_order(Dice& dice) {
  const Array input = noise(uneven_shape(dice, 2), complex64, 8);
  const Operands operands{input, noise(Shape(input.rank(), 3), float32, 7)};
  const Experiment experiment{
      .kernel = "file", .mode = dice.pick({Mode::circular, Mode::same}), .axes = every_axis(input)};
  const Problem problem(experiment, operands);
  const Array kernel = reference_stage(problem, Stage::kernel_spectrum);
  const auto gpus = static_cast<int>(dice.between(2, std::min<Index>(16, problem.sizes[1] / 2)));
  const Array mixed = GpuOrder::slabs(problem.sizes, gpus).shuffled(kernel);
  return {computed(experiment, operands),
          converted(reference_stage(with_transfer(problem, mixed), Stage::output), complex64), experiment,
          operands};
}

}  // namespace

std::vector<NamedFault> named_faults() {
  const auto in_slabs = [](const Array& values, Dice& dice) {
    return GpuOrder::slabs(values.shape(), static_cast<int>(dice.between(2, 5))).shuffled(values);
  };
  const auto linear = [](Experiment experiment, const Operands& operands) {
    experiment.mode = Mode::same;
    return computed(experiment, operands);
  };
  return {
      {"Scale", "scale", applying(scaled_somehow)},
      {"Shift", "shift", applying(rolled_somehow)},
      {"PhaseRamp", "phase-ramp", applying(with_ramp)},
      {"Conjugate", "conjugate", applying(conjugated)},
      {"Reversed", "reversed", applying(mirrored)},
      {"Transposed", "transposed", applying(turned, 2)},
      {"TransposedInTheSameShape", "transposed",
       applying([](const Array& v, Dice& dice) { return turned(v, dice).reshaped(v.shape()); }, 2)},
      {"PartsSwapped", "real-imag-swapped", applying([](const Array& v, Dice&) {
         return mapped(v, [](Complex c, Index) { return Complex(c.imag(), c.real()); });
       })},
      {"Planar", "planar", applying(made_planar)},
      {"RowPitch", "row-pitch", applying(repitched, 2)},
      {"Slabs", "multi-gpu-order", applying(in_slabs, 2)},
      {"Strings", "multi-gpu-order",
       [](Dice& dice) {
         const Array right = some_result(dice, {dice.pick<Index>({1024, 2048, 8192})});
         return Injection{right, GpuOrder::strings(right.size(), dice.pick({16, 32}), dice.pick({4, 8, 16}))
                                     .shuffled(jittered(right))};
       }},
      {"InverseOfSlabs", "multi-gpu-order",
       applying(
           [=](const Array& v, Dice& dice) {
             return converted(inverse_dft(in_slabs(forward_dft(v, every_axis(v)), dice), every_axis(v)),
                              v.type());
           },
           2)},
      {"ProductInGpuOrder", "multi-gpu-order", product_in_gpu_order},
      {"Shuffled", "permutation", applying(shuffled_at_random)},
      {"Zeros", "not-written",
       applying([](const Array& v, Dice&) { return mapped(v, [](Complex, Index) { return 0; }); })},
      {"StillTheInput", "not-written",
       [](Dice& dice) {
         return convolution_with(dice, [](const Experiment&, const Operands& given) { return given.input; });
       }},
      {"MissingShare", "partly-written", applying(with_missing_share)},
      {"BadBins", "isolated", applying(with_bad_bins)},
      {"Nan", "non-finite", applying([](const Array& v, Dice& dice) {
         return with_element(v, dice.between(0, v.size() - 1), NAN);
       })},
      {"HalfValues", "reduced-precision",
       [](Dice& dice) {
         const Array right = noise(uneven_shape(dice));
         const NumberFormat format = dice.pick({float16_format, bfloat16_format});
         return Injection{right, mapped(right, [&](Complex value, Index) { return format.rounded(value); })};
       }},
      {"HalfInput", "reduced-precision",
       [](Dice& dice) {
         return convolution_with(dice, [](const Experiment& experiment, const Operands& given) {
           return computed(
               experiment,
               {mapped(given.input, [](Complex value, Index) { return float16_format.rounded(value); }),
                given.kernel});
         });
       }},
      {"Correlation", "correlation",
       [](Dice& dice) {
         return convolution_with(dice, [](const Experiment& experiment, const Operands& given) {
           return computed(experiment, {given.input, flipped(given.kernel)});
         });
       }},
      {"WrapAround", "wrap-around",
       [=](Dice& dice) {
         const Array input = photograph(uneven_shape(dice));
         const Operands operands{input, noise(Shape(input.rank(), dice.pick({3, 5})), float32)};
         const Experiment experiment{.kernel = "file", .axes = every_axis(input)};
         const Injection injection{computed(experiment, operands), linear(experiment, operands), experiment,
                                   operands};
         return dice.coin() ? injection : without_input(injection);
       }},
      {"SwappedSizes", "swapped-sizes", swapped_plan},
      {"UnpaddedInPlace", "row-pitch", unpadded_in_place},
      {"DestroyedSpectrum", "input-overwritten", destroyed_spectrum},
      {"NotHermitian", "non-hermitian",
       [](Dice& dice) {
         const Array right = noise(uneven_shape(dice), float32);
         const Index n = right.shape().back();
         const Array terms = noise({right.size() / n});
         return Injection{right, mapped(jittered(right), [&](Complex value, Index i) {
                            return value + terms[i / n].real() +
                                   (n % 2 == 0 ? terms[i / n].imag() * (i % 2 == 0 ? 1 : -1) : 0);
                          })};
       }},
      {"ScaleAndShift", "scale+shift", applying(then(scaled_somehow, rolled_somehow))},
      {"ScaleAndTransposed", "scale+transposed", applying(then(scaled_somehow, turned), 2)},
      {"ScaleAndSlabs", "multi-gpu-order+scale", applying(then(scaled_somehow, in_slabs), 2)},
      // Not by -1, which a ramp about the middle of the array can take in.
      {"ScaleAndRamp", "phase-ramp+scale", applying([](const Array& v, Dice& dice) {
         const double factor = dice.pick({1.0 * v.size(), 1.0 / v.size(), 0.37, 1.002});
         return with_ramp(mapped(v, [=](Complex value, Index) { return value * factor; }), dice);
       })},
      {"ScaleAndBadBins", "isolated+scale", applying(then(scaled_somehow, with_bad_bins))},
      {"ScaleAndMissingShare", "partly-written+scale", applying(then(scaled_somehow, with_missing_share))},
      {"ConjugateAndShift", "conjugate+shift", applying(then(conjugated, rolled_somehow))},
      {"ConjugateAndTransposed", "conjugate+transposed", applying(then(conjugated, turned), 2)},
      {"ShiftAndTransposed", "shift+transposed", applying(then(rolled_somehow, turned), 2)},
      {"ReversedAndBadBins", "isolated+reversed", applying(then(mirrored, with_bad_bins))},
      {"Unrelated", "", applying([](const Array& v, Dice& dice) {
         return noise(v.shape(), v.type(), dice.between(1000, 2000));
       })},
      {"AnotherPicture", "",
       [](Dice& dice) {
         const Shape shape = uneven_shape(dice);
         const Experiment experiment{.operation = dice.pick({Operation::fft, Operation::roundtrip}),
                                     .axes = all_axes(static_cast<int>(shape.size()))};
         return Injection{computed(experiment, {photograph(shape, float32, 1)}),
                          computed(experiment, {photograph(shape, float32, 2)})};
       }},
      {"AnotherKernel", "filter", [](Dice& dice) {
         const Array input = noise(uneven_shape(dice, 1, 2), float32);
         return Injection{computed({.kernel = "gaussian:1"}, {input}),
                          computed({.kernel = "gaussian:2"}, {input})};
       }}};
}

}  // namespace fftscope::test
