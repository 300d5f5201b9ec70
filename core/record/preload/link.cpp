#include "core/record/preload/link.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <string>

#include <csignal>
#include "core/record/preload/per_thread.hpp"

namespace fftscope::record {
namespace {

std::atomic<bool> is_link_lost = false;

/// Null unless the file has just this size.
void* mapped(const char* path, std::int64_t bytes) {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  struct stat status {};
  void* memory = fstat(file, &status) == 0 && status.st_size == bytes
                     ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  return memory != MAP_FAILED ? memory : nullptr;
}

Board* open_board() {
  auto* shared = static_cast<Board*>(mapped(board_path().data(), sizeof(Board)));
  if (shared != nullptr) ++shared->processes;
  return shared;
}

/// What was not sent must keep the program from passing.
void lose_link() {
  count_unseen_process();
  if (const Board* shared = board(); shared != nullptr && shared->is_throwaway) std::raise(SIGKILL);
  is_link_lost = true;
}

void send_all(int socket, std::span<const std::byte> bytes) {
  while (!bytes.empty() && !is_link_lost) {
    const ssize_t sent = send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) lose_link();
    if (sent > 0) bytes = bytes.subspan(sent);
  }
}

}  // namespace

class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { drop(); }

  /// Negative if there is no one to connect to.
  int descriptor() {
    // A forked child needs a socket of its own, and a program may close any descriptor and use its number
    // again.
    if (process_ == getpid() && is_ours()) return descriptor_;
    drop();
    const Board* shared = board();
    if (shared == nullptr) return -1;
    sockaddr_un address{.sun_family = AF_UNIX};
    std::memcpy(address.sun_path + 1, shared->socket_name.data(), shared->socket_name.size());
    const int lowest = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // The lowest free number may be that of a standard stream, to which the program would go on writing.
    descriptor_ = fcntl(lowest, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(lowest);
    inode_ = inode_now();
    process_ = getpid();
    while (connect(descriptor_, reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0) {
      if (errno != EINTR) return -1;
    }
    return descriptor_;
  }

  void drop() {
    if (is_ours()) close(descriptor_);
    inode_ = 0;
  }

  std::array<std::byte, std::size_t{1} << 16U> buffer;

 private:
  [[nodiscard]] ino_t inode_now() const {
    struct stat status {};
    return fstat(descriptor_, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
  }
  [[nodiscard]] bool is_ours() const { return inode_ != 0 && inode_now() == inode_; }

  int descriptor_ = -1;
  ino_t inode_ = 0;
  pid_t process_ = 0;
};

std::string_view board_path() {
  static const auto path = [] {
    std::array<char, 64> copy{};
    if (const char* value = std::getenv(board_variable))
      std::string_view(value).copy(copy.data(), copy.size() - 1);
    return copy;
  }();
  return path.data();
}

Board* board() {
  // Another library's constructor can make a call before the recorder's own has run.
  static Board* const shared = open_board();
  return is_link_lost ? nullptr : shared;
}

void count_unjudged(Unjudged reason) {
  if (Board* shared = board()) {
    ++shared->calls;
    ++shared->unjudged.at(static_cast<int>(reason));
  }
}

void count_unseen_process() {
  if (Board* shared = board()) ++shared->unseen_processes;
}

bool is_link_up() {
  pollfd watched{per_thread<Connection>().descriptor(), POLLRDHUP};
  if (watched.fd < 0 || poll(&watched, 1, 0) > 0) lose_link();
  return !is_link_lost;
}

SharedMemory SharedMemory::of_size(std::int64_t bytes) {
  Exchange exchange(Message::memory_request);
  exchange.send_value(bytes);
  const auto number = exchange.receive_value<std::int32_t>(-1);
  const std::string folder(board_path().substr(0, board_path().rfind('/') + 1));
  void* start = number >= 0 ? mapped((folder + std::to_string(number)).c_str(), bytes) : nullptr;
  return start != nullptr ? SharedMemory{number, static_cast<std::byte*>(start), bytes} : SharedMemory();
}

Exchange::Exchange(Message message)
    : connection_(per_thread<Connection>()), socket_(connection_.descriptor()) {
  send_value(message);
}

Exchange::~Exchange() {
  // Half a message would garble the next one.
  std::uncaught_exceptions() > 0 ? connection_.drop() : flush();
}

void Exchange::send(std::span<const std::byte> bytes) {
  if (buffered_ + bytes.size() > connection_.buffer.size()) flush();
  if (bytes.size() > connection_.buffer.size()) return send_all(socket_, bytes);
  std::ranges::copy(bytes, connection_.buffer.begin() + buffered_);
  buffered_ += bytes.size();
}

void Exchange::send_text(std::string_view text) {
  send_value(static_cast<std::int64_t>(text.size()));
  send(std::as_bytes(std::span(text)));
}

void Exchange::send_array(const Buffer& buffer) {
  buffer.for_each_run([this](std::span<const std::byte> run) { send(run); });
}

void Exchange::flush() {
  send_all(socket_, std::span(connection_.buffer).first(buffered_));
  buffered_ = 0;
}

bool Exchange::receive(std::span<std::byte> bytes) {
  flush();
  while (!bytes.empty() && !is_link_lost) {
    const ssize_t got = recv(socket_, bytes.data(), bytes.size(), MSG_WAITALL);
    if (got == 0 || (got < 0 && errno != EINTR)) lose_link();
    if (got > 0) bytes = bytes.subspan(got);
  }
  return bytes.empty();
}

bool Exchange::receive_output(const Buffer& buffer) {
  if (receive_value(Reply::keep_output) == Reply::keep_output) return false;
  std::size_t unread = buffer.layout->dense_bytes();
  std::span<std::byte> received;
  buffer.for_each_run([&](std::span<std::byte> run) {
    while (!run.empty()) {
      if (received.empty()) {
        received = std::span(connection_.buffer).first(std::min(unread, connection_.buffer.size()));
        unread -= received.size();
        receive(received);
      }
      const std::size_t count = std::min(run.size(), received.size());
      if (!is_link_lost) std::memcpy(run.data(), received.data(), count);
      run = run.subspan(count);
      received = received.subspan(count);
    }
  });
  return true;
}

}  // namespace fftscope::record
