#include "core/system/shared_memory.hpp"

#include <fmt/format.h>
#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#include "core/array/error.hpp"

namespace fftscope {

// glibc has had a function for this system call only since 2.27.
SharedMemory::SharedMemory(std::int64_t bytes)
    : file_(static_cast<int>(syscall(SYS_memfd_create, "fftscope", MFD_CLOEXEC))), size_(bytes) {
  void* memory = ftruncate(file_.number(), bytes) == 0
                     ? mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED, file_.number(), 0)
                     : MAP_FAILED;
  if (memory == MAP_FAILED)
    throw Error(fmt::format("Shared memory cannot be made: {}.", std::strerror(errno)));
  start_ = {static_cast<std::byte*>(memory), [size = size_](std::byte* start) { munmap(start, size); }};
}

}  // namespace fftscope
