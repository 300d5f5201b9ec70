#pragma once

#include <span>

#include "core/record/protocol.hpp"

/// The way from the user's program to fftscope-cli.
namespace fftscope::record {

/// Null unless fftscope-cli started this program, and is still there.
Board* board();

/// Sends on this thread's own socket. Once that fails, nothing more is recorded, and the program goes on
/// alone.
void send_bytes(std::span<const std::byte> bytes);

}  // namespace fftscope::record
