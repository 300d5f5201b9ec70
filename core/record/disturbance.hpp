#pragma once

#include "core/array/array.hpp"
#include "core/record/signature.hpp"

namespace fftscope {

/// A transform's output, changed by as much as another correct library would in the precision of `signature`.
Array disturbed(const Array& output, const record::Signature& signature, std::uint64_t seed, Index call);

}  // namespace fftscope
