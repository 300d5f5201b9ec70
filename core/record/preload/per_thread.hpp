#pragma once

#include <pthread.h>

namespace fftscope::record {

/// This thread's own T. Unlike a thread_local, it is still there when a program's static destructors call
/// FFTW.
template <class T>
T& per_thread() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void* value) { delete static_cast<T*>(value); });
    return made;
  }();
  if (pthread_getspecific(key) == nullptr) pthread_setspecific(key, new T);
  return *static_cast<T*>(pthread_getspecific(key));
}

}  // namespace fftscope::record
