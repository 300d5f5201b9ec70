#pragma once

#include <functional>
#include <string>

#include "core/api/c/fftscope.h"
#include "core/array/error.hpp"

/// Keeps exceptions from leaving through the C interface, and null pointers from entering.
namespace fftscope::c_api {

/// An option or an element type that does not exist.
class UnknownName : public InputError {
 public:
  using InputError::InputError;
};

/// Turns whatever `work` throws into this thread's last error.
fftscope_error guarded(const std::function<void()>& work) noexcept;

/// A new handle with what `make` returns, or null if that throws.
template <class Handle, class Make>
Handle* new_handle(const Make& make) {
  Handle* handle = nullptr;
  guarded([&] { handle = new Handle(make()); });
  return handle;
}

/// These throw InputError for null. `what` starts that sentence.
template <class Value>
Value& required(Value* pointer, const std::string& what) {
  if (pointer == nullptr) throw InputError(what + " is NULL.");
  return *pointer;
}
inline std::string required_text(const char* text, const std::string& what) { return &required(text, what); }

}  // namespace fftscope::c_api
