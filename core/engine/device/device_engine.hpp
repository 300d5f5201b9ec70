#pragma once

#include "core/engine/device/compute_device.hpp"

namespace fftscope {

/// Every primitive but the transform, on one device.
class DeviceEngine : public Engine {
 public:
  BufferPtr upload(const Array& array) final;
  Array download(const Buffer& buffer) final;
  BufferPtr allocate(const Layout& layout) final;
  BufferPtr clone(const Buffer& buffer) final;
  void poison(Buffer& buffer) final;
  void multiply(Buffer& data, const Buffer& factor, Scale scale) final;
  void add(Buffer& data, const Buffer& term) final;
  void combine(Buffer& data, const Buffer& operand, Combination how) final;
  BufferPtr resample(const Buffer& source, const Stencils& stencils, Resample direction) final;
  void synchronize() final { device().synchronize(); }

 protected:
  BufferPtr gather(const Buffer& source, const Layout& target, const Gather& gather) final;
  static std::byte* block_of(const Buffer& buffer);

  virtual ComputeDevice& device() = 0;
  /// Each library has its own fastest way to move a whole array.
  virtual void write_array(const Array& array, std::byte* to) = 0;
  virtual Array read_array(const std::byte* from, const Shape& shape, ElementType type) = 0;
};

}  // namespace fftscope
