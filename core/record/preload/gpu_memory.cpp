#include "core/record/preload/gpu_memory.hpp"

#include <dlfcn.h>

#include "core/record/preload/execution.hpp"
#include "core/record/preload/per_thread.hpp"
#include "core/record/preload/symbols.hpp"

namespace fftscope::record {
namespace {

// The values that cuda.h gives these.
constexpr int context_attribute = 1;
constexpr int range_start_attribute = 11;
constexpr int range_size_attribute = 12;
constexpr int major_capability_attribute = 75;
constexpr int minor_capability_attribute = 76;
constexpr int relaxed_capture_mode = 2;

/// Calls the driver, and says whether that succeeded. `name` must be a literal.
template <class... Arguments>
bool driver(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
  void*& function = per_thread<std::map<const char*, void*>>()[name];
  if (function == nullptr && library != nullptr) function = symbol_in(library, name);
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

bool is_dense(const Strided& layout) {
  std::int64_t stride = layout.element_bytes();
  for (auto axis = layout.axes.rbegin(); axis != layout.axes.rend(); stride *= axis++->length) {
    if (axis->length > 1 && axis->stride != stride) return false;
  }
  return true;
}

/// All the bytes that a strided buffer spans.
struct Staging {
  Bytes bytes;
};

}  // namespace

GpuAccess::GpuAccess(void* stream, const void* address)
    : stream_(stream), capture_mode_(relaxed_capture_mode) {
  // Otherwise our waiting would spoil a graph that another stream is capturing.
  driver("cuThreadExchangeStreamCaptureMode", &capture_mode_);
  // A thread whose first CUDA call this is has no context yet.
  void* context = nullptr;
  if (driver("cuCtxGetCurrent", &context) && context == nullptr &&
      driver("cuPointerGetAttribute", &context, context_attribute, address))
    has_pushed_context_ = context != nullptr && driver("cuCtxPushCurrent_v2", context);
}

GpuAccess::~GpuAccess() {
  void* context = nullptr;
  if (has_pushed_context_) driver("cuCtxPopCurrent_v2", &context);
  driver("cuThreadExchangeStreamCaptureMode", &capture_mode_);
}

bool GpuAccess::is_capturing() const {
  int status = 0;
  return driver("cuStreamIsCapturing", stream_, &status) && status != 0;
}

std::int64_t GpuAccess::room_at(const void* address) {
  std::uintptr_t start = 0;
  std::size_t size = 0;
  const bool is_known = driver("cuPointerGetAttribute", &start, range_start_attribute, address) &&
                        driver("cuPointerGetAttribute", &size, range_size_attribute, address);
  return is_known && size > 0
             ? static_cast<std::int64_t>(start + size - reinterpret_cast<std::uintptr_t>(address))
             : 0;
}

bool GpuAccess::copy(void* to, const void* from, std::int64_t bytes) const {
  // The first wait is for host memory, which the driver may copy at once.
  return room_at(to) + room_at(from) > 0 && driver("cuStreamSynchronize", stream_) &&
         driver("cuMemcpyAsync", to, from, static_cast<std::size_t>(bytes), stream_) &&
         driver("cuStreamSynchronize", stream_);
}

bool GpuAccess::read(const Strided& layout, void* address, Bytes& dense) const {
  Bytes& spanned = is_dense(layout) ? dense : per_thread<Staging>().bytes;
  spanned.resize(layout.span());
  if (!copy(spanned.data(), address, layout.span())) return false;
  if (!is_dense(layout)) Buffer{&layout, spanned.data()}.gather(dense);
  return true;
}

void GpuAccess::write(const Strided& layout, void* address, const Bytes& dense) const {
  Bytes& spanned = per_thread<Staging>().bytes;
  spanned.resize(layout.span());
  if (!copy(spanned.data(), address, layout.span())) return;
  Buffer{&layout, spanned.data()}.scatter(dense);
  copy(address, spanned.data(), layout.span());
}

bool GpuAccess::wait_for(int device) {
  void* context = nullptr;
  if (!driver("cuDevicePrimaryCtxRetain", &context, device)) return false;
  const bool is_current = driver("cuCtxPushCurrent_v2", context);
  const bool has_waited = is_current && driver("cuCtxSynchronize");
  if (is_current) driver("cuCtxPopCurrent_v2", &context);
  driver("cuDevicePrimaryCtxRelease_v2", device);
  return has_waited;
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

}  // namespace fftscope::record
