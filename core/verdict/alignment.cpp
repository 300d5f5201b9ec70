#include "core/verdict/alignment.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/array/precision.hpp"
#include "core/array/random.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/spectrum.hpp"
#include "core/verdict/rounding.hpp"

namespace fftscope {
namespace {

/// `array` with the axes of length 1 that `model` has, if they have equally many other axes.
Array with_axes_of(const Array& array, const Array& model) {
  const Shape lengths = squeezed(array.shape());
  if (array.shape() == model.shape() || array.size() <= 1 || model.size() <= 1 ||
      lengths.size() != squeezed(model.shape()).size())
    return array;
  if (array.rank() == model.rank() && !is_flat(array.shape())) return array;
  Shape shape = model.shape();
  auto next = lengths.begin();
  for (Index& length : shape) {
    if (length != 1) length = *next++;
  }
  return array.reshaped(shape);
}

/// The share of some of its elements at which `full` is the conjugate of its mirror image along `axes`.
double hermitian_share(const Array& full, const Axes& axes, double noise) {
  constexpr Index probes = 256;
  const IndexMap mirror = IndexMap::mirroring(full.shape(), axes);
  Index symmetric = 0;
  for (Index n = 0; n < probes; ++n) {
    const auto i = static_cast<Index>(random_bits(3, n) % full.size());
    symmetric += modulus(full[i] - std::conj(full[mirror(i)])) <= 0.05 * modulus(full[i]) + noise ? 1 : 0;
  }
  return static_cast<double>(symmetric) / probes;
}

/// The axes over which `full` is the spectrum of real data, if `half` has the shape of its half. Without that
/// symmetry, `half` has merely lost values.
std::optional<Axes> hermitian_axes(const Array& half, const Array& full, const Axes& stated) {
  constexpr double mostly = 0.75;
  const std::vector<Axes> choices = half_spectrum_axes(half, full, stated);
  if (choices.empty()) return std::nullopt;
  const double noise =
      model_for_dump(full, {}, evident_format(full)).between_dumps(magnitude_of(full)).element;
  const auto share = [&](const Axes& axes) {
    return std::pair(hermitian_share(full, axes, noise), hermitian_share(full, axes, 0));
  };
  const Axes best = std::ranges::max(choices, {}, share);
  return share(best).first >= mostly ? std::optional(best) : std::nullopt;
}

Aligned with_shapes_matched(const Array& a, const Array& b, const Axes& axes) {
  Aligned pair{a, b, checked_axes(axes, std::max(a.rank(), b.rank()))};
  const bool a_leads = a.rank() >= b.rank();
  Array& follower = a_leads ? pair.b : pair.a;
  const Array& leader = a_leads ? a : b;
  follower = with_axes_of(follower, leader);
  if (pair.matched()) return pair;

  if (a.size() == b.size() && (is_flat(a.shape()) || is_flat(b.shape()))) {
    const Shape shape =
        is_flat(leader.shape()) && !is_flat(follower.shape()) ? follower.shape() : leader.shape();
    if (a.size() > 1)
      pair.note = fmt::format("The flat list of {} values was read as {}.", a.size(), format_shape(shape));
    pair.a = a.reshaped(shape);
    pair.b = b.reshaped(shape);
    if (shape != leader.shape()) pair.axes.clear();
    return pair;
  }
  const auto [half, full] =
      std::minmax({pair.a, pair.b}, [](const Array& x, const Array& y) { return x.size() < y.size(); });
  if (const auto symmetry = hermitian_axes(half, full, pair.axes)) {
    pair = with_half_mirrored(pair.a, pair.b, *symmetry);
    pair.note = fmt::format(
        "One side is a half spectrum ({}) and the other a full one ({}), which is no fault: the half was "
        "completed by its symmetry, and then all bins were compared.",
        format_shape(half.shape()), format_shape(full.shape()));
  }
  return pair;
}

}  // namespace

std::vector<Axes> half_spectrum_axes(const Array& half, const Array& full, const Axes& stated) {
  std::vector<Axes> choices;
  // Half of a half spectrum has the shape of one of half the length.
  if (half.is_complex() != full.is_complex() || half.rank() != full.rank() || half.empty() ||
      full.metadata().full_length > 0)
    return choices;
  for (int axis = 0; axis < full.rank(); ++axis) {
    Shape shape = full.shape();
    const Index length = std::exchange(shape[axis], half_length(shape[axis]));
    const Index stated_length = half.metadata().full_length;
    if (shape != half.shape() || shape == full.shape() || (stated_length > 0 && stated_length != length))
      continue;
    for (Axes axes : stated.empty() ? plausible_axes(full.shape()) : std::vector<Axes>{stated}) {
      if (std::erase(axes, axis) > 0) choices.emplace_back(std::move(axes)).push_back(axis);
    }
  }
  return choices;
}

Aligned with_half_mirrored(const Array& a, const Array& b, const Axes& axes) {
  const Index length = std::max(a.shape()[axes.back()], b.shape()[axes.back()]);
  const auto whole = [&](const Array& side) {
    ArrayMetadata metadata = side.metadata();
    metadata.domain = Domain::frequency;
    metadata.transformed = axes;
    const Array spectrum = side.with_metadata(metadata);
    return side.shape()[axes.back()] < length ? full_spectrum(spectrum, axes, length) : spectrum;
  };
  return {whole(a), whole(b), axes};
}

Array joined_like(const Array& values, const Shape& model) {
  if (values.is_complex() || values.empty() || values.shape().back() % 2 == 1) return values;
  const Array joined = as_complex_pairs(values);
  const bool has_parts_axis = values.shape().back() == 2 && values.rank() > std::ssize(model);
  const bool has_same_elements =
      joined.size() == element_count(model) &&
      (is_flat(joined.shape()) || values.shape().back() == 2 || squeezed(joined.shape()) == squeezed(model));
  return has_parts_axis || has_same_elements ? joined : values;
}

Aligned align(const Array& a, const Array& b, const Axes& axes) {
  const Array left = joined_like(a, b);
  const Array right = joined_like(b, a);
  Aligned pair = with_shapes_matched(left, right, axes);
  if (pair.note.empty() && (left.type() != a.type() || right.type() != b.type())) {
    pair.note = fmt::format(
        "The real array of {} was read as the real and imaginary parts of complex values, side by side.",
        format_shape(a.is_complex() ? b.shape() : a.shape()));
  }
  return pair;
}

}  // namespace fftscope
