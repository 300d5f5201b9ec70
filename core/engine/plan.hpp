#pragma once

#include "core/api/enums.hpp"
#include "core/array/number_format.hpp"
#include "core/array/spectrum.hpp"

namespace fftscope {

enum class Direction { forward, inverse };
enum class Placement { out_of_place, in_place };
/// Whether an engine with several devices uses all of them for a plan.
enum class DeviceUse { all_devices, one_device };

template <>
struct Names<Transform> {
  static constexpr std::string_view noun = "transform";
  static constexpr auto values = name_list("r2c", "c2r", "c2c");
};

/// A batch of arrays of rank 1 to 3, one after another in an engine's memory.
struct Layout {
  Index batch = 1;
  Shape sizes;
  /// Elements from the start of one row to the next.
  Index pitch = 0;
  ElementType type;

  static Layout dense(Index batch, const Shape& sizes, ElementType type) {
    return {batch, sizes, sizes.back(), type};
  }
  /// Of an array whose first axis is the batch.
  static Layout of(const Array& array) {
    return dense(array.shape().front(), Shape(array.shape().begin() + 1, array.shape().end()), array.type());
  }

  [[nodiscard]] Shape shape() const {
    Shape result = sizes;
    result.insert(result.begin(), batch);
    return result;
  }
  [[nodiscard]] Index rows() const { return batch * element_count(sizes) / sizes.back(); }
  /// Row padding included.
  [[nodiscard]] Index stored_elements() const { return rows() * pitch; }
  [[nodiscard]] std::size_t bytes() const { return stored_elements() * type.bytes(); }
  bool operator==(const Layout&) const = default;
};

/// Everything that tells one plan from another. No transform scales its result.
struct PlanKey {
  /// The logical lengths, which for a real transform are those of the real side.
  Shape sizes;
  Index batch = 1;
  Transform transform = Transform::c2c;
  Direction direction = Direction::forward;
  Precision precision = Precision::f32;
  Placement placement = Placement::out_of_place;
  DeviceUse device_use = DeviceUse::all_devices;
  /// Set if the transform itself works in float16 or bfloat16. Its buffers still hold `precision`.
  std::optional<NumberFormat> narrow_format;

  [[nodiscard]] bool in_place() const { return placement == Placement::in_place; }
  /// FFTW and cuFFT both use the input of a C2R transform as scratch space.
  [[nodiscard]] bool destroys_input() const { return in_place() || transform == Transform::c2r; }
  [[nodiscard]] Layout input() const { return transform == Transform::r2c ? real_side() : complex_side(); }
  [[nodiscard]] Layout output() const { return transform == Transform::c2r ? real_side() : complex_side(); }

  bool operator==(const PlanKey&) const = default;

 private:
  [[nodiscard]] Layout real_side() const {
    return {
        batch, sizes, in_place() ? 2 * half_length(sizes.back()) : sizes.back(), {precision, Field::real}};
  }
  [[nodiscard]] Layout complex_side() const {
    return Layout::dense(batch, transform == Transform::c2c ? sizes : half_sizes(sizes),
                         {precision, Field::complex});
  }
};

}  // namespace fftscope
