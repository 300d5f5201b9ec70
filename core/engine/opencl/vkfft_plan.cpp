#include "core/engine/opencl/vkfft_plan.hpp"

#include <fmt/format.h>
#include <vkFFT.h>

#include "core/array/error.hpp"
#include "core/engine/opencl/kernel_cache.hpp"

namespace fftscope::opencl {
namespace {

CachedProgram cached_kernels(const Device& device, const PlanKey& key) {
  // This number must change with the way in which a plan is configured.
  constexpr int configuration = 1;
  return CachedProgram(fmt::format("{}VkFFT {}, {}: {} of {} {} {} {} {}", device.identity(), vkfft_version(),
                                   configuration, key.batch, format_shape(key.sizes), name_of(key.transform),
                                   name_of(key.precision), key.direction == Direction::forward,
                                   key.in_place()));
}

}  // namespace

/// VkFFT keeps the addresses of the handles that it is given, so they all live here.
class VkfftPlan::Application {
 public:
  Application(const Device& device, const PlanKey& key)
      : device_(device), key_(key), id_(device.id()), context_(device.context()), queue_(device.queue()) {
    const DriverCall call;
    const CachedProgram cached = cached_kernels(device, key);
    VkFFTConfiguration configuration = configured();
    if (std::string kernels = cached.read(); !kernels.empty()) {
      configuration.loadApplicationFromString = 1;
      configuration.loadApplicationString = kernels.data();
      if (initializeVkFFT(&application_, configuration) == VKFFT_SUCCESS) return;
      application_ = {};
      configuration = configured();
    }
    configuration.saveApplicationToString = device.caches_by_itself() ? 0 : 1;
    check_result(initializeVkFFT(&application_, configuration), "planning");
    // An empty entry still tells that the next plan will be quick.
    cached.write(
        {static_cast<const char*>(application_.saveApplicationString), application_.applicationStringSize});
  }
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application() { deleteVkFFT(&application_); }

  void execute(const std::byte* input, std::byte* output) {
    // VkFFT calls the real side its input in either direction.
    const bool ends_real = key_.transform == Transform::c2r;
    other_ = Device::memory_of(ends_real ? output : input);
    main_ = Device::memory_of(ends_real ? input : output);
    VkFFTLaunchParams launch{};
    launch.commandQueue = &queue_;
    launch.buffer = &main_;
    if (!key_.in_place()) launch.inputBuffer = &other_;
    const DriverCall call;
    check_result(VkFFTAppend(&application_, key_.direction == Direction::forward ? -1 : 1, &launch),
                 "transforming");
  }

  void poison_work_area() const {
    const VkFFTConfiguration& own = application_.configuration;
    if (own.allocateTempBuffer != 0)
      device_.poison(reinterpret_cast<std::byte*>(own.tempBuffer[0]), own.tempBufferSize[0]);
  }

 private:
  VkFFTConfiguration configured() {
    const bool ends_real = key_.transform == Transform::c2r;
    main_bytes_ = (ends_real ? key_.input() : key_.output()).bytes();
    other_bytes_ = (ends_real ? key_.output() : key_.input()).bytes();
    VkFFTConfiguration configuration{};
    configuration.device = &id_;
    configuration.context = &context_;
    configuration.FFTdim = key_.sizes.size();
    std::ranges::reverse_copy(key_.sizes, std::begin(configuration.size));
    configuration.numberBatches = key_.batch;
    configuration.doublePrecision = key_.precision == Precision::f64 ? 1 : 0;
    configuration.performR2C = key_.transform != Transform::c2c ? 1 : 0;
    (key_.direction == Direction::forward ? configuration.makeForwardPlanOnly
                                          : configuration.makeInversePlanOnly) = 1;
    // Otherwise a GPU takes its twiddle factors from fast sines, which err several times as much.
    configuration.useLUT = 1;
    configuration.bufferSize = &main_bytes_;
    if (key_.in_place()) return configuration;
    configuration.isInputFormatted = 1;
    configuration.inputBufferSize = &other_bytes_;
    configuration.inverseReturnToInputBuffer = ends_real ? 1 : 0;
    std::uint64_t stride = 1;
    for (std::size_t axis = 0; axis < 3; ++axis)
      configuration.inputBufferStride[axis] = stride *=
          axis < key_.sizes.size() ? configuration.size[axis] : 1;
    return configuration;
  }

  void check_result(VkFFTResult result, std::string_view doing) const {
    if (result == VKFFT_SUCCESS) return;
    const std::string transform = fmt::format("{} {} of {}", name_of(key_.precision), name_of(key_.transform),
                                              format_shape(key_.sizes));
    if (result >= VKFFT_ERROR_UNSUPPORTED_RADIX && result <= VKFFT_ERROR_UNSUPPORTED_FFT_OMIT)
      throw Unsupported(
          fmt::format("VkFFT {} refuses the {} on this device.{}", vkfft_version(), transform,
                      key_.transform == Transform::c2c ? "" : " Try a complex one, with --transform c2c."));
    if (result == VKFFT_ERROR_MALLOC_FAILED || result == VKFFT_ERROR_FAILED_TO_ALLOCATE)
      throw OutOfMemory(fmt::format("VkFFT ran out of memory while {} the {}.", doing, transform));
    throw EngineError(fmt::format("VkFFT failed while {} the {}, with error {}.", doing, transform,
                                  static_cast<int>(result)));
  }

  const Device& device_;
  PlanKey key_;
  cl_device_id id_;
  cl_context context_;
  cl_command_queue queue_;
  /// VkFFT's `buffer`, in which it works, and its `inputBuffer`.
  cl_mem main_ = nullptr;
  cl_mem other_ = nullptr;
  std::uint64_t main_bytes_ = 0;
  std::uint64_t other_bytes_ = 0;
  VkFFTApplication application_{};
};

std::string vkfft_version() {
  const int version = VkFFTGetVersion();
  return fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
}

VkfftPlan::VkfftPlan(const Device& device, const PlanKey& key)
    : application_(std::make_unique<Application>(device, key)) {}
VkfftPlan::VkfftPlan(VkfftPlan&&) noexcept = default;
VkfftPlan& VkfftPlan::operator=(VkfftPlan&&) noexcept = default;
VkfftPlan::~VkfftPlan() = default;

bool VkfftPlan::is_cached(const Device& device, const PlanKey& key) {
  return cached_kernels(device, key).exists();
}

void VkfftPlan::execute(const std::byte* input, std::byte* output) { application_->execute(input, output); }

void VkfftPlan::poison_work_area() { application_->poison_work_area(); }

}  // namespace fftscope::opencl
