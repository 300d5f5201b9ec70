#pragma once

#include "core/array/array.hpp"
#include "core/record/signature.hpp"

namespace fftscope {

/// A transform's output, changed by as much as another correct library would in the precision of `signature`.
Array disturbed(const Array& output, const record::Signature& signature, std::uint64_t seed, Index call);

/// The same output as another format would round it: each bin is off by a gain of a few roundoffs, which is
/// the same in every call.
Array rounded_otherwise(const Array& output, const record::Signature& signature);

}  // namespace fftscope
