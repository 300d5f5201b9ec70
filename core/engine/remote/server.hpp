#pragma once

#include "core/system/process.hpp"

namespace fftscope {

/// Runs this machine's engines for the fftscope at the other end of standard input and output, until either
/// is closed. Whatever a library prints goes to standard error. It opens no file that a message names, but
/// for a cuFFT library. Throws Error if the stream is garbled, or silent for five minutes.
void serve_engines_on_standard_streams();

}  // namespace fftscope
