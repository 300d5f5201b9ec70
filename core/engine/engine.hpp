#pragma once

#include <map>
#include <memory>
#include <string>
#include "core/engine/combination.hpp"
#include "core/engine/gather.hpp"
#include "core/engine/stencils.hpp"

namespace fftscope {

/// Where a result came from: device, driver, library versions, host, date.
using Provenance = std::map<std::string, std::string>;

/// Values that stay where one engine computes. Only that engine may be given them.
class Buffer {
 public:
  explicit Buffer(Layout initial) : layout(std::move(initial)) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  virtual ~Buffer() = default;

  Layout layout;
};
using BufferPtr = std::unique_ptr<Buffer>;

/// A factor kept as a fraction, so that 1/N is as exact as the engine's own arithmetic.
struct Scale {
  double multiplier = 1;
  double divisor = 1;
  [[nodiscard]] bool is_one() const { return multiplier == divisor; }
  template <class Real>
  [[nodiscard]] Real as() const {
    return static_cast<Real>(static_cast<long double>(multiplier) / divisor);
  }
};

/// Every byte of a poisoned buffer. As a float or a double it is a NaN that no arithmetic creates.
inline constexpr unsigned char poison_byte = 0xFF;

/// The copies that Engine::pad and Engine::crop make.
Gather padding_between(const Layout& source, const Layout& target, const Shape& origin);
Gather cropping_between(const Layout& source, const Layout& target, const Shape& origin, Scale scale);

class Shortcuts;

/// FFT primitives on one device or library. Not thread-safe: an EngineWorker gives each its thread.
/// Calls may return before their work is done; `download` and `synchronize` wait.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// For people: "cuFFT 12.0 · H100".
  [[nodiscard]] virtual std::string label() const = 0;
  [[nodiscard]] virtual Provenance provenance() const = 0;
  /// Whether it can transform in this format.
  [[nodiscard]] virtual bool offers(const NumberFormat& format) const {
    return format == float32_format || format == float64_format;
  }

  /// The first axis of `array` is the batch.
  virtual BufferPtr upload(const Array& array) = 0;
  /// In natural order and without row padding, with the batch as first axis.
  virtual Array download(const Buffer& buffer) = 0;
  /// The values in the order they are stored, if that is not the natural one.
  virtual std::optional<Array> download_permuted(const Buffer& /*buffer*/) { return std::nullopt; }
  /// A copy of `array` in the host memory that this engine transfers fastest.
  virtual Array staged(const Array& array) { return array; }

  virtual BufferPtr allocate(const Layout& layout) = 0;
  virtual BufferPtr clone(const Buffer& buffer) = 0;
  virtual void poison(Buffer& buffer) = 0;

  /// Puts element i at (i + origin) modulo the larger of the two sizes, and zeros elsewhere. A real target
  /// takes the real parts of a complex source.
  BufferPtr pad(BufferPtr source, const Layout& target, const Shape& origin);
  /// Takes element i from (i + origin) modulo the source's sizes, times `scale`.
  BufferPtr crop(const Buffer& source, const Shape& sizes, const Shape& origin, Scale scale);

  /// Makes the plan unless it is cached. Throws Unsupported for sizes that this engine refuses.
  virtual void plan(const PlanKey& key) = 0;
  /// Whether making the plan would compile kernels, which can take seconds.
  [[nodiscard]] virtual bool must_compile(const PlanKey& /*key*/) const { return false; }
  virtual void forget_plans() = 0;
  /// Poisons the scratch memory of the plan's next execution, if the engine is the one that provides it.
  virtual void poison_work_area(const PlanKey& /*key*/) {}
  /// For an in-place plan, `input` and `output` are one buffer, which takes the output's layout.
  void execute(const PlanKey& key, Buffer& input, Buffer& output);

  /// Both take complex buffers. The second has one member, or as many as the first.
  virtual void multiply(Buffer& data, const Buffer& factor, Scale scale) = 0;
  virtual void add(Buffer& data, const Buffer& term) = 0;
  /// The same for real buffers without row padding.
  virtual void combine(Buffer& data, const Buffer& operand, Combination how) = 0;
  /// Interpolates a complex grid at samples, or does the adjoint of that.
  virtual BufferPtr resample(const Buffer& source, const Stencils& stencils, Resample direction) = 0;
  /// A transform's result without row padding and in natural order, so that anything can be done with it
  /// next.
  virtual BufferPtr compacted(BufferPtr result);

  virtual void synchronize() {}

  /// Null if the engine has only the primitives above.
  virtual Shortcuts* shortcuts() { return nullptr; }
  /// Whether it computes what the others are judged by, and so is never under test itself.
  [[nodiscard]] virtual bool is_reference() const { return false; }

 protected:
  virtual BufferPtr gather(const Buffer& source, const Layout& target, const Gather& gather) = 0;
  virtual void transform(const PlanKey& key, Buffer& input, Buffer& output) = 0;
};

}  // namespace fftscope
