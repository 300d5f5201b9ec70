#pragma once

#include <functional>
#include <nlohmann/json.hpp>

#include "core/array/array.hpp"
#include "core/array/error.hpp"
#include "core/system/process.hpp"
#include "core/system/task_thread.hpp"

/// What passes between fftscope and `fftscope-cli serve`. docs/architecture.md describes the conversation.
namespace fftscope::remote {

using Json = nlohmann::json;

/// The server's first line is this, its protocol version and its release. Whatever precedes it is skipped.
inline constexpr std::string_view greeting = "fftscope server, protocol ";
inline constexpr int protocol_version = 2;

/// The stream holds something that the other end cannot have meant.
class ProtocolError : public Error {
 public:
  using Error::Error;
};

// clang-format off
enum class Topic {
  ping, pong, operand, forget,  // About the link itself.
  run, bench, label, devices, opencl,  // Each of these opens an exchange,
  want, taken, close,           // which the client continues with these,
  status, array, stage, answer, error  // and the server with these.
};
// clang-format on

/// Tells the bytes of an array from any others.
struct ArrayKey {
  static ArrayKey of(const Array& array) { return {fftscope::checksum(array), array.bytes().size()}; }

  std::uint64_t checksum = 0;
  std::uint64_t bytes = 0;

  auto operator<=>(const ArrayKey&) const = default;  // NOLINT(modernize-use-nullptr)
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArrayKey, checksum, bytes)

struct Message {
  Topic topic = Topic::ping;
  /// The number of the exchange that it belongs to; zero if it is about the link.
  std::uint64_t exchange = 0;
  Json body;
  /// The bytes of an array, if it carries any.
  ArrayKey key;
  Storage bytes;
};

/// Fills all of its argument, or throws.
using ByteSource = std::function<void(std::span<std::byte>)>;

/// Checks each length before it allocates, and each checksum before it believes. Throws ProtocolError.
Message read_message(const ByteSource& read);
/// Everything that precedes the message's bytes on the stream.
std::string message_head(const Message& message);

/// Writes in the order of the calls, on a thread of its own, so that a slow link holds up no caller.
/// Thread-safe.
class MessageWriter {
 public:
  /// `failed` is called if the other end has gone.
  MessageWriter(Descriptor stream, std::function<void()> failed);

  void send(Message message);

 private:
  struct Stream;

  std::shared_ptr<Stream> stream_;
  TaskThread thread_;
};

}  // namespace fftscope::remote
