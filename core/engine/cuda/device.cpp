#include "core/engine/cuda/device.hpp"

#include <fmt/format.h>

#include <atomic>
#include <fstream>

#include "core/array/error.hpp"
#include "core/engine/cuda/kernels.hpp"

namespace fftscope::cuda {
namespace {

/// CUDA cannot recover these contexts within a process.
std::array<std::atomic<bool>, 1024> lost_gpus{};

bool loses_context(cudaError_t status) {
  switch (status) {
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorLaunchFailure:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorECCUncorrectable:
    case cudaErrorNvlinkUncorrectable:
    case cudaErrorMpsClientTerminated:
    case cudaErrorExternalDevice:
#if CUDART_VERSION >= 12080
    case cudaErrorContained:
    case cudaErrorTensorMemoryLeak:
#endif
    case cudaErrorContextIsDestroyed: return true;
    default: return false;
  }
}

std::string cuda_version(int number) { return fmt::format("{}.{}", number / 1000, number % 1000 / 10); }

void require_driver(cudaError_t status) {
  if (status == cudaSuccess) return;
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
    throw EngineError("No NVIDIA driver is installed.");
  if (status == cudaErrorInsufficientDriver) {
    throw EngineError(fmt::format(
        "The NVIDIA driver supports CUDA {}, and this build needs {}: update it, or build with CUDA 12.",
        cuda_version(driver), cuda_version(CUDART_VERSION)));
  }
  throw EngineError(fmt::format("CUDA offers no GPU: {}.", cudaGetErrorString(status)));
}

GpuInfo describe_gpu(int ordinal) {
  cudaDeviceProp properties{};
  int driver = 0;
  require_driver(cudaGetDeviceProperties(&properties, ordinal));
  require_driver(cudaDriverGetVersion(&driver));
  std::string release;
  std::ifstream("/sys/module/nvidia/version") >> release;
  return {.ordinal = ordinal,
          .name = properties.name,
          .compute_capability = 10 * properties.major + properties.minor,
          .memory_bytes = properties.totalGlobalMem,
          .driver = std::string(trimmed(fmt::format("{} for CUDA {}", release, cuda_version(driver)))),
          .runtime = "CUDA " + cuda_version(CUDART_VERSION),
          .driver_cuda = driver};
}

int gpu_count() {
  int count = 0;
  require_driver(cudaGetDeviceCount(&count));
  if (count == 0) require_driver(cudaErrorNoDevice);
  return count;
}

}  // namespace

std::vector<GpuInfo> list_gpus() {
  std::vector<GpuInfo> gpus(gpu_count());
  for (int ordinal = 0; ordinal < std::ssize(gpus); ++ordinal) gpus[ordinal] = describe_gpu(ordinal);
  return gpus;
}

Device::Device(int ordinal) {
  if (const int count = gpu_count(); ordinal >= count) {
    throw EngineError(
        fmt::format("There is no GPU {}: this machine has {}, numbered from 0.", ordinal, count));
  }
  info_ = describe_gpu(ordinal);
  select();
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  stream_.reset(stream);

  // Only `allocate` reaches the first function, so `this` outlives every call of it.
  const auto allocate_block = [this](std::size_t bytes) {
    void* address = nullptr;
    const cudaError_t status = cudaMalloc(&address, bytes);
    if (status == cudaErrorMemoryAllocation) throw_out_of_memory(bytes, "a buffer");
    check(status, "allocating memory");
    return address;
  };
  const auto free_block = [](void* address, std::size_t /*bytes*/) { cudaFree(address); };
  memory_ =
      std::make_shared<BlockPool>(BlockPool::Source{allocate_block, free_block}, info_.memory_bytes / 8);
}

void Device::select() const {
  if (lost_gpus.at(info_.ordinal)) {
    throw EngineError(
        fmt::format("GPU {} was lost earlier, and cannot be used until fftscope restarts.", info_.ordinal));
  }
  check(cudaSetDevice(info_.ordinal), "starting");
}

void Device::check(cudaError_t status, std::string_view doing) const {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears an error that is not sticky.
  const std::string failure = fmt::format("GPU {} ({}) failed while {}: {}.", info_.ordinal, info_.name,
                                          doing, cudaGetErrorString(status));
  if (status == cudaErrorMemoryAllocation)
    throw OutOfMemory(failure + " Another program may hold its memory.");
  if (status == cudaErrorDevicesUnavailable)
    throw EngineError(failure + " Another program has it in exclusive mode.");
  if (status == cudaErrorNoKernelImageForDevice) {
    throw EngineError(failure + " CUDA 13 cannot target GPUs before Turing: build with CUDA 12.");
  }
  if (!loses_context(status)) throw EngineError(failure);
  lost_gpus.at(info_.ordinal) = true;
  throw EngineError(failure + " It cannot be used until fftscope restarts.");
}

void Device::throw_out_of_memory(std::size_t bytes, std::string_view purpose) const {
  cudaGetLastError();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "measuring its memory");
  throw OutOfMemory(fmt::format("GPU {} ({}) is out of memory: {} needs {} ({} bytes), and {} of {} is free.",
                                info_.ordinal, info_.name, purpose, format_bytes(bytes), bytes,
                                format_bytes(free), format_bytes(total)));
}

Storage Device::allocate(std::size_t bytes) {
  select();
  return memory_->take(bytes);
}

void Device::synchronize() const { check(cudaStreamSynchronize(stream()), "computing"); }

void Device::write(std::span<const std::byte> from, std::byte* to) const {
  select();
  // Memory that is not pinned has been copied when this returns.
  check(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyHostToDevice, stream()), "uploading");
}

void Device::copy(const std::byte* from, std::byte* to, std::size_t bytes) const {
  select();
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()), "copying");
}

void Device::poison(std::byte* block, std::size_t bytes) const {
  select();
  check(cudaMemsetAsync(block, poison_byte, bytes, stream()), "filling");
}

void Device::launch(device::Kernel kernel, Precision precision, Index threads,
                    std::span<const Argument> arguments) const {
  select();
  std::array<void*, 8> addresses{};
  for (std::size_t i = 0; i < arguments.size(); ++i)
    addresses.at(i) = const_cast<std::byte*>(arguments[i].data());
  check(launch_shared(kernel, precision == Precision::f64, threads, addresses.data(), stream()), "computing");
}

}  // namespace fftscope::cuda
