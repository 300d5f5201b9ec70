#pragma once

#include "core/api/c/fftscope.h"
#include "core/array/array.hpp"

/// An array that the caller owns.
struct fftscope_array {
  explicit fftscope_array(fftscope::Array array);
  fftscope_array(const fftscope_array&) = delete;
  fftscope_array& operator=(const fftscope_array&) = delete;
  ~fftscope_array() = default;

  fftscope::Array values;
  std::string type;
  /// It points into the members above.
  fftscope_buffer buffer;
};

namespace fftscope::c_api {

/// Borrows the values where they already are an array's. `name` is for messages. Throws InputError.
Array array_of_buffer(const fftscope_buffer* buffer, const std::string& name);

}  // namespace fftscope::c_api
