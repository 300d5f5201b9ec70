#pragma once

#include <cstring>

#include "core/engine/fftw/fftw_api.hpp"
#include "core/engine/host_buffer.hpp"
#include "core/engine/plan.hpp"

namespace fftscope {

/// Calls `move(element of the array, its place in the buffer)` for the first `count` columns from `corner`
/// on. It takes a few rows at a time, so that each line of the buffer's cache is used whole, and asks for
/// later rows in advance, since the processor does not foresee strides of many pages.
template <class Value, class Move>
void for_each_in_columns(Value* corner, Index rows, Index row_length, Index count, Index pitch,
                         const Move& move) {
  constexpr Index tile = 4;
  constexpr Index lead = 16;
  constexpr Index values_in_line = 64 / sizeof(Value);
  Index row = 0;
  for (; row + tile + lead <= rows; row += tile) {
    for (Index ahead = row + lead; ahead < row + lead + tile; ++ahead) {
      for (Index column = 0; column < count; column += values_in_line)
        __builtin_prefetch(corner + ahead * row_length + column);
      __builtin_prefetch(corner + ahead * row_length + count - 1);
    }
    for (Index column = 0; column < count; ++column) {
#pragma GCC unroll 4
      for (Index i = 0; i < tile; ++i)
        move(corner[(row + i) * row_length + column], column * pitch + row + i);
    }
  }
  for (; row < rows; ++row) {
    for (Index column = 0; column < count; ++column)
      move(corner[row * row_length + column], column * pitch + row);
  }
}

/// Transforms along one axis of a row-major complex array, in place and unscaled. It copies a few columns at
/// a time to where they are contiguous. FFTW's estimated plans work on the strided data, which is several
/// times slower once that outgrows the cache. Transforms under test never come here: they use FFTW's own
/// plans.
template <class Real>
class ColumnTransforms {
 public:
  using Value = std::complex<Real>;

  ColumnTransforms(Value* values, const Shape& shape, int axis)
      : values_(values),
        size_(element_count(shape)),
        length_(shape[axis]),
        columns_(strides_of(shape)[axis]) {}

  void transform(int sign) const {
    if (length_ == 1) return;
    const auto plan = planned(sign);
    for_each_block([&](const Block& block) {
      Api::execute_c2c(plan.get(), pairs(block.gathered), pairs(block.transformed));
      return block.transformed;
    });
  }

  /// Forward, times `factor` and `scale`, and back, while each block is in the cache. The factor is stored
  /// like the array, and starts again after `period`.
  void filter(const Value* factor, Index period, Real scale) const {
    const auto forward = planned(FFTW_FORWARD);
    const auto backward = planned(FFTW_BACKWARD);
    for_each_block([&](const Block& block) {
      Api::execute_c2c(forward.get(), pairs(block.gathered), pairs(block.transformed));
      gather(factor + block.corner % period, block.count, block.gathered);
      multiply_run(reinterpret_cast<Real*>(block.transformed), reinterpret_cast<Real*>(block.gathered), scale,
                   block.count * pitch_, reinterpret_cast<Real*>(block.transformed));
      Api::execute_c2c(backward.get(), pairs(block.transformed), pairs(block.gathered));
      return block.gathered;
    });
  }

 private:
  using Api = Fftw<Real>;

  struct Block {
    /// The place in the array of its first element.
    Index corner;
    /// How many columns it has. The last block may have fewer than the others.
    Index count;
    Value* gathered;
    Value* transformed;
  };

  static auto* pairs(void* values) { return static_cast<typename Api::Pair*>(values); }

  /// Arithmetic also runs over the gaps between columns and the spare columns of a narrow block, so those
  /// must hold numbers.
  [[nodiscard]] Storage zeroed_buffer() const {
    Storage buffer = allocate_host(width_ * pitch_ * sizeof(Value));
    std::memset(buffer.get(), 0, width_ * pitch_ * sizeof(Value));
    return buffer;
  }

  [[nodiscard]] auto planned(int sign) const {
    const fftw_iodim64 along{length_, 1, 1};
    const fftw_iodim64 batch{width_, pitch_, pitch_};
    require_fftw_memory<Real>({length_});
    const std::array buffers{zeroed_buffer(), zeroed_buffer()};
    auto lock = lock_fftw_planner<Real>(1);
    const auto made = Api::plan_c2c(1, &along, 1, &batch, pairs(buffers[0].get()), pairs(buffers[1].get()),
                                    sign, FFTW_ESTIMATE);
    lock.unlock();
    return owned_fftw_plan<Real>(made);
  }

  // GCC would assign a std::complex part by part, whereas memcpy becomes one move.
  void gather(const Value* corner, Index count, Value* buffer) const {
    for_each_in_columns(corner, length_, columns_, count, pitch_, [buffer](const Value& value, Index place) {
      std::memcpy(buffer + place, &value, sizeof value);
    });
  }
  void scatter(const Value* buffer, Index count, Value* corner) const {
    for_each_in_columns(corner, length_, columns_, count, pitch_, [buffer](Value& value, Index place) {
      std::memcpy(&value, buffer + place, sizeof value);
    });
  }

  /// `work` returns whichever of the block's two buffers holds its result.
  template <class Work>
  void for_each_block(const Work& work) const {
    const Index across = divide_up(columns_, width_);
    const Index blocks = size_ / (length_ * columns_) * across;
    const Index grain =
        std::max(8 * default_grain / (width_ * length_), divide_up(blocks, 16 * Index{thread_count()}));
    parallel_for(blocks, grain, [&](Index begin, Index end) {
      const std::array buffers{zeroed_buffer(), zeroed_buffer()};
      for (Index number = begin; number < end; ++number) {
        const Index first = number % across * width_;
        const Block block{number / across * length_ * columns_ + first, std::min(width_, columns_ - first),
                          reinterpret_cast<Value*>(buffers[0].get()),
                          reinterpret_cast<Value*>(buffers[1].get())};
        gather(values_ + block.corner, block.count, block.gathered);
        std::fill(block.gathered + block.count * pitch_, block.gathered + width_ * pitch_, Value());
        scatter(work(block), block.count, values_ + block.corner);
      }
    });
  }

  Value* values_;
  Index size_;
  Index length_;
  Index columns_;
  /// A block and its transform stay in a second-level cache of 1 or 2 MiB, up to lengths of about 8000.
  Index width_ = std::min<Index>(columns_, 8);
  /// A pitch that is a power of two would put all of a row into one set of the cache.
  Index pitch_ = (length_ + 7) / 8 * 8 + 4;
};

/// A transform over several axes, one axis at a time. `transform_rows` does the last axis, which is the
/// halved one of a real transform, and so comes last if the result is real. `spectrum` is the complex side of
/// that step.
template <class Real>
void transform_axis_by_axis(const std::function<void()>& transform_rows, std::complex<Real>* spectrum,
                            const Shape& shape, std::span<const int> other_axes, Transform transform,
                            Direction direction) {
  const bool ends_real = transform == Transform::c2r;
  const bool is_forward = transform == Transform::c2c ? direction == Direction::forward : !ends_real;
  if (!ends_real) transform_rows();
  for (const int axis : other_axes)
    ColumnTransforms<Real>(spectrum, shape, axis).transform(is_forward ? FFTW_FORWARD : FFTW_BACKWARD);
  if (ends_real) transform_rows();
}

}  // namespace fftscope
