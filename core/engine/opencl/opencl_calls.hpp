#pragma once

#include <CL/cl.h>

#include <memory>
#include <string_view>

namespace fftscope::opencl {

/// Throws the error that `status` stands for, saying what was being done.
void check(cl_int status, std::string_view doing);

/// While it lives, the process ends if the time for a driver's call runs out. A call that hangs cannot be
/// abandoned in any other way. Such a process has one engine, and so makes one call at a time.
class DriverCall {
 public:
  DriverCall();
  DriverCall(const DriverCall&) = delete;
  DriverCall& operator=(const DriverCall&) = delete;
  ~DriverCall();
};

template <auto Release>
struct Releaser {
  void operator()(auto handle) const { Release(handle); }
};
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

/// Calls a function that takes the address of its status last, and returns what that has made.
template <class Function, class... Arguments>
auto created(std::string_view doing, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  check(status, doing);
  return handle;
}

}  // namespace fftscope::opencl
