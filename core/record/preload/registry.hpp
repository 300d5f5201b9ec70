#pragma once

#include <pthread.h>

#include <map>
#include <mutex>

namespace fftscope::record {

/// The process's one `Value`, behind a lock that a forked child finds free.
template <class Value>
class Guarded {
 public:
  /// Calls `use` with the value. It must not call into the program or its libraries.
  template <class Use>
  static auto with(const Use& use) {
    const std::scoped_lock lock(instance().mutex_);
    return use(instance().value_);
  }

 private:
  Guarded() {
    pthread_atfork([] { instance().mutex_.lock(); }, [] { instance().mutex_.unlock(); },
                   [] { instance().mutex_.unlock(); });
  }

  /// Never destroyed, since programs use FFTW in their own static destructors.
  static Guarded& instance() {
    static auto* const only = new Guarded;
    return *only;
  }

  std::mutex mutex_;
  Value value_;
};

/// What is known of things that a program names by a handle or an address.
template <class Key, class Value>
struct Registry : Guarded<std::map<Key, Value>> {
  static void set(const Key& key, Value value) {
    Registry::with([&](auto& values) { values[key] = std::move(value); });
  }
  /// The default value if there is none.
  static Value get(const Key& key) {
    return Registry::with([&](const auto& values) {
      const auto found = values.find(key);
      return found != values.end() ? found->second : Value();
    });
  }
  static void erase(const Key& key) {
    Registry::with([&](auto& values) { values.erase(key); });
  }
};

}  // namespace fftscope::record
