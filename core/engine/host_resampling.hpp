#pragma once

#include "core/engine/stencils.hpp"

namespace fftscope {

/// Engine::resample in host memory, for `batch` members. `Real` is float, double or long double.
template <class Real>
void resample_on_host(const std::complex<Real>* source, Index batch, const Stencils& stencils,
                      Resample direction, std::complex<Real>* target);

}  // namespace fftscope
