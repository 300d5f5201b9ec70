#include "core/record/preload/gpu_access.hpp"

#include <dlfcn.h>

#include <map>

#include "core/record/preload/execution.hpp"
#include "core/record/preload/per_thread.hpp"

namespace fftscope::record {
namespace {

// The values that cuda.h gives these.
constexpr int context_attribute = 1;
constexpr int memory_type_attribute = 2;
constexpr int range_start_attribute = 11;
constexpr int range_size_attribute = 12;
constexpr unsigned host_memory_type = 1;
constexpr int major_capability_attribute = 75;
constexpr int minor_capability_attribute = 76;
constexpr int relaxed_capture_mode = 2;
constexpr unsigned portable_and_mapped = 3;

/// Calls the driver, and says whether that succeeded. `name` must be a literal.
template <class... Arguments>
bool driver(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  void*& function = per_thread<std::map<const char*, void*>>()[name];
  if (function == nullptr && library != nullptr) function = system_dlsym()(library, name);
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

template <class Value>
Value pointer_attribute(int attribute, const void* address) {
  Value value{};
  return driver("cuPointerGetAttribute", &value, attribute, address) ? value : Value();
}

/// To the end of the one allocation, mapping or registration that it lies in.
std::int64_t rest_of_range(const void* address) {
  const auto size = pointer_attribute<std::size_t>(range_size_attribute, address);
  const auto start = pointer_attribute<std::uintptr_t>(range_start_attribute, address);
  return size > 0 ? static_cast<std::int64_t>(start + size - reinterpret_cast<std::uintptr_t>(address)) : 0;
}

/// Whether the program chose its address, and so may have put another range right after it.
bool was_placed_by_program(const void* address) {
  std::uint64_t allocation = 0;
  return pointer_attribute<unsigned>(memory_type_attribute, address) == host_memory_type ||
         (driver("cuMemRetainAllocationHandle", &allocation, address) && driver("cuMemRelease", allocation));
}

}  // namespace

std::int64_t room_at(const void* address, std::int64_t wanted) {
  const auto* start = static_cast<const std::byte*>(address);
  std::int64_t room = rest_of_range(start);
  while (room > 0 && room < wanted && was_placed_by_program(start) && was_placed_by_program(start + room))
    room += std::max<std::int64_t>(1, rest_of_range(start + room));
  return room;
}

bool is_on_gpu(const void* address) {
  return pointer_attribute<unsigned>(memory_type_attribute, address) > host_memory_type;
}

bool wait_for_gpu(int device) {
  void* context = nullptr;
  if (!driver("cuDevicePrimaryCtxRetain", &context, device)) return false;
  const bool is_current = driver("cuCtxPushCurrent_v2", context);
  const bool has_waited = is_current && driver("cuCtxSynchronize");
  if (is_current) driver("cuCtxPopCurrent_v2", &context);
  driver("cuDevicePrimaryCtxRelease_v2", device);
  return has_waited;
}

GpuAccess::GpuAccess(void* stream, const void* address)
    : stream_(stream), capture_mode_(relaxed_capture_mode) {
  // Otherwise our calls would spoil a graph that another stream is capturing.
  driver("cuThreadExchangeStreamCaptureMode", &capture_mode_);
  // A thread whose first CUDA call this is has no context yet.
  void* context = nullptr;
  if (driver("cuCtxGetCurrent", &context) && context == nullptr) {
    context = pointer_attribute<void*>(context_attribute, address);
    has_pushed_context_ = context != nullptr && driver("cuCtxPushCurrent_v2", context);
  }
}

GpuAccess::~GpuAccess() {
  void* context = nullptr;
  if (has_pushed_context_) driver("cuCtxPopCurrent_v2", &context);
  driver("cuThreadExchangeStreamCaptureMode", &capture_mode_);
}

void GpuAccess::describe(CallStart& start) {
  int device = 0;
  int major = 0;
  int minor = 0;
  if (!driver("cuCtxGetDevice", &device)) return;
  driver("cuDeviceGetName", start.device.data(), static_cast<int>(start.device.size()) - 1, device);
  if (driver("cuDeviceGetAttribute", &major, major_capability_attribute, device) &&
      driver("cuDeviceGetAttribute", &minor, minor_capability_attribute, device))
    set_text(start.capability, std::to_string(major) + "." + std::to_string(minor));
}

std::byte* GpuAccess::mapped_for_gpu(std::byte* start, std::int64_t bytes) {
  std::byte* mapped = nullptr;
  const auto look_up = [&] { return driver("cuMemHostGetDevicePointer_v2", &mapped, start, 0U); };
  // Resetting a device undoes the registration.
  return look_up() || (driver("cuMemHostRegister_v2", start, static_cast<std::size_t>(bytes),
                              portable_and_mapped) &&
                       look_up())
             ? mapped
             : nullptr;
}

bool GpuAccess::is_capturing() const {
  int status = 0;
  return driver("cuStreamIsCapturing", stream_, &status) && status != 0;
}

bool GpuAccess::queue_copy(std::byte* to, const std::byte* from, std::int64_t bytes) const {
  // The driver takes no copy that goes from one range into the next.
  for (std::int64_t done = 0; done < bytes;) {
    std::int64_t piece = bytes - done;
    for (const std::byte* end : {static_cast<const std::byte*>(to), from}) {
      if (const std::int64_t rest = rest_of_range(end + done); rest > 0) piece = std::min(piece, rest);
    }
    if (!driver("cuMemcpyAsync", to + done, from + done, static_cast<std::size_t>(piece), stream_))
      return false;
    done += piece;
  }
  return true;
}

bool GpuAccess::queue_fill(std::byte* words, std::uint32_t value, std::size_t count) const {
  return driver("cuMemsetD32Async", words, value, count, stream_);
}

bool GpuAccess::wait() const { return driver("cuStreamSynchronize", stream_); }

bool GpuAccess::copy_now(std::byte* to, const std::byte* from, std::int64_t bytes) const {
  // The first wait is for host memory, which the driver may copy at once.
  return wait() && queue_copy(to, from, bytes) && wait();
}

}  // namespace fftscope::record
