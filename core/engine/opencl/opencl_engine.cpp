#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/engine/device/device_engine.hpp"
#include "core/engine/opencl/vkfft_plan.hpp"
#include "core/engine/plan_cache.hpp"

namespace fftscope::opencl {
namespace {

/// A real transform whose last length is 1 halves nothing.
bool is_complex_in_effect(const PlanKey& key) {
  return key.transform != Transform::c2c && key.sizes.back() == 1;
}

/// The same transform without the axes of length 1, which VkFFT does not take. It has no sizes if nothing is
/// left to do.
PlanKey for_vkfft(PlanKey key) {
  if (is_complex_in_effect(key)) {
    key.transform = Transform::c2c;
    key.placement = Placement::in_place;
  }
  std::erase(key.sizes, 1);
  key.device_use = DeviceUse::all_devices;
  return key;
}

/// VkFFT on one OpenCL device.
class OpenClEngine final : public DeviceEngine {
 public:
  explicit OpenClEngine(int ordinal) : device_(ordinal) {}

  [[nodiscard]] std::string label() const override {
    std::string_view name = device_.info().name;
    if (name.starts_with("NVIDIA ")) name.remove_prefix(7);
    return fmt::format("VkFFT {} · {}", vkfft_version(), device_.info().is_cpu ? "OpenCL on the CPU" : name);
  }

  [[nodiscard]] Provenance provenance() const override {
    const OpenClDevice& info = device_.info();
    return {{"device", info.name},
            {"device type", info.kind()},
            {"driver", info.driver},
            {"runtime", "OpenCL by " + info.platform},
            {"library", "VkFFT " + vkfft_version()},
            {"twiddle factors", "from a table"}};
  }

  [[nodiscard]] bool offers(const NumberFormat& format) const override {
    return format == float32_format || (format == float64_format && device_.info().has_float64);
  }

  [[nodiscard]] bool must_compile(const PlanKey& key) const override {
    return !for_vkfft(key).sizes.empty() && !plans_.contains(for_vkfft(key)) &&
           !VkfftPlan::is_cached(device_, for_vkfft(key));
  }

  void plan(const PlanKey& key) override { plan_for(key); }

  void forget_plans() override {
    device_.synchronize();
    plans_.clear();
  }

  void poison_work_area(const PlanKey& key) override {
    if (VkfftPlan* plan = plan_for(key)) plan->poison_work_area();
  }

 protected:
  ComputeDevice& device() override { return device_; }

  void write_array(const Array& array, std::byte* to) override {
    require_offered(array.type().precision);
    device_.write(array.bytes(), to);
  }

  Array read_array(const std::byte* from, const Shape& shape, ElementType type) override {
    ArrayBuilder result(shape, type);
    device_.read(from, {result.data(), static_cast<std::size_t>(element_count(shape) * type.bytes())});
    return std::move(result).finish();
  }

  void transform(const PlanKey& key, Buffer& input, Buffer& output) override {
    VkfftPlan* plan = plan_for(key);
    if (plan != nullptr && !is_complex_in_effect(key))
      return plan->execute(block_of(input), block_of(output));
    const Shape origin(key.sizes.size(), 0);
    BufferPtr values =
        pad(clone(input), Layout::dense(key.batch, key.sizes, {key.precision, Field::complex}), origin);
    if (plan != nullptr) plan->execute(block_of(*values), block_of(*values));
    device_.copy(block_of(*pad(std::move(values), key.output(), origin)), block_of(output),
                 key.output().bytes());
  }

 private:
  void require_offered(Precision precision) const {
    if (!offers(format_of(precision)))
      throw Unsupported(device_.info().name + " has no float64: use --precision f32.");
  }

  /// Null for a transform of one point.
  VkfftPlan* plan_for(const PlanKey& key) {
    require_offered(key.precision);
    const PlanKey own = for_vkfft(key);
    return own.sizes.empty() ? nullptr : &plans_.get(own, [&] { return VkfftPlan(device_, own); });
  }

  Device device_;
  PlanCache<VkfftPlan> plans_;
};

class Core final : public OpenClCore {
 public:
  [[nodiscard]] std::vector<OpenClDevice> devices() const override {
    std::vector<OpenClDevice> found;
    for (const auto& [id, info] : list_devices()) found.push_back(info);
    return found;
  }
  [[nodiscard]] std::unique_ptr<Engine> make_engine(int ordinal) const override {
    return std::make_unique<OpenClEngine>(ordinal);
  }
};

}  // namespace

extern "C" const OpenClCore* fftscope_opencl_core() {
  static const Core core;
  return &core;
}

}  // namespace fftscope::opencl
