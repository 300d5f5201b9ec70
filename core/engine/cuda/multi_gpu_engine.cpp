#include "core/engine/cuda/multi_gpu_engine.hpp"

#include <fmt/ranges.h>

#include <cstring>

#include "core/array/rearrange.hpp"

namespace fftscope::cuda {

/// Either dense on the host, or on the GPUs together with the plan that put it there.
struct MultiGpuEngine::Spreadable final : Buffer {
  explicit Spreadable(Layout initial, Array values = {})
      : Buffer(std::move(initial)), host(std::move(values)) {}
  static Spreadable& of(Buffer& buffer) { return static_cast<Spreadable&>(buffer); }
  static const Spreadable& of(const Buffer& buffer) { return static_cast<const Spreadable&>(buffer); }

  [[nodiscard]] void* part(int gpu) const { return descriptor->descriptor->data[gpu]; }

  Array host;
  std::shared_ptr<MultiGpuPlan> plan;
  MultiGpuPlan::Descriptor descriptor{nullptr, nullptr};
};

MultiGpuEngine::MultiGpuEngine(const std::vector<int>& ordinals, const std::string& cufft_path)
    : single_(ordinals.front(), cufft_path), api_(cufft_path) {
  for (const int ordinal : ordinals) devices_.push_back(std::make_unique<Device>(ordinal));
}

std::string MultiGpuEngine::label() const { return fmt::format("{} ×{}", single_.label(), devices_.size()); }

Provenance MultiGpuEngine::provenance() const {
  std::vector<int> ordinals;
  ordinals.reserve(devices_.size());
  for (const auto& device : devices_) ordinals.push_back(device->info().ordinal);
  Provenance provenance = single_.provenance();
  provenance["gpus in the plan"] = fmt::format("{}", fmt::join(ordinals, "+"));
  return provenance;
}

void MultiGpuEngine::synchronize() {
  // cuFFT runs a multi-GPU plan on streams of its own.
  for (const auto& device : devices_) {
    device->select();
    device->check(cudaDeviceSynchronize(), "computing");
  }
  devices_.front()->select();
}

BufferPtr MultiGpuEngine::upload(const Array& array) {
  return std::make_unique<Spreadable>(Layout::of(array), array);
}

BufferPtr MultiGpuEngine::allocate(const Layout& layout) { return std::make_unique<Spreadable>(layout); }

void MultiGpuEngine::poison(Buffer& buffer) {
  const BufferPtr poisoned = host_.allocate(buffer.layout);
  host_.poison(*poisoned);
  Spreadable::of(buffer).descriptor.reset();
  Spreadable::of(buffer).host = host_.download(*poisoned);
}

Array MultiGpuEngine::download(const Buffer& buffer) {
  const Spreadable& source = Spreadable::of(buffer);
  if (!source.descriptor) return source.host;
  const Layout& layout = source.layout;
  Shape stored = layout.shape();
  if (layout.type.field == Field::real) stored.back() = 2 * half_length(stored.back());
  ArrayBuilder result(stored, layout.type);
  check(api_.copy_spread(source.plan->handle(), result.data(), source.descriptor.get(),
                         CUFFT_COPY_DEVICE_TO_HOST),
        "downloading");
  synchronize();
  return cropped(std::move(result).finish(), Shape(stored.size(), 0), layout.shape());
}

std::optional<Array> MultiGpuEngine::download_permuted(const Buffer& buffer) {
  const Spreadable& source = Spreadable::of(buffer);
  if (!source.descriptor || source.layout.type.field == Field::real ||
      !source.plan->order_of(*source.descriptor)) {
    return std::nullopt;
  }
  ArrayBuilder result(source.layout.shape(), source.layout.type);
  std::byte* next = result.data();
  for (int gpu = 0; gpu < std::ssize(devices_); ++gpu) {
    const std::size_t bytes = source.plan->elements_on(gpu, *source.descriptor) * source.layout.type.bytes();
    devices_[gpu]->check(cudaMemcpy(next, source.part(gpu), bytes, cudaMemcpyDeviceToHost), "downloading");
    next += bytes;
  }
  return std::move(result).finish();
}

MultiGpuPlan::Descriptor MultiGpuEngine::copy_of(const Spreadable& buffer) {
  auto copy = buffer.plan->allocate();
  copy->subFormat = buffer.descriptor->subFormat;
  for (int gpu = 0; gpu < std::ssize(devices_); ++gpu) {
    const std::size_t bytes = std::min(copy->descriptor->size[gpu], buffer.descriptor->descriptor->size[gpu]);
    devices_[gpu]->check(
        cudaMemcpy(copy->descriptor->data[gpu], buffer.part(gpu), bytes, cudaMemcpyDeviceToDevice),
        "copying");
  }
  synchronize();
  return copy;
}

BufferPtr MultiGpuEngine::clone(const Buffer& buffer) {
  const Spreadable& source = Spreadable::of(buffer);
  auto copy = std::make_unique<Spreadable>(source.layout, source.host);
  copy->plan = source.plan;
  if (source.descriptor) copy->descriptor = copy_of(source);
  return copy;
}

BufferPtr MultiGpuEngine::gather(const Buffer& source, const Layout& target, const Gather& gather) {
  const std::array axes{gather.z, gather.y, gather.x};
  Shape offset;
  for (const GatherAxis& axis : std::span(axes).last(target.sizes.size())) offset.push_back(axis.offset);
  const Array values = converted(download(source), target.type);
  const BufferPtr result =
      host_.crop(*host_.upload(values), target.sizes, offset, {gather.multiplier, gather.divisor});
  return std::make_unique<Spreadable>(target, host_.download(*result));
}

std::shared_ptr<MultiGpuPlan> MultiGpuEngine::plan_for(const PlanKey& key) {
  devices_.front()->select();
  return plans_.get(cufft_plan_key(key),
                    [&] { return std::make_shared<MultiGpuPlan>(api_, devices_, cufft_plan_key(key)); });
}

void MultiGpuEngine::plan(const PlanKey& key) {
  if (key.device_use == DeviceUse::one_device) return single_.plan(key);
  plan_for(key);
}

void MultiGpuEngine::forget_plans() {
  single_.forget_plans();
  plans_.clear();
}

MultiGpuPlan::Descriptor MultiGpuEngine::input_for(const MultiGpuPlan& plan, const PlanKey& key,
                                                   Spreadable& input) {
  if (input.descriptor && key.direction == Direction::inverse) {
    if (!plan.is_single_1d()) return key.destroys_input() ? std::move(input.descriptor) : copy_of(input);
    // A single 1-D plan does not take its own output order.
    auto ordered = plan.allocate();
    check(api_.copy_spread(plan.handle(), ordered.get(), input.descriptor.get(), CUFFT_COPY_DEVICE_TO_DEVICE),
          "reordering");
    return ordered;
  }
  Array values = download(input);
  if (key.transform == Transform::r2c) {
    Shape padded = key.sizes;
    padded.back() = 2 * half_length(padded.back());
    values = host_.download(*host_.crop(*host_.upload(values), padded, Shape(padded.size(), 0), {}));
  }
  auto spread = plan.allocate();
  check(api_.copy_spread(plan.handle(), spread.get(), values.storage().get(), CUFFT_COPY_HOST_TO_DEVICE),
        "uploading");
  synchronize();
  return spread;
}

void MultiGpuEngine::transform(const PlanKey& key, Buffer& input, Buffer& output) {
  Spreadable& result = Spreadable::of(output);
  if (key.device_use == DeviceUse::one_device) {
    const BufferPtr in =
        single_.pad(single_.upload(download(input)), key.input(), Shape(key.sizes.size(), 0));
    const BufferPtr out = key.in_place() ? nullptr : single_.allocate(key.output());
    single_.execute(key, *in, out ? *out : *in);
    result.host = single_.download(out ? *out : *in);
    result.descriptor.reset();
    return;
  }
  const auto plan = plan_for(key);
  auto data = input_for(*plan, key, Spreadable::of(input));
  synchronize();
  check(api_.execute_spread(plan->handle(), data.get(), data.get(), cufft_direction(key)), "transforming");
  synchronize();
  result.host = {};
  result.descriptor = std::move(data);
  result.plan = plan;
}

void MultiGpuEngine::combine_spread(Spreadable& data, const Spreadable& operand, const Combine& apply) {
  // Spectra from one plan lie in the same order. Any other operand is first put into the data's order.
  const bool aligned = operand.descriptor && operand.plan == data.plan &&
                       operand.descriptor->subFormat == data.descriptor->subFormat;
  const bool repeats = operand.layout.batch < data.layout.batch;
  Array values;
  if (!aligned) {
    values = download(operand);
    if (const auto order = data.plan->order_of(*data.descriptor)) values = order->shuffled(values);
  }
  std::size_t offset = 0;
  for (int gpu = 0; gpu < std::ssize(devices_); ++gpu) {
    Device& device = *devices_[gpu];
    const Index count = data.plan->elements_on(gpu, *data.descriptor);
    const Index period = repeats ? operand.layout.stored_elements() : count;
    Storage share;
    if (!aligned) {
      const std::size_t bytes = period * values.type().bytes();
      share = device.allocate(bytes);
      device.check(cudaMemcpyAsync(share.get(), &values.bytes()[offset], bytes, cudaMemcpyHostToDevice,
                                   device.stream()),
                   "uploading");
      if (!repeats) offset += bytes;
    }
    apply(device, data.part(gpu), aligned ? operand.part(gpu) : share.get(), count, period);
  }
  synchronize();
}

void MultiGpuEngine::multiply(Buffer& data, const Buffer& factor, Scale scale) {
  Spreadable& target = Spreadable::of(data);
  if (!target.descriptor) {
    const BufferPtr product = host_.upload(target.host);
    host_.multiply(*product, *host_.upload(download(factor)), scale);
    target.host = host_.download(*product);
    return;
  }
  combine_spread(target, Spreadable::of(factor),
                 [&](const Device& device, void* part, const void* operand, Index count, Index period) {
                   device.multiply(data.layout.type.precision, part, operand, count, period, scale);
                 });
}

void MultiGpuEngine::add(Buffer& data, const Buffer& term) {
  Spreadable& target = Spreadable::of(data);
  if (!target.descriptor) {
    const BufferPtr sum = host_.upload(target.host);
    host_.add(*sum, *host_.upload(download(term)));
    target.host = host_.download(*sum);
    return;
  }
  combine_spread(target, Spreadable::of(term),
                 [&](const Device& device, void* part, const void* operand, Index count, Index period) {
                   device.add(data.layout.type.precision, part, operand, count, period);
                 });
}

void MultiGpuEngine::combine(Buffer& data, const Buffer& operand, Combination how) {
  const BufferPtr result = host_.upload(download(data));
  host_.combine(*result, *host_.upload(download(operand)), how);
  Spreadable::of(data).descriptor.reset();
  Spreadable::of(data).host = host_.download(*result);
}

BufferPtr MultiGpuEngine::resample(const Buffer& source, const Stencils& stencils, Resample direction) {
  return upload(single_.download(*single_.resample(*single_.upload(download(source)), stencils, direction)));
}

}  // namespace fftscope::cuda
