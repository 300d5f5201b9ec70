#include "core/engine/opencl/opencl_calls.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "core/array/error.hpp"
#include "core/engine/opencl_core.hpp"

namespace fftscope::opencl {

void check(cl_int status, std::string_view doing) {
  if (status == CL_SUCCESS) return;
  if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_INVALID_BUFFER_SIZE ||
      status == CL_OUT_OF_HOST_MEMORY)
    throw OutOfMemory(fmt::format("The OpenCL device ran out of memory while {}.", doing));
  throw EngineError(fmt::format("The OpenCL driver failed while {}, with error {}.", doing, status));
}

DriverCall::DriverCall() {
  if (const auto limit = limit_of_opencl_calls()) alarm(limit->count());
}

DriverCall::~DriverCall() {
  if (limit_of_opencl_calls()) alarm(0);
}

}  // namespace fftscope::opencl
