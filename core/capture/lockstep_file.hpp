#pragma once

#include "core/record/lockstep/lockstep.hpp"

/// What a lockstep found, as a capture. docs/capture-format.md describes the file.
namespace fftscope {

bool is_lockstep_capture(const std::string& source);
/// Throws InputError.
Lockstep read_lockstep(const std::string& path);
void write_lockstep(const std::string& path, const Lockstep& lockstep);

}  // namespace fftscope
