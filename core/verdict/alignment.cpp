#include "core/verdict/alignment.hpp"

#include <fmt/format.h>

#include "core/array/spectrum.hpp"

namespace fftscope {
namespace {

bool is_flat(const Array& array) { return squeezed(array.shape()).size() == 1; }

/// `array` with the axes of length 1 that `model` has, if they have equally many other axes.
Array with_axes_of(const Array& array, const Array& model) {
  const Shape lengths = squeezed(array.shape());
  if (array.shape() == model.shape() || array.size() <= 1 || model.size() <= 1 ||
      lengths.size() != squeezed(model.shape()).size())
    return array;
  if (array.rank() == model.rank() && !is_flat(array)) return array;
  Shape shape = model.shape();
  auto next = lengths.begin();
  for (Index& length : shape) {
    if (length != 1) length = *next++;
  }
  return array.reshaped(shape);
}

/// The axis along which `half` is a half spectrum of `full`, if there is one.
std::optional<int> halved_axis(const Array& half, const Array& full) {
  if (!half.is_complex() || !full.is_complex() || half.rank() != full.rank()) return std::nullopt;
  for (int axis = 0; axis < full.rank(); ++axis) {
    Shape shape = full.shape();
    shape[axis] = half_length(shape[axis]);
    if (shape == half.shape() && shape != full.shape()) return axis;
  }
  return std::nullopt;
}

}  // namespace

Aligned align(const Array& a, const Array& b, const Axes& axes) {
  Aligned pair{a, b, checked_axes(axes, std::max(a.rank(), b.rank()))};
  const bool a_leads = a.rank() >= b.rank();
  Array& follower = a_leads ? pair.b : pair.a;
  const Array& leader = a_leads ? a : b;
  follower = with_axes_of(follower, leader);
  if (pair.matched()) return pair;

  if (a.size() == b.size() && (is_flat(a) || is_flat(b))) {
    const Shape shape = is_flat(leader) && !is_flat(follower) ? follower.shape() : leader.shape();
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

}  // namespace fftscope
