#pragma once

#include "core/system/process.hpp"

namespace fftscope {

/// Runs this machine's engines for the fftscope at the other end of two streams, until either is closed. It
/// opens no file that a message names, but for a cuFFT library. Throws Error if the stream is garbled, or
/// silent for five minutes.
void serve_engines(const Descriptor& input, Descriptor output);
/// The same over standard input and output. Whatever a library prints then goes to standard error.
void serve_engines_on_standard_streams();

}  // namespace fftscope
