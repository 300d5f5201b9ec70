#pragma once

#include "core/record/preload/loader.hpp"

namespace fftscope::record {

/// The library that defines a function, of the several that offer its name.
struct FftLibrary {
  static FftLibrary of(Module module);

  Module module = nullptr;
  /// "FFTW 3.3.10".
  std::string name;
  /// Its planner overwrites arrays, and its plans depend on their alignment and placement.
  bool is_fftw_itself = false;
  /// Its FFTW functions take the GPU's memory as well as the host's.
  bool takes_gpu_memory = false;
};

}  // namespace fftscope::record
