#include "core/array/memory_layout.hpp"

namespace fftscope {

MemoryLayout MemoryLayout::dense(const Shape& lengths, const Axes& order) {
  MemoryLayout layout{lengths, Shape(lengths.size())};
  const Shape strides = strides_of(lengths_along(lengths, order));
  for (std::size_t i = 0; i < order.size(); ++i) layout.strides[order[i]] = strides[i];
  return layout;
}

MemoryLayout MemoryLayout::interleaved() const { return split(1); }

MemoryLayout MemoryLayout::split(Index block) const {
  MemoryLayout parts = *this;
  for (Index& stride : parts.strides) stride *= stride >= block ? 2 : 1;
  parts.lengths.push_back(2);
  parts.strides.push_back(block);
  return parts;
}

}  // namespace fftscope
