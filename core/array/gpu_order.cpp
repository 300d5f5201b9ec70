#include "core/array/gpu_order.hpp"

namespace fftscope {

GpuOrder GpuOrder::slabs(const Shape& sizes, int gpus) {
  return {sizes[0], sizes[1], sizes.size() > 2 ? sizes[2] : 1, gpus};
}

GpuOrder GpuOrder::strings(Index length, Index factor2, int strings) {
  return {factor2, length / factor2, 1, strings};
}

GpuOrder::Slab GpuOrder::slab_at(Index position) const {
  const Index narrow = split_ / slabs_;
  const Index in_wide_slabs = split_ % slabs_ * (narrow + 1);
  if (position < in_wide_slabs) return {position - position % (narrow + 1), narrow + 1};
  return {position - (position - in_wide_slabs) % narrow, narrow};
}

Index GpuOrder::stored_index(Index natural) const {
  const Index row = natural / inner_ / split_;
  const Index position = natural / inner_ % split_;
  const Slab slab = slab_at(position);
  return (slab.first * outer_ + row * slab.width + position - slab.first) * inner_ + natural % inner_;
}

Index GpuOrder::natural_index(Index stored) const {
  const Slab slab = slab_at(stored / inner_ / outer_);
  const Index offset = stored / inner_ - slab.first * outer_;
  return (offset / slab.width * split_ + slab.first + offset % slab.width) * inner_ + stored % inner_;
}

Array GpuOrder::shuffled(const Array& natural) const {
  return Array::generate(natural.shape(), natural.type(), [&](Index i) { return natural[natural_index(i)]; });
}

}  // namespace fftscope
