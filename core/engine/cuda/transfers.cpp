#include "core/engine/cuda/transfers.hpp"

#include "core/array/error.hpp"

namespace fftscope::cuda {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{8} << 20;
/// Pinned memory cannot be paged out, so whole results are pinned only up to this size.
constexpr std::size_t largest_pinned = std::size_t{512} << 20;
/// Pinning takes over ten times as long as a copy through the chunks, and holds up every page fault of the
/// process meanwhile. Above this size that pays only in a benchmark, which downloads into the same blocks
/// many times.
constexpr std::size_t largest_pinned_for_one_run = std::size_t{40} << 20;
/// Below this size, pinning costs more than it saves.
constexpr std::size_t smallest_pinned = std::size_t{256} << 10;

void* allocate_pinned(std::size_t bytes) {
  require_memory(static_cast<double>(bytes), "A pinned array");
  void* address = nullptr;
  if (cudaHostAlloc(&address, bytes, cudaHostAllocPortable) == cudaSuccess) return address;
  throw OutOfMemory("The host cannot pin " + format_bytes(static_cast<double>(bytes)) +
                    " for transfers: " + cudaGetErrorString(cudaGetLastError()) + ".");
}

}  // namespace

Transfers::Transfers(const Device& device)
    : device_(device),
      pinned_(std::make_shared<BlockPool>(
          BlockPool::Source{allocate_pinned,
                            [](void* address, std::size_t /*bytes*/) { cudaFreeHost(address); }},
          2 * largest_pinned)) {}

Transfers::Chunk& Transfers::chunk(std::size_t number) {
  Chunk& chunk = chunks_.at(number % chunks_.size());
  if (!chunk.done) {
    chunk.bytes = pinned_->take(chunk_bytes);
    cudaEvent_t event = nullptr;
    device_.check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    chunk.done.reset(event);
  }
  device_.check(cudaEventSynchronize(chunk.done.get()), "transferring");
  return chunk;
}

bool Transfers::needs_chunks(std::size_t bytes) const {
  return bytes > (has_benchmarked_ ? largest_pinned : largest_pinned_for_one_run);
}

Storage Transfers::host_storage(std::size_t bytes) {
  return bytes >= smallest_pinned && !needs_chunks(bytes) ? pinned_->take(bytes) : allocate_host(bytes);
}

void Transfers::upload(const Array& array, std::byte* to) {
  const auto from = array.bytes();
  cudaPointerAttributes memory{};
  device_.check(cudaPointerGetAttributes(&memory, from.data()), "uploading");
  if (memory.type == cudaMemoryTypeHost || from.size() < smallest_pinned) {
    device_.check(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyHostToDevice, device_.stream()),
                  "uploading");
    device_.synchronize();
    return;
  }
  for (std::size_t offset = 0; offset < from.size(); offset += chunk_bytes) {
    const std::size_t count = std::min(chunk_bytes, from.size() - offset);
    const Chunk& next = chunk(offset / chunk_bytes);
    parallel_copy(&from[offset], next.bytes.get(), count);
    device_.check(
        cudaMemcpyAsync(to + offset, next.bytes.get(), count, cudaMemcpyHostToDevice, device_.stream()),
        "uploading");
    device_.check(cudaEventRecord(next.done.get(), device_.stream()), "uploading");
  }
}

Array Transfers::download(const std::byte* from, const Shape& shape, ElementType type) {
  const std::size_t bytes = element_count(shape) * type.bytes();
  const Storage storage = host_storage(bytes);
  const auto fetch = [&](std::byte* to, std::size_t offset, std::size_t count) {
    device_.check(cudaMemcpyAsync(to, from + offset, count, cudaMemcpyDeviceToHost, device_.stream()),
                  "downloading");
  };
  if (!needs_chunks(bytes)) {
    fetch(storage.get(), 0, bytes);
    device_.synchronize();
    return {shape, type, storage};
  }
  const auto request = [&](std::size_t offset) {
    const Chunk& next = chunk(offset / chunk_bytes);
    fetch(next.bytes.get(), offset, std::min(chunk_bytes, bytes - offset));
    device_.check(cudaEventRecord(next.done.get(), device_.stream()), "downloading");
  };
  request(0);
  for (std::size_t offset = 0; offset < bytes; offset += chunk_bytes) {
    if (offset + chunk_bytes < bytes) request(offset + chunk_bytes);
    parallel_copy(chunk(offset / chunk_bytes).bytes.get(), storage.get() + offset,
                  std::min(chunk_bytes, bytes - offset));
  }
  return {shape, type, storage};
}

Array Transfers::pinned_copy(const Array& array) {
  has_benchmarked_ = true;
  const Storage storage = host_storage(array.bytes().size());
  parallel_copy(array.bytes().data(), storage.get(), array.bytes().size());
  return {array.shape(), array.type(), storage, array.metadata()};
}

}  // namespace fftscope::cuda
