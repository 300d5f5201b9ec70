#include "core/record/preload/link.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/record/preload/per_thread.hpp"

namespace fftscope::record {
namespace {

std::atomic<Board*> shared_board = nullptr;

[[gnu::constructor]] void open_board() {
  const char* path = std::getenv(board_variable);
  const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return;
  struct stat status {};
  const bool is_board = fstat(file, &status) == 0 && status.st_size == sizeof(Board);
  void* memory =
      is_board ? mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : MAP_FAILED;
  close(file);
  if (memory == MAP_FAILED) return;
  ++static_cast<Board*>(memory)->processes;
  shared_board = static_cast<Board*>(memory);
}

class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { drop(); }

  /// Negative if there is no one to connect to.
  int descriptor(const Board& board) {
    // A forked child needs a socket of its own, and a program may close any descriptor and use its number
    // again.
    if (process_ == getpid() && is_ours()) return descriptor_;
    drop();
    sockaddr_un address{.sun_family = AF_UNIX};
    std::memcpy(address.sun_path + 1, board.socket_name.data(), board.socket_name.size());
    descriptor_ = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    inode_ = inode_now();
    process_ = getpid();
    while (connect(descriptor_, reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0) {
      if (errno != EINTR) return -1;
    }
    return descriptor_;
  }

 private:
  [[nodiscard]] ino_t inode_now() const {
    struct stat status {};
    return fstat(descriptor_, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
  }
  [[nodiscard]] bool is_ours() const { return inode_ != 0 && inode_now() == inode_; }
  void drop() {
    if (is_ours()) close(descriptor_);
    inode_ = 0;
  }

  int descriptor_ = -1;
  ino_t inode_ = 0;
  pid_t process_ = 0;
};

}  // namespace

Board* board() { return shared_board; }

void send_bytes(std::span<const std::byte> bytes) {
  auto& connection = per_thread<Connection>();
  const Board* known = board();
  const int descriptor = known != nullptr ? connection.descriptor(*known) : -1;
  while (!bytes.empty()) {
    const ssize_t sent = descriptor >= 0 ? send(descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL) : -1;
    if (sent < 0 && (descriptor < 0 || errno != EINTR)) return void(shared_board = nullptr);
    if (sent > 0) bytes = bytes.subspan(sent);
  }
}

}  // namespace fftscope::record
