#include "core/view/volumes.hpp"

#include "core/array/error.hpp"
#include "core/view/fourier_block.hpp"
#include "core/view/reduce.hpp"

namespace fftscope {
namespace {

/// The axes that a volume keeps whole.
Axes volume_axes(const ViewSpec& spec, const Shape& shape) {
  const auto depth = spec.three_planes ? spec.depth_axis(shape) : std::nullopt;
  Axes axes = all_axes(static_cast<int>(shape.size()));
  std::erase_if(axes, [&](int axis) {
    const AxisChoice& choice = spec.axes[axis];
    return !choice.fourier && axis != depth && (choice.use == AxisUse::slider || reduces(choice.use));
  });
  return axes;
}

Array whole_part(const Array& array, ViewSpec spec, FourierBlock::Part part, const std::stop_token& stop) {
  spec.zero_filling = 1;
  Axes spanned = all_axes(array.rank());
  std::erase_if(
      spanned, [&](int axis) { return !spec.axes[axis].fourier && spec.axes[axis].use > AxisUse::vertical; });
  FourierBlock block(array, spec, spanned);
  Shape blocks = array.shape();
  for (const int axis : spanned) blocks[axis] = 1;
  const Shape strides = strides_of(array.shape());
  std::optional<ArrayBuilder> whole;
  for (Index number = 0; number < element_count(blocks); ++number) {
    throw_if_stopped(stop);
    const Shape position = unravel(number, blocks);
    const Array values = block.laid_out(block.parts_at(position)[part], part, false);
    if (!whole) whole.emplace(array.shape(), values.type());
    const Index start = ravel(position, array.shape());
    const IndexMap place(values.shape(), [&](int axis, Index i) { return i * strides[axis]; });
    values.visit([&]<class T>(std::span<const T> in) {
      for (Index i = 0; i < values.size(); ++i) whole->data<T>()[start + place(i)] = in[i];
    });
  }
  return std::move(*whole).finish();
}

}  // namespace

Volumes volumes_of(const Array& array, const ViewSpec& spec, const std::stop_token& stop) {
  check_view(spec, array.shape());
  if (spec.fourier_axes().empty()) return {array};
  const Axes spanned = volume_axes(spec, array.shape());
  Shape position(array.rank());
  Axes reduced;
  for (const int axis : other_axes(array.rank(), spanned)) {
    position[axis] = spec.axes[axis].position;
    if (reduces(spec.axes[axis].use)) reduced.push_back(axis);
  }
  FourierBlock block(array, spec, spanned);
  const auto parts_at = [&](const Shape& at) {
    throw_if_stopped(stop);
    return block.parts_at(at);
  };
  const std::vector<Array> parts = reduced_layers(parts_at, spec, reduced, array.shape(), position);
  const auto volume = [&](FourierBlock::Part part) { return block.laid_out(parts[part], part, true); };
  return {volume(FourierBlock::stored), volume(FourierBlock::transformed), volume(FourierBlock::synthesized)};
}

bool have_same_volumes(ViewSpec a, ViewSpec b, const Shape& shape) {
  for (ViewSpec* spec : {&a, &b}) {
    for (const int axis : volume_axes(*spec, shape)) spec->axes[axis].position = 0;
    for (AxisChoice& choice : spec->axes) choice.flipped = false;
  }
  return a == b;
}

Array edited_array(const Array& array, const ViewSpec& spec, const std::stop_token& stop) {
  if (!spec.alters_kspace()) return array;
  ArrayMetadata metadata = array.metadata();
  metadata.stored_as.clear();
  metadata.printed.reset();
  metadata.columns.clear();
  metadata.stored_step = 1;
  return whole_part(array, spec, FourierBlock::stored, stop).with_metadata(metadata);
}

Array transformed_array(const Array& array, const ViewSpec& spec, const std::stop_token& stop) {
  if (spec.fourier_axes().empty()) throw InputError("No axis is transformed: turn on FFT for one first.");
  const bool is_spectrum = spec.domain == Domain::space;
  ArrayMetadata metadata{.domain = is_spectrum ? Domain::frequency : Domain::space,
                         .centered = is_spectrum && spec.centered,
                         .transformed = spec.fourier_axes()};
  for (const int axis : all_axes(array.rank())) {
    metadata.roles.push_back(spec.axes[axis].role);
    metadata.labels.push_back(axis_label(array, spec, axis, true));
  }
  return whole_part(array, spec, FourierBlock::transformed, stop).with_metadata(metadata);
}

}  // namespace fftscope
