#pragma once

#include "core/formats/input_file.hpp"

namespace fftscope {

/// Unpacks one RLE frame of `file` into little-endian samples, with those of each pixel together. GDCM
/// garbles colour of more than 8 bits, and trusts the frame's header. Throws InputError.
void unpack_rle(const InputFile& file, std::string_view packed, Index samples_per_pixel, Index sample_bytes,
                std::span<std::byte> frame);

}  // namespace fftscope
