#include "core/engine/opencl_core.hpp"

#include <dlfcn.h>

#include <filesystem>

#include "core/array/error.hpp"
#include "core/engine/remote/remote_engines.hpp"
#include "core/system/module.hpp"

namespace fftscope {
namespace {

std::optional<std::chrono::seconds> opencl_call_limit;

/// These are the places in which the loaders of Khronos and of ocl-icd look.
bool has_opencl_driver() {
  constexpr std::array variables{"OCL_ICD_FILENAMES", "OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"};
  std::error_code missing;
  return std::ranges::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; }) ||
         (!std::filesystem::is_empty("/etc/OpenCL/vendors", missing) && !missing);
}

}  // namespace

const OpenClCore& opencl_core() {
  // The machine's own loader knows where its drivers are, so the module is linked to none.
  if (dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL) == nullptr)
    throw EngineError(
        "OpenCL's loader, libOpenCL.so.1, is not installed. It comes with a GPU's driver, or as ocl-icd.");
  return *reinterpret_cast<const OpenClCore* (*)()>(
      module_symbol("opencl", "fftscope_opencl_core", "The OpenCL engine"))();
}

void run_opencl_in_this_process(std::chrono::seconds limit) { opencl_call_limit = limit; }

std::optional<std::chrono::seconds> limit_of_opencl_calls() { return opencl_call_limit; }

const std::vector<OpenClDevice>& opencl_devices() {
  static const std::vector<OpenClDevice> found = [] {
    try {
      if (opencl_call_limit) return opencl_core().devices();
      if (has_opencl_driver()) return remote_opencl_devices();
    } catch (const EngineError&) {
      // Whoever asks for one of them by name is told why.
    }
    return std::vector<OpenClDevice>();
  }();
  return found;
}

}  // namespace fftscope
