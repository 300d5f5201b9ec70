#pragma once

#include "core/record/preload/buffer.hpp"

namespace fftscope::record {

/// Changes a transform's dense output by as much as another correct library would. False for half precision,
/// which it leaves alone.
bool disturb(Bytes& output, const Signature& signature, std::uint64_t seed, std::int64_t call);

}  // namespace fftscope::record
