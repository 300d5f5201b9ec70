#pragma once

#include "core/engine/device/device_kernel.hpp"
#include "core/engine/engine.hpp"

namespace fftscope {

/// A GPU's memory and its queue of work, whether CUDA or OpenCL reaches it. Work is done in the order of the
/// calls, which may return before it is. A block of memory is known by a handle that only that device can
/// follow.
class ComputeDevice {
 public:
  /// The bytes of one argument of a kernel.
  using Argument = std::span<const std::byte>;

  ComputeDevice() = default;
  ComputeDevice(const ComputeDevice&) = delete;
  ComputeDevice& operator=(const ComputeDevice&) = delete;
  virtual ~ComputeDevice() = default;

  /// A block may be released while work on it is queued.
  virtual Storage allocate(std::size_t bytes) = 0;
  /// Returns when `from` is no longer needed.
  virtual void write(std::span<const std::byte> from, std::byte* to) const = 0;
  virtual void copy(const std::byte* from, std::byte* to, std::size_t bytes) const = 0;
  virtual void poison(std::byte* block, std::size_t bytes) const = 0;
  virtual void synchronize() const = 0;

  /// Launches a kernel with about `threads` threads. The arguments must have the very types that the kernel
  /// takes.
  template <class... Arguments>
  void run(device::Kernel kernel, Precision precision, Index threads, const Arguments&... arguments) const {
    launch(kernel, precision, threads,
           std::array<Argument, sizeof...(arguments)>{std::as_bytes(std::span(&arguments, 1))...});
  }
  /// The same for a kernel whose last argument is a scale.
  template <class... Arguments>
  void run_scaled(Scale scale, device::Kernel kernel, Precision precision, Index threads,
                  const Arguments&... arguments) const {
    const double ratio = scale.multiplier / scale.divisor;
    precision == Precision::f32 ? run(kernel, precision, threads, arguments..., static_cast<float>(ratio))
                                : run(kernel, precision, threads, arguments..., ratio);
  }

  /// These two are Engine::multiply and Engine::add on `count` complex elements. The operand starts again
  /// after `period`.
  void multiply(Precision precision, void* data, const void* factor, Index count, Index period,
                Scale scale) const {
    run_scaled(scale, device::Kernel::multiply, precision, count / 2, data, factor, count, period);
  }
  void add(Precision precision, void* data, const void* term, Index count, Index period) const {
    combine(precision, data, term, 2 * count, 2 * period, Combination::sum);
  }
  /// Engine::combine on `count` real elements.
  void combine(Precision precision, void* data, const void* operand, Index count, Index period,
               Combination how) const {
    static_assert(static_cast<int>(Combination::product) == device::combine_by_product &&
                  static_cast<int>(Combination::quotient) == device::combine_by_quotient &&
                  static_cast<int>(Combination::maximum) == device::combine_by_maximum);
    run(device::Kernel::combine, precision, count / 4, data, operand, count, period, static_cast<Index>(how));
  }

 protected:
  virtual void launch(device::Kernel kernel, Precision precision, Index threads,
                      std::span<const Argument> arguments) const = 0;
};

}  // namespace fftscope
