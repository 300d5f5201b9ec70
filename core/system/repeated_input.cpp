#include "core/system/repeated_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <climits>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

bool becomes_ready(int descriptor, decltype(pollfd::events) events) {
  constexpr int waiting_ms = 10;
  pollfd watched{descriptor, events};
  return poll(&watched, 1, waiting_ms) > 0;
}

}  // namespace

RepeatedInput::RepeatedInput() : copy_("A copy of the standard input") {}

RepeatedInput::Feed::Feed(RepeatedInput& input)
    : writer_([&input, end = std::move(pipe_.writing)](const std::stop_token& stop) mutable {
        const Descriptor writing = std::move(end);
        for (std::int64_t offset = 0; !stop.stop_requested();) {
          if (!becomes_ready(writing.number(), POLLOUT)) continue;
          const std::optional<std::string> piece = input.after(offset);
          if (!piece) return;
          offset += std::max<ssize_t>(0, write(writing.number(), piece->data(), piece->size()));
        }
      }) {}

std::optional<std::string> RepeatedInput::after(std::int64_t offset) {
  const std::scoped_lock lock(mutex_);
  // A pipe that is ready takes this much without blocking.
  std::string piece(PIPE_BUF, '\0');
  if (offset < size_) {
    const Descriptor file(open(copy_.path().c_str(), O_RDONLY | O_CLOEXEC));
    piece.resize(std::max<ssize_t>(0, pread(file.number(), piece.data(), piece.size(), offset)));
    return piece;
  }
  if (has_ended_) return std::nullopt;
  if (!becomes_ready(STDIN_FILENO, POLLIN)) return "";
  piece.resize(std::max<ssize_t>(0, read(STDIN_FILENO, piece.data(), piece.size())));
  try {
    copy_.append(std::as_bytes(std::span(piece)));
  } catch (const Error&) {
    failure_ = std::current_exception();
    piece.clear();
  }
  size_ += std::ssize(piece);
  has_ended_ = piece.empty();
  return piece;
}

void RepeatedInput::require_whole() {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace fftscope
