#include "core/diagnosis/filter_screen.hpp"

#include "core/diagnosis/recompute.hpp"

namespace fftscope {
namespace {

/// The axis stays, with a length of one.
Array summed_along(const Array& array, int axis) {
  Shape shape = array.shape();
  const Index length = std::exchange(shape[axis], 1);
  const Index inner = strides_of(shape)[axis];
  std::vector<Complex> sums(element_count(shape));
  array.visit([&](auto values) {
    parallel_for(std::ssize(sums), 2048, [&](Index begin, Index end) {
      for (Index run = 0; begin < end; begin += run) {
        run = std::min(end - begin, inner - begin % inner);
        const Index first = begin / inner * inner * length + begin % inner;
        for (Index along = 0; along < length; ++along) {
          for (Index i = 0; i < run; ++i)
            sums[begin + i] += element_cast<Complex>(values[first + along * inner + i]);
        }
      }
    });
  });
  return Array::copy_of(sums.data(), shape);
}

}  // namespace

bool are_plainly_not_filtered(const Evidence& evidence, const Axes& axes) {
  if (evidence.expected.size() <= Index{1} << 20 || axes.size() < 2) return false;
  const Array expected_sums = summed_along(evidence.expected, axes.front());
  const Array actual_sums = summed_along(evidence.actual, axes.front());
  // The sums of noise have the norm of the noise. Far weaker ones may be nothing but rounding.
  constexpr double weakest = 0.1;
  if (!(magnitude_of(expected_sums).l2 > weakest * evidence.expected_size.l2 &&
        magnitude_of(actual_sums).l2 > weakest * evidence.actual_size.l2))
    return false;

  const Axes others(axes.begin() + 1, axes.end());
  const Array expected = forward_dft(expected_sums, others);
  const Array actual = forward_dft(actual_sums, others);
  const Index step = strides_of(expected.shape())[axes.back()];
  const double expected_floor = 1e-2 * magnitude_of(expected).peak;
  const double actual_floor = 1e-2 * magnitude_of(actual).peak;
  const auto has_signal = [&](Index i) {
    return modulus(expected[i]) > expected_floor && modulus(actual[i]) > actual_floor;
  };
  Index witnesses = 0;
  Index jumps = 0;
  for (Index i = 0; i + step < expected.size(); ++i) {
    if (!has_signal(i) || !has_signal(i + step)) continue;
    const Complex here = actual[i] / expected[i];
    const Complex next = actual[i + step] / expected[i + step];
    ++witnesses;
    jumps += modulus(here - next) > 0.5 * std::max(modulus(here), modulus(next)) ? 1 : 0;
  }
  constexpr Index fewest_witnesses = 128;
  return witnesses >= fewest_witnesses && 4 * jumps > 3 * witnesses;
}

}  // namespace fftscope
