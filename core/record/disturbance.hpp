#pragma once

#include <span>

#include "core/record/protocol.hpp"

namespace fftscope::record {

/// Changes a transform's dense output by as much as another correct library would. False for half precision,
/// which it leaves alone.
bool disturb(std::span<std::byte> output, const Signature& signature, std::uint64_t seed, std::int64_t call);

}  // namespace fftscope::record
