#pragma once

#include <libelf.h>

#include <cstdint>
#include <string>

namespace fftscope {

/// The base name of the source file that the function at `address` names most often; empty if it names none.
/// A program without symbols still has the messages of its assertions and of Fortran's runtime. Only x86-64
/// code is searched.
std::string source_named_at(Elf* program, std::uint64_t address);

}  // namespace fftscope
