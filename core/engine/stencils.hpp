#pragma once

#include "core/array/array.hpp"
#include "core/engine/plan.hpp"
#include "core/engine/stencil_view.hpp"

namespace fftscope {

/// The tables that a StencilView reads.
struct Stencils {
  template <class Weight>
  [[nodiscard]] StencilView<Weight> view() const {
    return {axes[0],
            axes[1],
            axes[2],
            frames,
            element_count(sample_sizes),
            corners.data(),
            weights.values<Weight>().data(),
            starts.data()};
  }

  /// Of what `source` is resampled to.
  [[nodiscard]] Layout target_of(const Layout& source, Resample direction) const {
    return Layout::dense(source.batch, direction == Resample::to_grid ? grid_sizes : sample_sizes,
                         source.type);
  }

  Shape grid_sizes;
  Shape sample_sizes;
  /// Each frame serves an equal run of a batch's members.
  Index frames = 1;
  std::array<StencilAxis, 3> axes;
  std::vector<StencilCorner> corners;
  /// In the precision of the data.
  Array weights;
  std::vector<std::int32_t> starts;
};

}  // namespace fftscope
