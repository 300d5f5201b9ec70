#pragma once

#include "core/array/array.hpp"
#include "core/array/gpu_share.hpp"

namespace fftscope {

/// The order in which a multi-GPU cuFFT plan leaves one transform, with the GPUs' memories end to end.
/// Seen as outer x split x inner, the array is cut along the middle axis into slabs.
class GpuOrder {
 public:
  /// 2-D and 3-D: one slab of the second axis for each GPU.
  static GpuOrder slabs(const Shape& sizes, int gpus);
  /// 1-D: `strings` strings, each of `factor2` substrings, as cufftXtQueryPlan reports them.
  static GpuOrder strings(Index length, Index factor2, int strings);

  /// Where the element with this natural index is stored.
  [[nodiscard]] Index stored_index(Index natural) const;
  [[nodiscard]] Index natural_index(Index stored) const;
  /// A natural-order array in this order.
  [[nodiscard]] Array shuffled(const Array& natural) const;

 private:
  GpuOrder(Index outer, Index split, Index inner, int slabs)
      : outer_(outer), split_(split), inner_(inner), slabs_(slabs) {}

  struct Slab {
    Index first;
    Index width;
  };
  [[nodiscard]] Slab slab_at(Index position) const;

  Index outer_;
  Index split_;
  Index inner_;
  int slabs_;
};

}  // namespace fftscope
