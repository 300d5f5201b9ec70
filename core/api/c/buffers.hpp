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

/// Borrows the buffer's memory if it already has the type and layout of an Array, and otherwise copies it.
/// `name` is for messages. Throws InputError.
Array array_of_buffer(const fftscope_buffer* buffer, const std::string& name);

/// A copy that stays valid when the caller changes or frees a borrowed buffer.
Array owned_copy(const Array& values);

}  // namespace fftscope::c_api
