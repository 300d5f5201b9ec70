#include <algorithm>
#include <map>
#include <numbers>

#include "core/array/rearrange.hpp"
#include "tests/support/direct.hpp"

namespace fftscope::test {
namespace {

using Real = long double;
using Line = std::vector<std::complex<Real>>;
using enum TransformKind;
constexpr Real pi = std::numbers::pi_v<Real>;

/// The array with each line along `axis` replaced by `change(line)`.
Array with_lines(const Array& array, int axis, const std::function<Line(const Line&)>& change) {
  const Axes order = order_with_last(array.rank(), {axis});
  const Array moved = transposed(array, order);
  Shape shape = moved.shape();
  Line all;
  for (Index first = 0; first < moved.size(); first += moved.shape().back()) {
    Line line(moved.shape().back());
    for (Index j = 0; j < std::ssize(line); ++j) line[j] = moved[first + j];
    line = change(line);
    shape.back() = std::ssize(line);
    all.insert(all.end(), line.begin(), line.end());
  }
  return transposed(Array::copy_of(all.data(), shape), inverse_order(order));
}

Line shifted(Line line, Shift shift) {
  const Index n = std::ssize(line);
  if (shift != Shift::none)
    std::rotate(line.begin(), line.begin() + (shift == Shift::fftshift ? (n + 1) / 2 : n / 2), line.end());
  return line;
}

Real scale_of(const TransformSpec& spec, Index period) {
  if (spec.norm == Norm::ortho) return 1 / std::sqrt(static_cast<Real>(period));
  const bool divides =
      spec.direction == Direction::forward ? spec.norm == Norm::forward : spec.norm == Norm::backward;
  return divides ? 1.0L / period : 1;
}

Line fourier_line(Line line, const TransformSpec& spec, Index n, bool is_halved) {
  if (is_halved && spec.kind == c2r) {
    line.resize(n / 2 + 1);
    line.resize(n);
    for (Index k = n / 2 + 1; k < n; ++k) line[k] = std::conj(line[n - k]);
  } else {
    line.resize(n);
    line = shifted(line, spec.input_shift);
  }
  Line roots(n);
  for (Index k = 0; k < n; ++k)
    roots[k] = std::polar(scale_of(spec, n), (spec.direction == Direction::forward ? -2 : 2) * pi * k / n);
  Line sums(is_halved && spec.kind == r2c ? n / 2 + 1 : n);
  for (Index k = 0; k < std::ssize(sums); ++k) {
    for (Index j = 0; j < n; ++j) sums[k] += line[j] * roots[j * k % n];
  }
  return is_halved && spec.kind == r2c ? sums : shifted(sums, spec.output_shift);
}

/// Term j of bin k, as FFTW's manual defines REDFT00 to RODFT11.
Real term(TransformKind kind, Real n, Real j, Real k) {
  switch (kind) {
    case dct1: return (j == 0 || j == n - 1 ? 1 : 2) * std::cos(pi * j * k / (n - 1));
    case dct2: return 2 * std::cos(pi * (j + 0.5) * k / n);
    case dct3: return (j == 0 ? 1 : 2) * std::cos(pi * j * (k + 0.5) / n);
    case dct4: return 2 * std::cos(pi * (j + 0.5) * (k + 0.5) / n);
    case dst1: return 2 * std::sin(pi * (j + 1) * (k + 1) / (n + 1));
    case dst2: return 2 * std::sin(pi * (j + 0.5) * (k + 1) / n);
    case dst3: return (j == n - 1 ? 1 : 2) * std::sin(pi * (j + 1) * (k + 0.5) / n);
    default: return 2 * std::sin(pi * (j + 0.5) * (k + 0.5) / n);
  }
}

Line cosine_or_sine_line(Line line, const TransformSpec& spec, Index n) {
  const std::map<TransformKind, TransformKind> inverses{
      {dct2, dct3}, {dct3, dct2}, {dst2, dst3}, {dst3, dst2}};
  const TransformKind kind = spec.direction == Direction::inverse && inverses.contains(spec.kind)
                                 ? inverses.at(spec.kind)
                                 : spec.kind;
  const auto weigh_edges = [&](Line& values, Real weight) {
    if (spec.orthogonalize == Orthogonalize::no) return;
    if (kind <= dct4 || spec.orthogonalize == Orthogonalize::first_term) values.front() *= weight;
    if (kind == dct1 || (kind > dct4 && spec.orthogonalize == Orthogonalize::yes)) values.back() *= weight;
  };
  line.resize(n);
  if (kind == dct1 || kind == dct3 || kind == dst3) weigh_edges(line, std::numbers::sqrt2_v<Real>);
  const Real scale = scale_of(spec, 2 * (kind == dct1 ? n - 1 : (kind == dst1 ? n + 1 : n)));
  Line sums(n);
  for (Index k = 0; k < n; ++k) {
    for (Index j = 0; j < n; ++j) sums[k] += scale * term(kind, n, j, k) * line[j];
  }
  if (kind == dct1 || kind == dct2 || kind == dst2) weigh_edges(sums, 1 / std::numbers::sqrt2_v<Real>);
  return sums;
}

Line packed(const Line& bins, Packing packing, Index n) {
  if (packing == Packing::nyquist_in_zero) {
    Line line(bins.begin(), bins.end() - 1);
    line[0] = {bins.front().real(), bins.back().real()};
    return line;
  }
  Line line(n);
  for (Index k = 0; k < std::ssize(bins); ++k) {
    line[packing == Packing::halfcomplex || k == 0 ? k : 2 * k - 1] = bins[k].real();
    if (k > 0 && 2 * k < n) line[packing == Packing::halfcomplex ? n - k : 2 * k] = bins[k].imag();
  }
  return line;
}

}  // namespace

Array direct_transform(const Array& input, const TransformSpec& spec, const NumberFormat& format) {
  Array values = input;
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    values = with_lines(values, spec.axes[i], [&](const Line& line) {
      Line result = spec.kind <= c2r ? fourier_line(line, spec, spec.lengths[i], i + 1 == spec.axes.size())
                                     : cosine_or_sine_line(line, spec, spec.lengths[i]);
      for (auto& value : result) value = format.rounded(Complex(value));
      return result;
    });
  }
  if (spec.packing != Packing::none)
    values = with_lines(values, spec.axes[0],
                        [&](const Line& bins) { return packed(bins, spec.packing, spec.lengths[0]); });
  const bool is_real = spec.keep != Keep::complex || spec.kind == c2r ||
                       (spec.kind > c2r && !input.is_complex()) || spec.packing == Packing::halfcomplex ||
                       spec.packing == Packing::fftpack;
  const ElementType type{format.bits > 24 ? Precision::f64 : Precision::f32,
                         is_real ? Field::real : Field::complex};
  return Array::generate(values.shape(), type, [&](Index i) -> Complex {
    if (spec.keep == Keep::magnitude) return std::abs(values[i]);
    if (spec.keep == Keep::power) return std::norm(values[i]);
    return spec.keep == Keep::phase ? std::arg(values[i]) : values[i];
  });
}

}  // namespace fftscope::test
