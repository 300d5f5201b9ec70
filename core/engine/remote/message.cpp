#include "core/engine/remote/message.hpp"
#include "core/array/json_text.hpp"

#include <unistd.h>

#include <bit>
#include <csignal>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace fftscope::remote {
namespace {

static_assert(std::endian::native == std::endian::little,
              "Frames and arrays are sent as they lie in memory.");

/// The start of every message. The body follows as JSON, and then the array's bytes.
struct Frame {
  [[nodiscard]] std::uint64_t own_checksum() const { return XXH3_64bits(this, offsetof(Frame, checksum)); }

  std::uint64_t topic = 0;
  std::uint64_t exchange = 0;
  ArrayKey body;
  ArrayKey array;
  std::uint64_t checksum = 0;
};

constexpr std::uint64_t most_body_bytes = std::uint64_t{16} << 20;
constexpr std::uint64_t most_array_bytes = static_cast<std::uint64_t>(max_elements) * complex128.bytes();
constexpr int most_nesting = 16;

void read_checked(const ByteSource& read, void* target, const ArrayKey& key) {
  read({static_cast<std::byte*>(target), key.bytes});
  if (XXH3_64bits(target, key.bytes) != key.checksum) throw ProtocolError("a message has the wrong checksum");
}

Json parsed_body(const std::string& text) {
  const auto check = [](int depth, Json::parse_event_t /*event*/, const Json& value) {
    if (depth > most_nesting) throw ProtocolError("a message is nested too deeply");
    // The only fractions are seconds. Reading any other as a whole number could overflow.
    if (value.is_number_float() && !(value.get<double>() >= 0 && value.get<double>() < 1e9))
      throw ProtocolError("a number is impossible");
    return true;
  };
  Json body = Json::parse(text, check, false);
  if (body.is_discarded()) throw ProtocolError("a message is not JSON");
  return body;
}

}  // namespace

Message read_message(const ByteSource& read) {
  Frame frame;
  read(std::as_writable_bytes(std::span(&frame, 1)));
  if (frame.checksum != frame.own_checksum()) throw ProtocolError("it holds bytes that are no message");
  if (frame.topic > static_cast<std::uint64_t>(Topic::error))
    throw ProtocolError("a message has no known topic");
  if (frame.body.bytes > most_body_bytes || frame.array.bytes > most_array_bytes)
    throw ProtocolError("a message is impossibly long");
  std::string text(frame.body.bytes, '\0');
  read_checked(read, text.data(), frame.body);
  Message message{static_cast<Topic>(frame.topic), frame.exchange, parsed_body(text), frame.array};
  if (frame.array.bytes > 0) {
    message.bytes = allocate_host(frame.array.bytes);
    read_checked(read, message.bytes.get(), frame.array);
  }
  return message;
}

std::string message_head(const Message& message) {
  const std::string text = json_text(message.body);
  Frame frame{static_cast<std::uint64_t>(message.topic),
              message.exchange,
              {XXH3_64bits(text.data(), text.size()), text.size()},
              message.key};
  frame.checksum = frame.own_checksum();
  return std::string(reinterpret_cast<const char*>(&frame), sizeof frame) + text;
}

struct MessageWriter::Stream {
  void write(std::span<const std::byte> bytes) {
    while (!bytes.empty() && failed) {
      if (const ssize_t count = ::write(descriptor.number(), bytes.data(), bytes.size()); count >= 0) {
        bytes = bytes.subspan(count);
      } else if (errno != EINTR) {
        std::exchange(failed, nullptr)();
      }
    }
  }

  Descriptor descriptor;
  /// Null once it has been called.
  std::function<void()> failed;
};

MessageWriter::MessageWriter(Descriptor stream, std::function<void()> failed)
    : stream_(std::make_shared<Stream>(Stream{std::move(stream), std::move(failed)})) {
  // A closed pipe must not end a program that has left SIGPIPE as it is.
  thread_.post([] {
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);
  });
}

void MessageWriter::send(Message message) {
  thread_.post([stream = stream_, head = message_head(message), bytes = std::move(message.bytes),
                size = message.key.bytes] {
    stream->write(std::as_bytes(std::span(head)));
    stream->write({bytes.get(), size});
  });
}

}  // namespace fftscope::remote
