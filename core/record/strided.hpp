#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

/// How the arrays of a call lie in the program's memory.
namespace fftscope::record {

enum class Number : std::uint8_t { f32, f64, f16, bf16, long_double };

constexpr std::int64_t bytes_of(Number number) {
  return std::array<std::int64_t, 5>{4, 8, 2, 2, sizeof(long double)}.at(static_cast<int>(number));
}

/// Of a transform, and again of its batch.
inline constexpr int most_axes = 12;

/// The batch's axes come first, and strides are in bytes.
struct Strided {
  struct Axis {
    std::int64_t length = 1;
    std::int64_t stride = 0;
  };

  [[nodiscard]] std::span<const Axis> axes() const { return std::span(room).first(rank); }
  void add(Axis axis) { room.at(rank++) = axis; }

  [[nodiscard]] std::int64_t element_bytes() const { return (is_complex ? 2 : 1) * bytes_of(number); }
  /// Without gaps.
  [[nodiscard]] std::int64_t dense_bytes() const {
    std::int64_t bytes = element_bytes();
    for (const Axis& axis : axes()) bytes *= axis.length;
    return bytes;
  }
  /// From the first element to the end of the last, for interleaved values.
  [[nodiscard]] std::int64_t span() const {
    std::int64_t bytes = element_bytes();
    for (const Axis& axis : axes()) bytes += (axis.length - 1) * axis.stride;
    return bytes;
  }
  [[nodiscard]] bool runs_backwards() const {
    return std::ranges::any_of(axes(), [](const Axis& axis) { return axis.stride < 0; });
  }

  Number number = Number::f32;
  bool is_complex = false;
  std::int32_t rank = 0;
  std::array<Axis, std::size_t{2} * most_axes> room{};
};

/// Such values in the host's memory.
struct Buffer {
  /// Calls `use` with each span of bytes that lie together, in row-major order with the parts interleaved.
  template <class Use>
  void for_each_run(const Use& use) const {
    std::span<const Strided::Axis> outer = layout->axes();
    std::int64_t run = layout->element_bytes();
    while (imaginary == nullptr && !outer.empty() &&
           (outer.back().stride == run || outer.back().length == 1)) {
      run *= outer.back().length;
      outer = outer.first(outer.size() - 1);
    }
    if (layout->dense_bytes() > 0) visit(outer, 0, imaginary != nullptr ? run / 2 : run, use);
  }

  const Strided* layout = nullptr;
  std::byte* start = nullptr;
  /// Where the imaginary parts start, if they are kept apart.
  std::byte* imaginary = nullptr;

 private:
  template <class Use>
  void visit(std::span<const Strided::Axis> axes, std::int64_t offset, std::size_t run,
             const Use& use) const {
    const Strided::Axis axis = axes.empty() ? Strided::Axis() : axes.front();
    for (std::int64_t i = 0; i < axis.length; ++i, offset += axis.stride) {
      if (axes.size() > 1) {
        visit(axes.subspan(1), offset, run, use);
        continue;
      }
      use(std::span(start + offset, run));
      if (imaginary != nullptr) use(std::span(imaginary + offset, run));
    }
  }
};

/// The XXH3 of the values as they would lie without gaps.
std::uint64_t hash_of(const Buffer& buffer);
std::uint64_t hash_of(std::span<const std::byte> dense);

}  // namespace fftscope::record
