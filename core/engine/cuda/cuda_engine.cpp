#include "core/engine/cuda/cuda_engine.hpp"

#include <fmt/format.h>

#include <bit>

#include "core/array/error.hpp"
#include "core/engine/cuda/kernels.hpp"

namespace fftscope::cuda {
namespace {

struct DeviceBuffer final : Buffer {
  DeviceBuffer(Layout initial, Storage bytes) : Buffer(std::move(initial)), storage(std::move(bytes)) {}
  Storage storage;
};

std::byte* address_of(const Buffer& buffer) { return static_cast<const DeviceBuffer&>(buffer).storage.get(); }

}  // namespace

std::string CudaEngine::label() const {
  std::string_view name = device_.info().name;
  if (name.starts_with("NVIDIA ")) name.remove_prefix(7);
  return fmt::format("cuFFT {}.{} · {}", api_.build.version.major, api_.build.version.minor, name);
}

Provenance CudaEngine::provenance() const {
  const GpuInfo& gpu = device_.info();
  return {
      {"device", gpu.name},
      {"compute capability", fmt::format("{}.{}", gpu.compute_capability / 10, gpu.compute_capability % 10)},
      {"driver", gpu.driver},
      {"runtime", gpu.runtime},
      {"library", "cuFFT " + api_.build.version.text()},
      {"library file", api_.build.path.substr(api_.build.path.rfind('/') + 1)}};
}

bool CudaEngine::offers(const NumberFormat& format) const {
  const int capability = device_.info().compute_capability;
  return Engine::offers(format) || (format == float16_format && capability >= 53) ||
         (format == bfloat16_format && capability >= 80);
}

BufferPtr CudaEngine::allocate(const Layout& layout) {
  return std::make_unique<DeviceBuffer>(layout, device_.allocate(layout.bytes()));
}

BufferPtr CudaEngine::upload(const Array& array) {
  BufferPtr buffer = allocate(Layout::of(array));
  transfers_.upload(array, address_of(*buffer));
  return buffer;
}

Array CudaEngine::download(const Buffer& buffer) {
  const Layout& layout = buffer.layout;
  if (layout.pitch != layout.sizes.back())
    return download(*crop(buffer, layout.sizes, Shape(layout.sizes.size(), 0), {}));
  device_.select();
  return transfers_.download(address_of(buffer), layout.shape(), layout.type);
}

BufferPtr CudaEngine::clone(const Buffer& buffer) {
  BufferPtr copy = allocate(buffer.layout);
  device_.check(cudaMemcpyAsync(address_of(*copy), address_of(buffer), buffer.layout.bytes(),
                                cudaMemcpyDeviceToDevice, device_.stream()),
                "copying");
  return copy;
}

void CudaEngine::poison_bytes(std::byte* address, std::size_t bytes) const {
  device_.select();
  device_.check(cudaMemsetAsync(address, poison_byte, bytes, device_.stream()), "filling");
}

void CudaEngine::poison(Buffer& buffer) { poison_bytes(address_of(buffer), buffer.layout.bytes()); }

void CudaEngine::poison_work_area(const PlanKey& key) {
  Plan& plan = plan_for(key);
  plan.next_work_area = device_.allocate(plan.work_bytes);
  poison_bytes(plan.next_work_area.get(), plan.work_bytes);
}

BufferPtr CudaEngine::gather(const Buffer& source, const Layout& target, const Gather& gather) {
  BufferPtr result = allocate(target);
  const bool is_to_real = target.type.field == Field::real;
  GatherKind kind = is_to_real ? GatherKind::complex_to_real : GatherKind::complex;
  if (source.layout.type.field == Field::real)
    kind = is_to_real ? GatherKind::real : GatherKind::real_to_complex;
  const auto launch = target.type.precision == Precision::f32 ? launch_gather<float> : launch_gather<double>;
  device_.check(launch(address_of(source), address_of(*result), gather, kind, device_.stream()),
                "padding or cropping");
  return result;
}

void CudaEngine::multiply(Buffer& data, const Buffer& factor, Scale scale) {
  device_.multiply(data.layout.type.precision, address_of(data), address_of(factor),
                   data.layout.stored_elements(), factor.layout.stored_elements(), scale);
}

void CudaEngine::add(Buffer& data, const Buffer& term) {
  device_.add(data.layout.type.precision, address_of(data), address_of(term), data.layout.stored_elements(),
              term.layout.stored_elements());
}

void CudaEngine::combine(Buffer& data, const Buffer& operand, Combination how) {
  device_.select();
  const auto launch =
      data.layout.type.precision == Precision::f32 ? launch_combine<float> : launch_combine<double>;
  device_.check(launch(address_of(data), address_of(operand), data.layout.stored_elements(),
                       operand.layout.stored_elements(), how, device_.stream()),
                "combining two arrays");
}

BufferPtr CudaEngine::resample(const Buffer& source, const Stencils& stencils, Resample direction) {
  std::vector<Storage> tables;
  const auto on_device = [&]<class T>(std::span<const T> table) {
    std::byte* address = tables.emplace_back(device_.allocate(table.size_bytes())).get();
    device_.check(
        cudaMemcpyAsync(address, table.data(), table.size_bytes(), cudaMemcpyHostToDevice, device_.stream()),
        "uploading");
    return reinterpret_cast<const T*>(address);
  };
  BufferPtr result = allocate(stencils.target_of(source.layout, direction));
  const auto launch = [&]<class Real>(StencilView<Real> view) {
    view.corners = on_device(std::span(stencils.corners));
    view.weights = on_device(stencils.weights.values<Real>());
    view.starts = on_device(std::span(stencils.starts));
    return launch_resample(address_of(source), address_of(*result), source.layout.batch, view, direction,
                           device_.stream());
  };
  device_.check(
      stencils.weights.type() == float32 ? launch(stencils.view<float>()) : launch(stencils.view<double>()),
      "resampling");
  return result;
}

void CudaEngine::forget_plans() {
  device_.select();
  device_.synchronize();
  plans_.clear();
}

CudaEngine::Plan& CudaEngine::plan_for(const PlanKey& key) {
  const auto is_power_of_two = [](Index length) {
    return std::has_single_bit(static_cast<std::uint64_t>(length));
  };
  if (key.narrow_format && !std::ranges::all_of(key.sizes, is_power_of_two)) {
    throw Unsupported(
        fmt::format("cuFFT's {} transforms need lengths that are powers of two, and this one is {}.",
                    key.narrow_format->name, format_shape(key.sizes)));
  }
  device_.select();
  return plans_.get(cufft_plan_key(key), [&] {
    // Work areas come from the pool at each execution, so cached plans hold little memory, and a
    // shortage is reported with its size.
    Plan plan{std::make_unique<CufftHandle>(api_, device_)};
    const std::string doing = "planning " + format_shape(key.sizes);
    api_.check(api_.set_auto_allocation(plan.handle->get(), 0), doing, device_);
    api_.check(make_cufft_plan(api_, plan.handle->get(), key, &plan.work_bytes), doing, device_);
    api_.check(api_.set_stream(plan.handle->get(), device_.stream()), doing, device_);
    return plan;
  });
}

void CudaEngine::execute_plan(const PlanKey& key, std::byte* input, std::byte* output) {
  Plan& plan = plan_for(key);
  const Storage work =
      plan.next_work_area ? std::move(plan.next_work_area) : device_.allocate(plan.work_bytes);
  api_.check(api_.set_work_area(plan.handle->get(), work.get()), "transforming", device_);
  api_.check(api_.execute(plan.handle->get(), input, output, cufft_direction(key)), "transforming", device_);
}

void CudaEngine::transform_in_half(const PlanKey& key, const Buffer& input, Buffer& output) {
  const HalfKind kind = key.narrow_format == float16_format ? HalfKind::float16 : HalfKind::bfloat16;
  const auto numbers_in = [](const Layout& layout) {
    return layout.stored_elements() * layout.type.components();
  };
  const Storage from = device_.allocate(key.input().bytes() / 2);
  const Storage to = key.in_place() ? from : device_.allocate(key.output().bytes() / 2);
  if (!key.in_place()) poison_bytes(to.get(), key.output().bytes() / 2);
  device_.check(launch_narrow(address_of(input), from.get(), numbers_in(key.input()), kind, device_.stream()),
                "rounding to 16 bits");
  execute_plan(key, from.get(), to.get());
  device_.check(launch_widen(to.get(), address_of(output), numbers_in(key.output()), kind, device_.stream()),
                "widening to float32");
}

void CudaEngine::transform(const PlanKey& key, Buffer& input, Buffer& output) {
  if (key.narrow_format) return transform_in_half(key, input, output);
  execute_plan(key, address_of(input), address_of(output));
}

}  // namespace fftscope::cuda
