#pragma once

#include <cstring>

#include "core/engine/fftw/fftw_api.hpp"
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

/// A complex transform along one axis of a row-major array, in place and unscaled. It copies a few columns at
/// a time to where they are contiguous. FFTW's estimated plans work on the strided data, which is several
/// times slower once that outgrows the cache. Only references use it: the transforms under test are FFTW's
/// own.
template <class Real>
void transform_columns(std::complex<Real>* values, const Shape& shape, int axis, int sign) {
  using Api = Fftw<Real>;
  using Value = std::complex<Real>;
  const Index length = shape[axis];
  const Index columns = strides_of(shape)[axis];
  if (length == 1) return;
  // A block and its transform stay in a second-level cache of 1 or 2 MiB, up to lengths of about 8000.
  const Index width = std::min<Index>(columns, 8);
  const Index blocks_across = (columns + width - 1) / width;
  // A pitch that is a power of two would put all of a row into one set of the cache.
  const Index pitch = (length + 7) / 8 * 8 + 4;
  const auto new_buffer = [&] { return allocate_host(width * pitch * sizeof(Value)); };
  const auto pairs = [](const Storage& buffer) {
    return reinterpret_cast<typename Api::Pair*>(buffer.get());
  };

  const fftw_iodim64 along{length, 1, 1};
  const fftw_iodim64 batch{width, pitch, pitch};
  require_fftw_memory<Real>({length});
  auto lock = lock_fftw_planner<Real>(1);
  const auto made =
      Api::plan_c2c(1, &along, 1, &batch, pairs(new_buffer()), pairs(new_buffer()), sign, FFTW_ESTIMATE);
  lock.unlock();
  const auto plan = owned_fftw_plan<Real>(made);

  const Index blocks = element_count(shape) / (length * columns) * blocks_across;
  parallel_for(blocks, std::max<Index>(1, 8 * default_grain / (width * length)), [&](Index begin, Index end) {
    const Storage gathered = new_buffer();
    const Storage transformed = new_buffer();
    auto* in = reinterpret_cast<Value*>(gathered.get());
    const auto* out = reinterpret_cast<const Value*>(transformed.get());
    for (Index block = begin; block < end; ++block) {
      // The last block may be narrower, and its spare columns are zero.
      const Index first = block % blocks_across * width;
      const Index count = std::min(width, columns - first);
      Value* corner = values + block / blocks_across * length * columns + first;
      std::fill(in + count * pitch, in + width * pitch, Value());
      // GCC copies a std::complex part by part, and these bytes at once.
      for_each_in_columns(corner, length, columns, count, pitch, [in](const Value& value, Index place) {
        std::memcpy(in + place, &value, sizeof value);
      });
      Api::execute_c2c(plan.get(), pairs(gathered), pairs(transformed));
      for_each_in_columns(corner, length, columns, count, pitch, [out](Value& value, Index place) {
        std::memcpy(&value, out + place, sizeof value);
      });
    }
  });
}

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
    transform_columns(spectrum, shape, axis, is_forward ? FFTW_FORWARD : FFTW_BACKWARD);
  if (ends_real) transform_rows();
}

}  // namespace fftscope
