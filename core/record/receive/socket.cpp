#include "core/record/receive/socket.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>

namespace fftscope {

bool RecorderSocket::receive(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (!unread_.empty()) {
      const std::size_t count = std::min(bytes.size(), unread_.size());
      std::copy_n(unread_.begin(), count, bytes.begin());
      unread_ = unread_.subspan(count);
      bytes = bytes.subspan(count);
      continue;
    }
    const bool is_direct = bytes.size() >= buffer_.size();
    const std::span<std::byte> target = is_direct ? bytes : std::span(buffer_);
    const ssize_t got = recv(socket_.number(), target.data(), target.size(), is_direct ? MSG_WAITALL : 0);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    if (got > 0 && is_direct) bytes = bytes.subspan(got);
    if (got > 0 && !is_direct) unread_ = target.first(got);
  }
  return true;
}

bool RecorderSocket::receive_text(std::string& text) {
  constexpr std::int64_t longest = 1 << 20;
  std::int64_t length = 0;
  if (!receive_value(length) || length < 0 || length > longest) return false;
  text.resize(length);
  return receive(std::as_writable_bytes(std::span(text)));
}

void RecorderSocket::discard(std::size_t bytes) {
  std::array<std::byte, 1U << 14U> piece{};
  while (bytes > 0 && receive(std::span(piece).first(std::min(bytes, piece.size()))))
    bytes -= std::min(bytes, piece.size());
}

bool RecorderSocket::has_news_within(std::chrono::microseconds time) const {
  pollfd watched{socket_.number(), POLLIN};
  const timespec timeout{0, std::chrono::nanoseconds(time).count()};
  return !unread_.empty() || ppoll(&watched, 1, &timeout, nullptr) > 0;
}

void RecorderSocket::send(std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) bytes = bytes.subspan(sent);
  }
}

void RecorderSocket::shut_down() const { shutdown(socket_.number(), SHUT_RDWR); }

}  // namespace fftscope
