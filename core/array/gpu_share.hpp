#pragma once

#include <cstdint>

namespace fftscope {

/// The part of `length` that cuFFT gives to `gpu`: equal shares, and one more for the first few.
constexpr std::int64_t gpu_share(std::int64_t length, int gpus, int gpu) {
  return length / gpus + (gpu < length % gpus ? 1 : 0);
}

}  // namespace fftscope
