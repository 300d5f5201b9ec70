#include "core/transform/transform_spec.hpp"

#include <numbers>

namespace fftscope {
namespace {

using enum TransformKind;

Index roll_of(Shift shift, Index length) {
  if (shift == Shift::none) return 0;
  return shift == Shift::fftshift ? length / 2 : -(length / 2);
}

/// The edge terms that orthogonalizing multiplies by `weight`.
EdgeWeights weighted_edges(TransformKind kind, Orthogonalize how, double weight) {
  if (how == Orthogonalize::no) return {};
  if (kind == dct1) return {weight, weight};
  const bool is_cosine = kind == dct2 || kind == dct3;
  return is_cosine || how == Orthogonalize::first_term ? EdgeWeights{weight, 1} : EdgeWeights{1, weight};
}

Shape with_lengths(Shape shape, const Axes& axes, const Shape& lengths) {
  for (std::size_t i = 0; i < axes.size(); ++i) shape[axes[i]] = lengths[i];
  return shape;
}

}  // namespace

double norm_factor(Norm norm, Direction direction, double points) {
  if (norm == Norm::ortho) return 1 / std::sqrt(points);
  return norm == (direction == Direction::forward ? Norm::forward : Norm::backward) ? 1 / points : 1;
}

std::vector<Orthogonalize> ways_to_orthogonalize(TransformKind kind, Norm norm) {
  using enum Orthogonalize;
  const bool has_edge_term = kind == dct1 || kind == dct2 || kind == dct3 || kind == dst2 || kind == dst3;
  if (!has_edge_term) return {no};
  std::vector<Orthogonalize> ways = norm == Norm::ortho ? std::vector{yes, no} : std::vector{no, yes};
  if (kind == dst2 || kind == dst3) ways.push_back(first_term);
  return ways;
}

TransformKind TransformSpec::computed_kind() const {
  if (direction == Direction::forward) return kind;
  switch (kind) {
    case dct2: return dct3;
    case dct3: return dct2;
    case dst2: return dst3;
    case dst3: return dst2;
    default: return kind;
  }
}

Shape TransformSpec::periods() const {
  if (is_fourier()) return lengths;
  Shape result = lengths;
  for (Index& length : result) length = 2 * (length + (kind == dst1 ? 1 : 0) - (kind == dct1 ? 1 : 0));
  return result;
}

double TransformSpec::scale() const {
  double points = 1;
  for (const Index period : periods()) points *= static_cast<double>(period);
  return norm_factor(norm, direction, points);
}

EdgeWeights TransformSpec::input_weights() const {
  const TransformKind computed = computed_kind();
  if (computed != dct1 && computed != dct3 && computed != dst3) return {};
  return weighted_edges(computed, orthogonalize, std::numbers::sqrt2);
}

EdgeWeights TransformSpec::output_weights() const {
  const TransformKind computed = computed_kind();
  if (computed != dct1 && computed != dct2 && computed != dst2) return {};
  return weighted_edges(computed, orthogonalize, 1 / std::numbers::sqrt2);
}

Index TransformSpec::input_roll(std::size_t i) const {
  return kind == c2r && i + 1 == axes.size() ? 0 : roll_of(input_shift, lengths[i]);
}

Index TransformSpec::output_roll(std::size_t i) const {
  return kind == r2c && i + 1 == axes.size() ? 0 : roll_of(output_shift, lengths[i]);
}

Shape TransformSpec::resized_shape(Shape input) const {
  return with_lengths(std::move(input), axes, kind == c2r ? half_sizes(lengths) : lengths);
}

Shape TransformSpec::transformed_shape(Shape input) const {
  return with_lengths(std::move(input), axes, kind == r2c ? half_sizes(lengths) : lengths);
}

Shape TransformSpec::result_shape(const Shape& input) const {
  Shape shape = transformed_shape(input);
  if (packing != Packing::none)
    shape[axes.back()] = packing == Packing::nyquist_in_zero ? lengths.back() / 2 : lengths.back();
  return shape;
}

Field TransformSpec::transformed_field(Field input) const {
  if (!is_fourier()) return input;
  return kind == c2r ? Field::real : Field::complex;
}

Field TransformSpec::result_field(Field input) const {
  const bool is_packed_as_reals = packing == Packing::halfcomplex || packing == Packing::fftpack;
  return keep != Keep::complex || is_packed_as_reals ? Field::real : transformed_field(input);
}

TransformSpec TransformSpec::inverse() const {
  const auto opposite = [](Shift shift) {
    if (shift == Shift::none) return shift;
    return shift == Shift::fftshift ? Shift::ifftshift : Shift::fftshift;
  };
  TransformSpec result{.kind = kind,
                       .direction = direction == Direction::forward ? Direction::inverse : Direction::forward,
                       .axes = axes,
                       .lengths = lengths,
                       .norm = norm,
                       .orthogonalize = orthogonalize,
                       .input_shift = opposite(output_shift),
                       .output_shift = opposite(input_shift)};
  if (kind == r2c || kind == c2r) result.kind = kind == r2c ? c2r : r2c;
  if (norm == Norm::none) result.norm = direction == Direction::forward ? Norm::backward : Norm::forward;
  return result;
}

}  // namespace fftscope
