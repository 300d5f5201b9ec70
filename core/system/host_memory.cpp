#include "core/system/host_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <limits>
#include <new>

#include "core/array/error.hpp"
#include "core/array/parallel.hpp"
#include "core/array/words.hpp"
#include "core/system/kernel_files.hpp"

namespace fftscope {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

double available_bytes() {
  double available = std::numeric_limits<double>::infinity();
  if (const auto free = kernel_figure("/proc/meminfo", "MemAvailable:")) available = *free * 1024;

  available = std::min(available, room_in_control_groups());

  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) == 0 && address_space.rlim_cur != RLIM_INFINITY) {
    const double used = kernel_figure("/proc/self/status", "VmSize:").value_or(0) * 1024;
    available = std::min(available, static_cast<double>(address_space.rlim_cur) - used);
  }
  return std::max(available, 0.0);
}

[[noreturn]] void refuse_memory(double bytes, std::string_view purpose) {
  throw OutOfMemory(fmt::format("{} needs {} of memory, and {} is available.", purpose, format_bytes(bytes),
                                format_bytes(available_bytes())));
}

void* map_pages(std::size_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (bytes > 32 * mebibyte && size > available_bytes()) refuse_memory(size, "An array");
  void* address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (address == MAP_FAILED) refuse_memory(size, "An array");
#ifdef MADV_HUGEPAGE
  madvise(address, bytes, MADV_HUGEPAGE);  // Only a hint.
#endif
  return address;
}

BlockPool& host_pool() {
  // Never destroyed: an abandoned job may still allocate while the process exits.
  static const auto* const pool = new std::shared_ptr(std::make_shared<BlockPool>(
      BlockPool::Source{map_pages, [](void* address, std::size_t bytes) { munmap(address, bytes); }},
      1024 * mebibyte));
  return **pool;
}

}  // namespace

Storage allocate_host(std::size_t bytes) {
  if (bytes >= mebibyte / 2) return host_pool().take(bytes);
  constexpr std::align_val_t alignment{storage_alignment};
  return {static_cast<std::byte*>(::operator new(bytes, alignment)),
          [=](std::byte* address) { ::operator delete(address, alignment); }};
}

std::size_t mapped_bytes_in_use() { return host_pool().bytes_in_use(); }

void require_memory(double bytes, std::string_view purpose) {
  if (bytes < 32 * mebibyte || bytes <= available_bytes()) return;
  host_pool().trim();
  if (bytes > available_bytes()) refuse_memory(bytes, purpose);
}

void parallel_copy(const std::byte* from, std::byte* to, std::size_t bytes) {
  parallel_for(static_cast<Index>(bytes), mebibyte,
               [=](Index begin, Index end) { std::memcpy(to + begin, from + begin, end - begin); });
}

}  // namespace fftscope
