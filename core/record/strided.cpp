#include "core/record/strided.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace fftscope::record {

std::uint64_t hash_of(const Buffer& buffer) {
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  buffer.for_each_run(
      [&](std::span<const std::byte> run) { XXH3_64bits_update(&state, run.data(), run.size()); });
  return XXH3_64bits_digest(&state);
}

std::uint64_t hash_of(std::span<const std::byte> dense) { return XXH3_64bits(dense.data(), dense.size()); }

}  // namespace fftscope::record
