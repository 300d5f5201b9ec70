#pragma once

#include "core/engine/engine.hpp"

namespace fftscope {

/// The real type that a host buffer really holds.
enum class Width { f32, f64, long_double };

/// The next wider type, in which a reference is computed.
constexpr Width wider_than(Precision precision) {
  return precision == Precision::f32 ? Width::f64 : Width::long_double;
}

template <class Function>
decltype(auto) with_real_type(Width width, Function&& function) {
  if (width == Width::f32) return function(float{});
  if (width == Width::f64) return function(double{});
  return function(static_cast<long double>(0));
}

/// The size of a host buffer that holds `layout` in numbers of type `Real`.
template <class Real>
std::size_t bytes_as(const Layout& layout) {
  return layout.stored_elements() * layout.type.components() * sizeof(Real);
}

/// Every primitive but the transform, in host memory. Buffers share their storage with arrays and with
/// each other until one is written, so uploads, downloads and clones cost nothing.
class HostEngine : public Engine {
 public:
  enum class Arithmetic {
    as_asked,
    /// float64 for float32, long double for float64. Downloads are float64.
    wider
  };

  explicit HostEngine(Arithmetic arithmetic) : arithmetic_(arithmetic) {}

  /// Wider arithmetic serves as the reference for any format.
  [[nodiscard]] bool offers(const NumberFormat& format) const override {
    return arithmetic_ == Arithmetic::wider || Engine::offers(format);
  }
  [[nodiscard]] bool is_reference() const override { return arithmetic_ == Arithmetic::wider; }
  BufferPtr upload(const Array& array) override;
  Array download(const Buffer& buffer) override;
  BufferPtr allocate(const Layout& layout) override;
  BufferPtr clone(const Buffer& buffer) override;
  void poison(Buffer& buffer) override;
  void multiply(Buffer& data, const Buffer& factor, Scale scale) override;
  void add(Buffer& data, const Buffer& term) override;
  void combine(Buffer& data, const Buffer& operand, Combination how) override;
  BufferPtr resample(const Buffer& source, const Stencils& stencils, Resample direction) override;

 protected:
  BufferPtr gather(const Buffer& source, const Layout& target, const Gather& gather) override;
  void transform(const PlanKey& key, Buffer& input, Buffer& output) override;
  /// `input` may be written only if the plan destroys it.
  virtual void transform_memory(const PlanKey& key, std::byte* input, std::byte* output) = 0;

  [[nodiscard]] Width width_for(Precision precision) const;
  [[nodiscard]] Arithmetic arithmetic() const { return arithmetic_; }
  /// The buffer's bytes, first copied if anything else shares them.
  std::byte* writable(Buffer& buffer) const;

 private:
  [[nodiscard]] std::size_t bytes_for(const Layout& layout) const;
  /// The buffer's own storage, or fresh storage if anything shares that, which saves a copy before it is
  /// overwritten.
  [[nodiscard]] Storage storage_for_result(const Buffer& data) const;

  Arithmetic arithmetic_;
};

/// The processor's name.
std::string cpu_name();

}  // namespace fftscope
