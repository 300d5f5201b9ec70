#include "core/engine/device/device_engine.hpp"

namespace fftscope {
namespace {

struct DeviceBuffer final : Buffer {
  DeviceBuffer(Layout initial, Storage bytes) : Buffer(std::move(initial)), block(std::move(bytes)) {}
  Storage block;
};

device::Kernel gather_kernel(Field from, Field to) {
  using enum device::Kernel;
  if (from == Field::real) return to == Field::real ? gather_real : gather_real_to_complex;
  return to == Field::real ? gather_complex_to_real : gather_complex;
}

}  // namespace

std::byte* DeviceEngine::block_of(const Buffer& buffer) {
  return static_cast<const DeviceBuffer&>(buffer).block.get();
}

BufferPtr DeviceEngine::allocate(const Layout& layout) {
  return std::make_unique<DeviceBuffer>(layout, device().allocate(layout.bytes()));
}

BufferPtr DeviceEngine::upload(const Array& array) {
  BufferPtr buffer = allocate(Layout::of(array));
  write_array(array, block_of(*buffer));
  return buffer;
}

Array DeviceEngine::download(const Buffer& buffer) {
  const Layout& layout = buffer.layout;
  if (layout.pitch != layout.sizes.back())
    return download(*crop(buffer, layout.sizes, Shape(layout.sizes.size(), 0), {}));
  return read_array(block_of(buffer), layout.shape(), layout.type);
}

BufferPtr DeviceEngine::clone(const Buffer& buffer) {
  BufferPtr copy = allocate(buffer.layout);
  device().copy(block_of(buffer), block_of(*copy), buffer.layout.bytes());
  return copy;
}

void DeviceEngine::poison(Buffer& buffer) { device().poison(block_of(buffer), buffer.layout.bytes()); }

BufferPtr DeviceEngine::gather(const Buffer& source, const Layout& target, const Gather& gather) {
  BufferPtr result = allocate(target);
  const auto copied = [](const GatherAxis& axis) {
    return device::CopiedAxis{axis.from, axis.to, axis.offset};
  };
  const device::GatherArguments copy{copied(gather.z),
                                     copied(gather.y),
                                     copied(gather.x),
                                     gather.target_rows(),
                                     gather.from_pitch,
                                     gather.to_pitch,
                                     divide_up(gather.to_pitch, device::segment_length)};
  device().run_scaled({gather.multiplier, gather.divisor},
                      gather_kernel(source.layout.type.field, target.type.field), target.type.precision,
                      copy.target_rows * copy.segments * device::team_size, block_of(source),
                      block_of(*result), copy);
  return result;
}

void DeviceEngine::multiply(Buffer& data, const Buffer& factor, Scale scale) {
  device().multiply(data.layout.type.precision, block_of(data), block_of(factor),
                    data.layout.stored_elements(), factor.layout.stored_elements(), scale);
}

void DeviceEngine::add(Buffer& data, const Buffer& term) {
  device().add(data.layout.type.precision, block_of(data), block_of(term), data.layout.stored_elements(),
               term.layout.stored_elements());
}

void DeviceEngine::combine(Buffer& data, const Buffer& operand, Combination how) {
  device().combine(data.layout.type.precision, block_of(data), block_of(operand),
                   data.layout.stored_elements(), operand.layout.stored_elements(), how);
}

BufferPtr DeviceEngine::resample(const Buffer& source, const Stencils& stencils, Resample direction) {
  std::vector<Storage> tables;
  const auto on_device = [&](std::span<const std::byte> table) {
    device().write(table, tables.emplace_back(device().allocate(table.size())).get());
    return tables.back().get();
  };
  const auto along = [&](int axis) {
    return device::GridAxis{stencils.axes.at(axis).length, stencils.axes.at(axis).width};
  };
  const Index batch = source.layout.batch;
  const device::ResampleArguments grid{along(0),
                                       along(1),
                                       along(2),
                                       batch,
                                       batch / stencils.frames,
                                       element_count(stencils.sample_sizes),
                                       element_count(stencils.grid_sizes)};
  BufferPtr result = allocate(stencils.target_of(source.layout, direction));
  const auto run = [&](device::Kernel kernel, const auto&... more) {
    device().run(kernel, source.layout.type.precision, result->layout.stored_elements(), block_of(source),
                 block_of(*result), grid, on_device(std::as_bytes(std::span(stencils.corners))),
                 on_device(stencils.weights.bytes()), more...);
  };
  direction == Resample::to_grid
      ? run(device::Kernel::resample_to_grid, on_device(std::as_bytes(std::span(stencils.starts))))
      : run(device::Kernel::resample_to_samples);
  return result;
}

}  // namespace fftscope
