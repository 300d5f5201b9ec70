#pragma once

#include <stdexcept>
#include <stop_token>

#include <system_error>
#include "core/api/error.hpp"

namespace fftscope {

/// A file, an option or a combination of them that cannot be used.
class InputError : public Error {
 public:
  using Error::Error;
};

/// An engine that cannot start, or that fails while it computes.
class EngineError : public Error {
 public:
  using Error::Error;
};

/// A size or layout that an engine does not offer. The engine itself is sound.
class Unsupported : public EngineError {
 public:
  using EngineError::EngineError;
};

/// Host or device memory does not suffice. The text gives the bytes needed.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

class Cancelled : public Error {
 public:
  Cancelled() : Error("Cancelled.") {}
};

/// What to tell the user of any exception.
inline std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    return "The machine is out of memory.";
  } catch (const std::system_error& failure) {
    if (failure.code() != std::errc::resource_unavailable_try_again) return failure.what();
    return "A thread cannot be started, for want of memory or of processes: see ulimit -v and ulimit -u.";
  } catch (const std::exception& other) {
    return other.what();
  }
}

inline void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Cancelled();
}

}  // namespace fftscope
