#pragma once

#include "core/engine/fftw_api.hpp"

namespace fftscope {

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
  // Rows that lie whole pages apart share a few sets of the cache, so then a narrow block is faster.
  const Index width = std::min<Index>(columns, columns * sizeof(Value) % 4096 == 0 ? 4 : 16);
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
      for (Index row = 0; row < length; ++row) {
        for (Index column = 0; column < count; ++column)
          in[column * pitch + row] = corner[row * columns + column];
      }
      Api::execute_c2c(plan.get(), pairs(gathered), pairs(transformed));
      for (Index row = 0; row < length; ++row) {
        for (Index column = 0; column < count; ++column)
          corner[row * columns + column] = out[column * pitch + row];
      }
    }
  });
}

}  // namespace fftscope
