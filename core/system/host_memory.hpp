#pragma once

#include <string_view>

#include "core/array/block_pool.hpp"

namespace fftscope {

inline constexpr std::size_t storage_alignment = 64;

/// Uninitialised, aligned host memory. Throws OutOfMemory before the kernel would kill the process.
Storage allocate_host(std::size_t bytes);

/// The size of the large blocks that are in use. They are mapped, so malloc's statistics leave them out.
std::size_t mapped_bytes_in_use();

/// Throws OutOfMemory, naming `purpose`, unless that many more bytes fit in the machine's free memory,
/// the process's control group and its address-space limit.
void require_memory(double bytes, std::string_view purpose);

void parallel_copy(const std::byte* from, std::byte* to, std::size_t bytes);

}  // namespace fftscope
