#include "tests/support/direct.hpp"

#include <numbers>

namespace fftscope::test {
namespace {

using Wide = std::complex<long double>;

}  // namespace

Array direct_dft(const Array& input, int rank, Direction direction) {
  std::vector<Wide> values(input.size());
  for (Index i = 0; i < input.size(); ++i) values[i] = input[i];
  const long double turn = (direction == Direction::forward ? -2 : 2) * std::numbers::pi_v<long double>;
  for (const int axis : last_axes(input.rank(), rank)) {
    const Index n = input.shape()[axis];
    const Index stride = strides_of(input.shape())[axis];
    std::vector<Wide> roots(n);
    for (Index k = 0; k < n; ++k)
      roots[k] = std::polar(direction == Direction::forward ? 1.0L : 1.0L / n, turn * k / n);
    std::vector<Wide> sums(values.size());
    for (Index i = 0; i < input.size(); ++i) {
      const Index k = i / stride % n;
      for (Index j = 0; j < n; ++j) sums[i] += values[i + (j - k) * stride] * roots[j * k % n];
    }
    values = sums;
  }
  return Array::copy_of(values.data(), input.shape());
}

Array direct_convolution(const Array& input, const Array& kernel, Mode mode) {
  const int leading = input.rank() - kernel.rank();
  Shape shape = input.shape();
  Shape start(kernel.rank());
  for (int axis = 0; axis < kernel.rank(); ++axis) {
    const Index n = input.shape()[leading + axis];
    const Index k = kernel.shape()[axis];
    const Index full = n + k - 1;
    if (mode == Mode::full) shape[leading + axis] = full;
    if (mode == Mode::valid) shape[leading + axis] = std::max(n, k) - std::min(n, k) + 1;
    start[axis] = mode == Mode::circular ? k / 2 : (full - shape[leading + axis]) / 2;
  }
  std::vector<Shape> taps(kernel.size());
  for (Index j = 0; j < kernel.size(); ++j) taps[j] = unravel(j, kernel.shape());
  return Array::generate(shape, complex128, [&](Index i) {
    const Shape out = unravel(i, shape);
    Shape in = out;
    Wide sum;
    for (Index j = 0; j < kernel.size(); ++j) {
      bool inside = true;
      for (int axis = 0; axis < kernel.rank(); ++axis) {
        const Index n = input.shape()[leading + axis];
        const Index position = out[leading + axis] + start[axis] - taps[j][axis];
        inside = inside && (mode == Mode::circular || (position >= 0 && position < n));
        in[leading + axis] = (position % n + n) % n;
      }
      if (inside) sum += Wide(input[ravel(in, input.shape())]) * Wide(kernel[j]);
    }
    return sum;
  });
}

}  // namespace fftscope::test
