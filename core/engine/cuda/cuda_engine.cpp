#include "core/engine/cuda/cuda_engine.hpp"

#include <fmt/format.h>

#include <bit>

#include "core/array/error.hpp"
#include "core/engine/cuda/kernels.hpp"

namespace fftscope::cuda {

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

Array CudaEngine::read_array(const std::byte* from, const Shape& shape, ElementType type) {
  device_.select();
  return transfers_.download(from, shape, type);
}

void CudaEngine::poison_work_area(const PlanKey& key) {
  Plan& plan = plan_for(key);
  plan.next_work_area = device_.allocate(plan.work_bytes);
  device_.poison(plan.next_work_area.get(), plan.work_bytes);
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
  if (!key.in_place()) device_.poison(to.get(), key.output().bytes() / 2);
  device_.check(launch_narrow(block_of(input), from.get(), numbers_in(key.input()), kind, device_.stream()),
                "rounding to 16 bits");
  execute_plan(key, from.get(), to.get());
  device_.check(launch_widen(to.get(), block_of(output), numbers_in(key.output()), kind, device_.stream()),
                "widening to float32");
}

void CudaEngine::transform(const PlanKey& key, Buffer& input, Buffer& output) {
  if (key.narrow_format) return transform_in_half(key, input, output);
  execute_plan(key, block_of(input), block_of(output));
}

}  // namespace fftscope::cuda
