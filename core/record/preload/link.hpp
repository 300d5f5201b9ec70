#pragma once

#include <string_view>

#include "core/record/protocol.hpp"

/// The way from the user's program to fftscope-cli.
namespace fftscope::record {

/// Null unless fftscope-cli started this program, and is still there.
Board* board();
/// The value of `board_variable` that this process started with; empty if it had none.
std::string_view board_path();

/// For a call that is made, and cannot be judged.
void count_unjudged(Unjudged reason);
/// For a process whose calls cannot even be counted.
void count_unseen_process();

/// Whether fftscope-cli still listens.
bool is_link_up();

/// New memory that fftscope-cli has too.
struct SharedMemory {
  /// Its start is null if there is not that much.
  static SharedMemory of_size(std::int64_t bytes);

  [[nodiscard]] SharedPlace place(std::int64_t offset) const { return {number, offset}; }

  std::int32_t number = -1;
  std::byte* start = nullptr;
  std::int64_t size = 0;
};

class Connection;

/// One message and its answer, on this thread's own socket. Once that fails, nothing more is recorded, and
/// the program goes on alone. It needs no memory beyond a small buffer, however large the arrays are.
class Exchange {
 public:
  explicit Exchange(Message message);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  template <class Value>
  void send_value(const Value& value) {
    send(std::as_bytes(std::span(&value, 1)));
  }
  void send_text(std::string_view text);
  void send_array(const Buffer& buffer);
  void flush();

  /// Waits for a Reply, and says whether it has replaced the values.
  bool receive_output(const Buffer& buffer);
  template <class Value>
  Value receive_value(Value if_link_is_down) {
    Value value{};
    return receive(std::as_writable_bytes(std::span(&value, 1))) ? value : if_link_is_down;
  }

 private:
  void send(std::span<const std::byte> bytes);
  bool receive(std::span<std::byte> bytes);

  Connection& connection_;
  int socket_;
  std::size_t buffered_ = 0;
};

}  // namespace fftscope::record
