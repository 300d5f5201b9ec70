#include "core/array/array.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <atomic>
#include <cstring>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

constexpr Index byte_grain = Index{1} << 20;

}  // namespace

Array::Array(Shape shape, ElementType type, Storage storage, ArrayMetadata metadata)
    : shape_(shape.empty() ? Shape{1} : std::move(shape)),
      size_(element_count(shape_)),
      type_(type),
      storage_(std::move(storage)),
      metadata_(std::move(metadata)) {}

Array Array::reshaped(Shape shape) const {
  if (shape == shape_) return *this;
  if (element_count(shape) != size_) {
    throw InputError("An array of " + format_shape(shape_) + " cannot be read as " + format_shape(shape) +
                     ".");
  }
  return {std::move(shape), type_, storage_, metadata_.without_axes()};
}

bool same_bits(const Array& a, const Array& b) {
  if (a.shape() != b.shape() || a.type() != b.type()) return false;
  if (a.storage() == b.storage()) return true;
  std::atomic<bool> same = true;
  parallel_for(std::ssize(a.bytes()), byte_grain, [&](Index begin, Index end) {
    if (same && std::memcmp(&a.bytes()[begin], &b.bytes()[begin], end - begin) != 0) same = false;
  });
  return same;
}

std::uint64_t checksum(const Array& array) { return XXH3_64bits(array.bytes().data(), array.bytes().size()); }

std::uint64_t content_hash(const Array& array) {
  std::atomic<std::uint64_t> hash = 0;
  parallel_for(std::ssize(array.bytes()), byte_grain, [&](Index begin, Index end) {
    hash ^= XXH3_64bits_withSeed(&array.bytes()[begin], end - begin, begin);
  });
  return hash;
}

}  // namespace fftscope
