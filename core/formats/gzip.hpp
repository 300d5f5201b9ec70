#pragma once

#include "core/system/output_file.hpp"

namespace fftscope {

/// Appends what the gzip file at `path` holds. Returns zlib's complaint, which is empty if all went well.
std::string unpack_gzip(const std::string& path, TemporaryFile& target);

/// Fills `file` with the parts in turn, compressed. Errors call it `name`.
void write_gzip(const OutputFile& file, const std::string& name,
                std::span<const std::span<const std::byte>> parts);

}  // namespace fftscope
