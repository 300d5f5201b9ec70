#include "core/system/library_messages.hpp"

#include <cstdio>
#include <mutex>
#include <utility>

namespace fftscope {
namespace {

thread_local std::string* kept_messages = nullptr;

/// The stream that stands in for `stderr` while any thread keeps its messages.
struct StderrSwitch {
  StderrSwitch() : stand_in(fopencookie(this, "w", {.write = write})) {
    if (stand_in == nullptr) throw std::bad_alloc();
    std::setvbuf(stand_in, nullptr, _IONBF, 0);
  }

  static ssize_t write(void* self, const char* bytes, std::size_t count) {
    if (kept_messages == nullptr)
      return static_cast<ssize_t>(std::fwrite(bytes, 1, count, static_cast<StderrSwitch*>(self)->original));
    kept_messages->append(bytes, count);
    return static_cast<ssize_t>(count);
  }

  std::FILE* stand_in;
  std::FILE* original = nullptr;
  std::mutex mutex;
  int users = 0;
};

StderrSwitch& stderr_switch() {
  // Never destroyed, since an abandoned job may still be reading at exit.
  static auto* const only = new StderrSwitch;
  return *only;
}

}  // namespace

LibraryMessages::LibraryMessages() : outer_(kept_messages) {
  StderrSwitch& streams = stderr_switch();
  const std::scoped_lock lock(streams.mutex);
  if (streams.users++ == 0) streams.original = std::exchange(stderr, streams.stand_in);
  kept_messages = &text_;
}

LibraryMessages::~LibraryMessages() {
  StderrSwitch& streams = stderr_switch();
  const std::scoped_lock lock(streams.mutex);
  if (--streams.users == 0) stderr = streams.original;
  kept_messages = outer_;
}

}  // namespace fftscope
