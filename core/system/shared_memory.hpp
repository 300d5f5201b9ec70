#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/system/process.hpp"

namespace fftscope {

/// Zeroed memory that another process of this user can map, by opening `path_of(descriptor())`.
class SharedMemory {
 public:
  /// Throws Error.
  explicit SharedMemory(std::int64_t bytes);

  [[nodiscard]] int descriptor() const { return file_.number(); }
  [[nodiscard]] std::span<std::byte> bytes() const { return {start_.get(), size_}; }

 private:
  Descriptor file_;
  std::size_t size_;
  std::shared_ptr<std::byte> start_;
};

}  // namespace fftscope
