#pragma once

#include <mutex>
#include <thread>

#include <optional>
#include "core/system/output_file.hpp"
#include "core/system/process.hpp"

namespace fftscope {

/// This process's standard input, for several programs that must each get all of it. It is read only as far
/// as one of them takes it, so an input that never ends keeps none from starting.
class RepeatedInput {
 public:
  /// Fills a pipe for one program, while it lives.
  class Feed {
   public:
    explicit Feed(RepeatedInput& input);

    [[nodiscard]] int descriptor() const { return pipe_.reading.number(); }

   private:
    Pipe pipe_;
    std::jthread writer_;
  };

  RepeatedInput();

  /// Throws InputError if some of it could not be kept.
  void require_whole();

 private:
  /// The next piece of the input from `offset` on: an empty string if none has arrived yet, and std::nullopt
  /// at the end of the input.
  std::optional<std::string> after(std::int64_t offset);

  std::mutex mutex_;
  TemporaryFile copy_;
  std::int64_t size_ = 0;
  bool has_ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace fftscope
