#pragma once

#include <map>
#include <mutex>

#include "core/engine/remote/message.hpp"

namespace fftscope::remote {

using ArrayBytes = std::map<ArrayKey, Storage>;

/// Finds the bytes of arrays that this process holds anyway, so that no machine has to send them. It keeps
/// none of them alive. Thread-safe.
class ArrayStore {
 public:
  /// Hashes an array only the first time that it is seen.
  ArrayKey add(const Array& array);
  void add(const ArrayKey& key, const Storage& bytes);
  /// Null if they are not held.
  [[nodiscard]] Storage find(const ArrayKey& key) const;
  [[nodiscard]] ArrayBytes newest(std::size_t count) const;

 private:
  struct Entry {
    ArrayKey key;
    Storage::weak_type bytes;
  };

  mutable std::mutex mutex_;
  std::vector<Entry> entries_;
};

}  // namespace fftscope::remote
