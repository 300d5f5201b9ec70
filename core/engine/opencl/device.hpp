#pragma once

#include "core/engine/device/compute_device.hpp"
#include "core/engine/opencl/opencl_calls.hpp"
#include "core/engine/opencl_core.hpp"

namespace fftscope::opencl {

/// Those of every platform, with the GPUs first.
std::vector<std::pair<cl_device_id, OpenClDevice>> list_devices();

/// One OpenCL device, with a queue and the memory that is reused on it. A block's handle is its cl_mem.
class Device final : public ComputeDevice {
 public:
  /// Throws EngineError.
  explicit Device(int ordinal);

  [[nodiscard]] const OpenClDevice& info() const { return info_; }
  /// What tells the programs of this device and its driver from any others.
  [[nodiscard]] std::string identity() const {
    return info_.platform + "\n" + info_.name + "\n" + info_.driver + "\n";
  }
  /// PoCL has a cache of its own, and would compile each kernel a second time to hand it over.
  [[nodiscard]] bool caches_by_itself() const { return info_.platform == "Portable Computing Language"; }
  [[nodiscard]] cl_device_id id() const { return id_; }
  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }
  static cl_mem memory_of(const std::byte* block) {
    return reinterpret_cast<cl_mem>(const_cast<std::byte*>(block));
  }

  Storage allocate(std::size_t bytes) override { return memory_->take(bytes); }
  void write(std::span<const std::byte> from, std::byte* to) const override;
  void read(const std::byte* from, std::span<std::byte> to) const;
  void copy(const std::byte* from, std::byte* to, std::size_t bytes) const override;
  void poison(std::byte* block, std::size_t bytes) const override;
  void synchronize() const override;

 private:
  using Program = Owned<cl_program, clReleaseProgram>;

  void launch(device::Kernel kernel, Precision precision, Index threads,
              std::span<const Argument> arguments) const override;
  [[nodiscard]] Program built_program(Precision precision) const;

  OpenClDevice info_;
  cl_device_id id_ = nullptr;
  Owned<cl_context, clReleaseContext> context_;
  Owned<cl_command_queue, clReleaseCommandQueue> queue_;
  std::shared_ptr<BlockPool> memory_;
  /// Each is made when it is first needed.
  mutable std::map<Precision, Program> programs_;
  mutable std::map<std::pair<Precision, device::Kernel>, Owned<cl_kernel, clReleaseKernel>> kernels_;
};

}  // namespace fftscope::opencl
