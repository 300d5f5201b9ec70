#include "core/engine/engine.hpp"

#include <algorithm>
#include <stdexcept>

namespace fftscope {

Gather cropping_between(const Layout& source, const Layout& target, const Shape& origin, Scale scale) {
  Gather gather{.batch = source.batch,
                .from_pitch = source.pitch,
                .to_pitch = target.pitch,
                .multiplier = scale.multiplier,
                .divisor = scale.divisor};
  const std::array axes{&gather.z, &gather.y, &gather.x};
  for (std::size_t i = 0; i < source.sizes.size(); ++i) {
    GatherAxis& axis = *axes.at(axes.size() - source.sizes.size() + i);
    axis = {source.sizes[i], target.sizes[i]};
    axis.offset = wrapped(origin[i], axis.period());
  }
  return gather;
}

Gather padding_between(const Layout& source, const Layout& target, const Shape& origin) {
  Shape offset = origin;
  for (Index& value : offset) value = -value;
  return cropping_between(source, target, offset, {});
}

BufferPtr Engine::pad(BufferPtr source, const Layout& target, const Shape& origin) {
  if (source->layout == target && origin == Shape(origin.size(), 0)) return source;
  return gather(*source, target, padding_between(source->layout, target, origin));
}

BufferPtr Engine::crop(const Buffer& source, const Shape& sizes, const Shape& origin, Scale scale) {
  const Layout target = Layout::dense(source.layout.batch, sizes, source.layout.type);
  return gather(source, target, cropping_between(source.layout, target, origin, scale));
}

BufferPtr Engine::compacted(BufferPtr result) {
  const Layout layout = result->layout;
  return pad(std::move(result), Layout::dense(layout.batch, layout.sizes, layout.type),
             Shape(layout.sizes.size(), 0));
}

void Engine::execute(const PlanKey& key, Buffer& input, Buffer& output) {
  const bool fits =
      input.layout == key.input() && (key.in_place() ? &input == &output : output.layout == key.output());
  if (!fits) throw std::invalid_argument("Engine::execute was given buffers that do not fit the plan.");
  transform(key, input, output);
  output.layout = key.output();
}

}  // namespace fftscope
