#include "core/record/preload/buffer.hpp"

#include <cstring>
#include <span>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace fftscope::record {
namespace {

/// Calls `row(offset)` with the start of each run along the last axis, in row-major order.
template <class Row>
void for_each_row(std::span<const Strided::Axis> axes, std::int64_t offset, const Row& row) {
  if (axes.size() == 1) return row(offset);
  for (std::int64_t i = 0; i < axes.front().length; ++i)
    for_each_row(axes.subspan(1), offset + i * axes.front().stride, row);
}

/// Calls `copy(place, dense_offset, bytes)` for each run of bytes that lie together.
template <class Copy>
void for_each_run(const Buffer& buffer, const Copy& copy) {
  const std::int64_t element = buffer.layout->element_bytes();
  const Strided::Axis last = buffer.layout->axes.back();
  std::int64_t done = 0;
  for_each_row(buffer.layout->axes, 0, [&](std::int64_t offset) {
    if (last.stride == element && buffer.imaginary == nullptr) {
      copy(buffer.start + offset, done, last.length * element);
      done += last.length * element;
      return;
    }
    for (std::int64_t i = 0; i < last.length; ++i, offset += last.stride, done += element) {
      copy(buffer.start + offset, done, buffer.imaginary != nullptr ? element / 2 : element);
      if (buffer.imaginary != nullptr) copy(buffer.imaginary + offset, done + element / 2, element / 2);
    }
  });
}

}  // namespace

std::int64_t Strided::elements() const {
  std::int64_t count = 1;
  for (const Axis& axis : axes) count *= axis.length;
  return count;
}

std::int64_t Strided::span() const {
  std::int64_t bytes = element_bytes();
  for (const Axis& axis : axes) bytes += (axis.length - 1) * axis.stride;
  return bytes;
}

void Buffer::gather(Bytes& dense) const {
  dense.resize(layout->elements() * layout->element_bytes());
  for_each_run(*this, [&](const std::byte* place, std::int64_t at, std::int64_t bytes) {
    std::memcpy(&dense[at], place, bytes);
  });
}

void Buffer::scatter(const Bytes& dense) const {
  for_each_run(*this, [&](std::byte* place, std::int64_t at, std::int64_t bytes) {
    std::memcpy(place, &dense[at], bytes);
  });
}

std::uint64_t hash_of(const Bytes& bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

}  // namespace fftscope::record
