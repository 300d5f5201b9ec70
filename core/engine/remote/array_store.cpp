#include "core/engine/remote/array_store.hpp"

namespace fftscope::remote {

ArrayKey ArrayStore::add(const Array& array) {
  {
    const std::scoped_lock lock(mutex_);
    for (const Entry& entry : entries_) {
      if (entry.key.bytes == array.bytes().size() && entry.bytes.lock() == array.storage()) return entry.key;
    }
  }
  const ArrayKey key = ArrayKey::of(array);
  add(key, array.storage());
  return key;
}

void ArrayStore::add(const ArrayKey& key, const Storage& bytes) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [](const Entry& entry) { return entry.bytes.expired(); });
  entries_.push_back({key, bytes});
}

Storage ArrayStore::find(const ArrayKey& key) const {
  const std::scoped_lock lock(mutex_);
  for (const Entry& entry : entries_) {
    if (Storage bytes = entry.key == key ? entry.bytes.lock() : nullptr) return bytes;
  }
  return nullptr;
}

ArrayBytes ArrayStore::newest(std::size_t count) const {
  const std::scoped_lock lock(mutex_);
  ArrayBytes held;
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && held.size() < count; ++entry) {
    if (Storage bytes = entry->bytes.lock()) held.emplace(entry->key, std::move(bytes));
  }
  return held;
}

}  // namespace fftscope::remote
