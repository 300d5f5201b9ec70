#pragma once

#include <vector>

#include "core/record/preload/stand_in.hpp"
#include "core/record/signature.hpp"

/// What the arguments of cuFFT's planners ask for. Its enums are all int here, with the values of its
/// headers.
namespace fftscope::record::cufft {

struct Geometry {
  /// One side of cuFFT's advanced layout, in elements. It has no lengths in the basic layout.
  struct Embedding {
    std::vector<std::int64_t> lengths;
    std::int64_t stride = 1;
    std::int64_t distance = 0;
  };

  /// From the arguments that follow a planner's handle. Nothing for types or layouts that are unknown here.
  static std::optional<Geometry> from(InterceptedCall& call);

  [[nodiscard]] std::array<Strided, 2> layouts(bool is_in_place) const;

  Signature signature;
  std::array<Embedding, 2> sides;
};

}  // namespace fftscope::record::cufft
