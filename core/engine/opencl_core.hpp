#pragma once

#include <chrono>

#include "core/engine/engine.hpp"

namespace fftscope {

struct OpenClDevice {
  /// "GPU" or "CPU". An accelerator counts as the first.
  [[nodiscard]] std::string kind() const { return is_cpu ? "CPU" : "GPU"; }

  int ordinal = 0;
  std::string name;
  std::string platform;
  std::string driver;
  bool is_cpu = false;
  bool has_float64 = false;
  std::size_t memory_bytes = 0;
};

/// What the OpenCL core's shared library offers. It runs drivers' code, so only fftscope-engine and tests
/// call it.
class OpenClCore {
 public:
  OpenClCore() = default;
  OpenClCore(const OpenClCore&) = delete;
  OpenClCore& operator=(const OpenClCore&) = delete;
  virtual ~OpenClCore() = default;

  /// The GPUs come first.
  [[nodiscard]] virtual std::vector<OpenClDevice> devices() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Engine> make_engine(int ordinal) const = 0;
};

/// Loads the OpenCL core. Throws EngineError if this build has none, or the machine has no OpenCL.
const OpenClCore& opencl_core();

/// From now on, this process runs OpenCL itself. SIGALRM ends it if one call of a driver takes longer than
/// `limit`.
void run_opencl_in_this_process(std::chrono::seconds limit);
/// That limit; nothing in a process that leaves OpenCL to fftscope-engine.
std::optional<std::chrono::seconds> limit_of_opencl_calls();

/// Asks another process once, unless no driver is installed. Empty if anything fails.
const std::vector<OpenClDevice>& opencl_devices();

}  // namespace fftscope
