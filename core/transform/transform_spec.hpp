#pragma once

#include "core/array/conventions.hpp"
#include "core/engine/plan.hpp"

namespace fftscope {

/// The DCTs and DSTs are those of SciPy, which without scaling are FFTW's too.
enum class TransformKind { c2c, r2c, c2r, dct1, dct2, dct3, dct4, dst1, dst2, dst3, dst4 };

/// What the first and the last term along an axis are multiplied by.
struct EdgeWeights {
  double first = 1;
  double last = 1;

  [[nodiscard]] double at(Index i, Index length) const {
    return (i == 0 ? first : 1) * (i == length - 1 ? last : 1);
  }
  auto operator<=>(const EdgeWeights&) const =
      default;  // NOLINT(modernize-use-nullptr): Clang 14 misreads it.
};

/// One transform, completely. Options state it, inference searches for it, the reference computes it, and
/// the search for causes varies it. The input is shifted or resized, transformed, scaled and shifted again;
/// then some part of it is kept or packed.
struct TransformSpec {
  TransformKind kind = TransformKind::c2c;
  /// The inverse of a DCT or DST undoes the forward one of the same kind.
  Direction direction = Direction::forward;
  /// The other axes form a batch. For r2c and c2r, the last of these is the halved one.
  Axes axes;
  /// One for each of `axes`, to which the input is cut or padded with zeros. Those of the real side for r2c
  /// and c2r.
  Shape lengths;
  Norm norm = Norm::backward;
  Orthogonalize orthogonalize = Orthogonalize::no;
  /// Along every transformed axis that is not halved on that side.
  Shift input_shift = Shift::none;
  Shift output_shift = Shift::none;
  Keep keep = Keep::complex;
  /// Only for r2c along one axis.
  Packing packing = Packing::none;

  [[nodiscard]] bool is_fourier() const { return kind <= TransformKind::c2r; }
  /// The forward DCT or DST that computes this one, up to its scale.
  [[nodiscard]] TransformKind computed_kind() const;
  /// The periods of the basis functions, whose product is the N of the scaling and of the rounding model.
  [[nodiscard]] Shape periods() const;
  /// What the unscaled transform is multiplied by.
  [[nodiscard]] double scale() const;
  [[nodiscard]] EdgeWeights input_weights() const;
  [[nodiscard]] EdgeWeights output_weights() const;
  /// How far the i-th transformed axis is rolled before and after the transform.
  [[nodiscard]] Index input_roll(std::size_t i) const;
  [[nodiscard]] Index output_roll(std::size_t i) const;

  /// The shape that an input is cut or padded to.
  [[nodiscard]] Shape resized_shape(Shape input) const;
  /// The shape of the transform itself, before it is packed.
  [[nodiscard]] Shape transformed_shape(Shape input) const;
  [[nodiscard]] Shape result_shape(const Shape& input) const;
  [[nodiscard]] Field transformed_field(Field input) const;
  [[nodiscard]] Field result_field(Field input) const;

  /// The transform that gives the resized input back from the complex, unpacked result.
  [[nodiscard]] TransformSpec inverse() const;

  bool operator==(const TransformSpec&) const = default;
};

/// What a norm multiplies a transform of `points` points by.
double norm_factor(Norm norm, Direction direction, double points);

/// The ways of weighting edge terms that differ for this kind, the default under `norm` first.
std::vector<Orthogonalize> ways_to_orthogonalize(TransformKind kind, Norm norm);

}  // namespace fftscope
