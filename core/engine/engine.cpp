#include "core/engine/engine.hpp"

#include <algorithm>
#include <stdexcept>

namespace fftscope {
namespace {

Gather gather_between(const Layout& from, const Layout& to, const Shape& offset, Scale scale) {
  Gather gather{.batch = from.batch,
                .from_pitch = from.pitch,
                .to_pitch = to.pitch,
                .multiplier = scale.multiplier,
                .divisor = scale.divisor};
  const std::array axes{&gather.z, &gather.y, &gather.x};
  for (std::size_t i = 0; i < from.sizes.size(); ++i) {
    GatherAxis& axis = *axes.at(axes.size() - from.sizes.size() + i);
    axis = {from.sizes[i], to.sizes[i]};
    axis.offset = wrapped(offset[i], axis.period());
  }
  return gather;
}

}  // namespace

BufferPtr Engine::pad(BufferPtr source, const Layout& target, const Shape& origin) {
  Shape offset = origin;
  for (Index& value : offset) value = -value;
  if (source->layout == target && offset == Shape(offset.size(), 0)) return source;
  return gather(*source, target, gather_between(source->layout, target, offset, {}));
}

BufferPtr Engine::crop(const Buffer& source, const Shape& sizes, const Shape& origin, Scale scale) {
  const Layout target = Layout::dense(source.layout.batch, sizes, source.layout.type);
  return gather(source, target, gather_between(source.layout, target, origin, scale));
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
