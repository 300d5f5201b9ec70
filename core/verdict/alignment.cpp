#include "core/verdict/alignment.hpp"

#include <fmt/format.h>

#include "core/array/rearrange.hpp"
#include "core/array/spectrum.hpp"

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

/// The full spectrum of real data shows it by its symmetry. Without that, a real array may just be cut short,
/// and a short complex one may have lost a batch member.
bool may_be_halved(const Array& full, int halved) {
  constexpr Index longest_by_chance = 8;
  if (full.is_complex() && full.shape()[halved] > longest_by_chance) return true;
  return std::ranges::any_of(plausible_axes(full.shape()), [&](const Axes& axes) {
    return std::ranges::count(axes, halved) > 0 && is_hermitian(full, axes, 1e-4);
  });
}

/// The axis along which `half` is a half spectrum of `full`, if there is one.
std::optional<int> halved_axis(const Array& half, const Array& full) {
  if (half.is_complex() != full.is_complex() || half.rank() != full.rank()) return std::nullopt;
  for (int axis = 0; axis < full.rank(); ++axis) {
    Shape shape = full.shape();
    shape[axis] = half_length(shape[axis]);
    if (shape != half.shape() || shape == full.shape()) continue;
    // Half of a half spectrum has the shape of one of half the length.
    const Index stated_length = half.meaning().full_length;
    if (full.meaning().full_length > 0 || (stated_length > 0 && stated_length != full.shape()[axis]))
      continue;
    if (stated_length > 0 || may_be_halved(full, axis)) return axis;
  }
  return std::nullopt;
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
  for (auto [half, full] : {std::pair(&pair.a, &pair.b), std::pair(&pair.b, &pair.a)}) {
    const auto axis = halved_axis(*half, *full);
    if (!axis) continue;
    if (pair.axes.empty()) pair.axes = all_axes(full->rank());
    if (std::erase(pair.axes, *axis) == 0) break;
    pair.axes.push_back(*axis);
    pair.note = fmt::format(
        "One side is a half spectrum ({}) and the other a full one ({}), which is no fault: only the bins "
        "that they share were compared.",
        format_shape(half->shape()), format_shape(full->shape()));
    *full = half_spectrum(*full, pair.axes);
    Meaning meaning = half->meaning();
    meaning.domain = Domain::frequency;
    meaning.transformed = pair.axes;
    meaning.full_length = full->meaning().full_length;
    *half = half->with_meaning(meaning);
    break;
  }
  return pair;
}

}  // namespace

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
