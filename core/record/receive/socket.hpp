#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "core/system/process.hpp"

namespace fftscope {

/// The connection to one thread of the program. One thread reads it, and any may answer.
class RecorderSocket {
 public:
  explicit RecorderSocket(Descriptor socket) : socket_(std::move(socket)), buffer_(buffer_bytes) {}

  /// False if the program ends first.
  bool receive(std::span<std::byte> bytes);
  template <class Value>
  bool receive_value(Value& value) {
    return receive(std::as_writable_bytes(std::span(&value, 1)));
  }
  bool receive_text(std::string& text);
  /// Passes over bytes for which there is no memory, so that the calls after them can still be read.
  void discard(std::size_t bytes);
  /// Whether a message, or the end, comes within that time.
  [[nodiscard]] bool has_news_within(std::chrono::microseconds time) const;

  /// Does nothing once the program has ended.
  void send(std::span<const std::byte> bytes) const;
  template <class Value>
  void send_value(const Value& value) const {
    send(std::as_bytes(std::span(&value, 1)));
  }

  /// What was sent until now can still be read.
  void shut_down() const;

 private:
  static constexpr std::size_t buffer_bytes = std::size_t{1} << 16U;

  Descriptor socket_;
  std::vector<std::byte> buffer_;
  std::span<const std::byte> unread_;
};

}  // namespace fftscope
