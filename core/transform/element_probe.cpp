#include "core/transform/element_probe.hpp"

#include <algorithm>
#include <numbers>

namespace fftscope {
namespace {

using Basis = ElementProbe::Basis;

/// At (step·j + start)/period turns. The whole turns go first, so that a long axis loses no digits.
Complex phasor(Index step, Index j, Index start, Index period) {
  const long double part = std::fmod(static_cast<long double>(step) * j + start, period);
  return std::polar(1.0, 2 * std::numbers::pi * static_cast<double>(part / period));
}

/// Every DCT and DST is twice a wave at (2j + p)(2k + q)/4M turns, for a period M.
Basis cosine_or_sine_basis(const TransformSpec& spec, std::size_t i, Index k) {
  struct Offsets {
    Index p, q;
  };
  constexpr std::array<Offsets, 8> offsets{{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 2}, {1, 2}, {2, 1}, {1, 1}}};
  using enum TransformKind;
  const TransformKind kind = spec.computed_kind();
  const auto [p, q] = offsets.at(static_cast<int>(kind) - static_cast<int>(dct1));
  EdgeWeights weights = spec.input_weights();
  // A term on the axis of symmetry has no mirror image to double it.
  if (kind == dct1 || kind == dct3) weights.first /= 2;
  if (kind == dct1 || kind == dst3) weights.last /= 2;
  return {.wave = kind <= dct4 ? Basis::Wave::cosine : Basis::Wave::sine,
          .step = 2 * (2 * k + q),
          .start = p * (2 * k + q),
          .period = 4 * spec.periods()[i],
          .length = spec.lengths[i],
          .weights = weights};
}

Basis fourier_basis(const TransformSpec& spec, std::size_t i, Index k) {
  const Index n = spec.lengths[i];
  Basis basis{.step = wrapped(spec.direction == Direction::forward ? -k : k, n), .period = n, .length = n};
  if (spec.kind == TransformKind::c2r && i + 1 == spec.axes.size()) {
    basis.length = half_length(n);
    basis.weights = {0.5, n % 2 == 0 ? 0.5 : 1};
  }
  return basis;
}

/// A basis in blocks, each of which is the first one turned by one angle.
class Waves {
 public:
  static constexpr Index block = 2048;

  explicit Waves(const Basis& basis) : basis_(basis), first_block_(std::min(block, basis.count)) {
    for (Index j = 0; j < std::ssize(first_block_); ++j)
      first_block_[j] = phasor(basis.step, j, 0, basis.period);
  }

  /// Appends the block that starts at `begin`.
  void append(Index begin, std::vector<Complex>& values) const {
    const Complex turn = phasor(basis_.step, begin, basis_.start, basis_.period);
    for (Index j = begin; j < std::min(begin + block, basis_.count); ++j) {
      Complex value = turn * first_block_[j - begin];
      if (basis_.wave != Basis::Wave::exponential)
        value = basis_.wave == Basis::Wave::cosine ? value.real() : value.imag();
      values.push_back(value * basis_.weights.at(j, basis_.length));
    }
  }

  [[nodiscard]] std::vector<Complex> all() const {
    std::vector<Complex> values;
    for (Index begin = 0; begin < basis_.count; begin += block) append(begin, values);
    return values;
  }

 private:
  Basis basis_;
  std::vector<Complex> first_block_;
};

template <class T>
FFTSCOPE_VECTORISED Complex dot(const T* values, Index stride, std::span<const Complex> waves) {
  const auto* parts = reinterpret_cast<const RealOf<T>*>(values);
  const auto* wave = reinterpret_cast<const double*>(waves.data());
  const Index count = std::ssize(waves);
  double re = 0;
  double im = 0;
#pragma omp simd reduction(+ : re, im)
  for (Index j = 0; j < count; ++j) {
    const double a = is_complex_v<T> ? parts[2 * j * stride] : parts[j * stride];
    const double b = is_complex_v<T> ? parts[2 * j * stride + 1] : 0;
    re += a * wave[2 * j] - b * wave[2 * j + 1];
    im += a * wave[2 * j + 1] + b * wave[2 * j];
  }
  return {re, im};
}

/// `bases` are in the order of their axes.
Complex weighted_sum(const Array& input, Index first, const std::vector<Basis>& bases) {
  const Shape strides = strides_of(input.shape());
  std::vector<std::vector<Complex>> outer;
  Index rows = 1;
  for (const Basis& basis : std::span(bases).first(bases.size() - 1)) {
    outer.push_back(Waves(basis).all());
    rows *= basis.count;
  }
  const Waves inner(bases.back());
  const Index stride = strides[bases.back().axis];
  const Index pieces = divide_up(bases.back().count, Waves::block) * rows;
  const Index grain = 4 * grain_for(std::min(Waves::block, bases.back().count));
  std::vector<Complex> sums(divide_up(pieces, grain));
  parallel_for(pieces, grain, [&](Index begin, Index end) {
    std::vector<Complex> waves;
    for (Index piece = begin; piece < end; ++piece) {
      const Index column = piece / rows * Waves::block;
      if (piece == begin || piece % rows == 0) {
        waves.clear();
        inner.append(column, waves);
      }
      Index offset = first + column * stride;
      Complex weight = 1;
      Index row = piece % rows;
      for (std::size_t i = outer.size(); i-- > 0; row /= bases[i].count) {
        offset += row % bases[i].count * strides[bases[i].axis];
        weight *= outer[i][row % bases[i].count];
      }
      sums[begin / grain] +=
          weight * input.visit([&](auto values) { return dot(&values[offset], stride, waves); });
    }
  });
  Complex total;
  for (const Complex sum : sums) total += sum;
  return total;
}

}  // namespace

Complex ElementProbe::transformed_at(const TransformSpec& spec, const Shape& position) {
  Shape member = position;
  std::vector<Basis> bases;
  Complex factor = spec.scale();
  for (std::size_t i = 0; i < spec.axes.size(); ++i) {
    const int axis = spec.axes[i];
    const Index k = wrapped(position[axis] - spec.output_roll(i), spec.lengths[i]);
    Basis& basis =
        bases.emplace_back(spec.is_fourier() ? fourier_basis(spec, i, k) : cosine_or_sine_basis(spec, i, k));
    basis.axis = axis;
    basis.count = std::min(basis.length, input_.shape()[axis]);
    member[axis] = 0;
    if (!spec.is_fourier()) factor *= 2 * spec.output_weights().at(k, spec.lengths[i]);
    if (spec.input_shift != Shift::none) factor *= phasor(basis.step, spec.input_roll(i), 0, basis.period);
  }
  std::ranges::sort(bases, {}, &Basis::axis);
  const auto [sum, is_new] = sums_.try_emplace({ravel(member, input_.shape()), std::move(bases)});
  if (is_new) sum->second = weighted_sum(input_, sum->first.first, sum->first.second);
  // The bins that a half spectrum leaves out add the conjugate.
  return spec.kind == TransformKind::c2r ? 2 * (factor * sum->second).real() : factor * sum->second;
}

}  // namespace fftscope
