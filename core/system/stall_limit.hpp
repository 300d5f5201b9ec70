#pragma once

#include <cstdint>
#include <ctime>
#include <string>

namespace fftscope {

/// A damaged file can send HDF5 or matio round a loop for ever. In a process that has called
/// end_on_crash_in_reading, this ends it in the same way, once the thread has computed for far longer than a
/// file of that size can need. Waiting for a slow disk does not count.
class StallLimit {
 public:
  StallLimit(const std::string& name, std::int64_t file_bytes, int least_seconds = 10);
  StallLimit(const StallLimit&) = delete;
  StallLimit& operator=(const StallLimit&) = delete;
  ~StallLimit();

 private:
  void count_second();

  std::string exit_message_;
  std::size_t extra_seconds_ = 0;
  timer_t timer_{};
  bool has_timer_ = false;
};

}  // namespace fftscope
