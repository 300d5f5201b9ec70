#include "core/record/receive/listener.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <random>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

constexpr std::size_t most_waiting_bytes = std::size_t{32} << 20U;

std::size_t bytes_of(const ReportedCall& call) {
  // What surrounds the values of a small call takes more memory than they do.
  constexpr std::size_t overhead = 8192;
  return overhead + call.data.bytes();
}

}  // namespace

Listener::Listener(record::Board& board)
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)),
      finishing_(eventfd(0, EFD_CLOEXEC)),
      program_{.has_replies = board.has_replies} {
  fmt::format("fftscope-{}-{:x}", getpid(), std::random_device()())
      .copy(board.socket_name.data(), board.socket_name.size());
  sockaddr_un address{.sun_family = AF_UNIX};
  std::memcpy(address.sun_path + 1, board.socket_name.data(), board.socket_name.size());
  if (bind(socket_.number(), reinterpret_cast<sockaddr*>(&address), sizeof(address)) != 0 ||
      listen(socket_.number(), SOMAXCONN) != 0 || finishing_.number() < 0)
    throw Error(fmt::format("The recorder's socket cannot be made: {}.", std::strerror(errno)));
  acceptor_ = std::jthread(&Listener::accept_clients, this);
}

Listener::~Listener() {
  {
    const std::scoped_lock lock(mutex_);
    is_abandoned_ = true;
  }
  changed_.notify_all();
  finish();
  acceptor_.join();
}

void Listener::finish() {
  program_.has_ended = true;
  eventfd_write(finishing_.number(), 1);
}

void Listener::admit(Descriptor socket) {
  // Any user of this machine can reach a socket in the abstract namespace.
  ucred peer{};
  socklen_t size = sizeof(peer);
  if (getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid())
    return;
  const std::scoped_lock lock(mutex_);
  std::erase_if(clients_, [](const Client& client) { return !client.socket; });
  std::erase_if(memories_, [](const auto& memory) {
    return memory.second.use_count() == 1 && kill(memory.first, 0) != 0;
  });
  std::shared_ptr<ProcessMemory>& memory = memories_[peer.pid];
  if (!memory) memory = std::make_shared<ProcessMemory>();
  Client& client = clients_.emplace_back(Client{std::make_shared<RecorderSocket>(std::move(socket))});
  client.reader = std::jthread(&Listener::read_calls, this, std::ref(client), memory);
}

void Listener::accept_clients() {
  constexpr int checking_ms = 1000;
  for (bool is_finishing = false; !is_finishing;) {
    std::array watched{pollfd{socket_.number(), POLLIN}, pollfd{finishing_.number(), POLLIN}};
    poll(watched.data(), watched.size(), checking_ms);
    is_finishing = watched[1].revents != 0;
    for (int socket = 0; (socket = accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;)
      admit(Descriptor(socket));
    if (program_.distributed.drop_stale(false)) has_missed_ranks_ = true;
  }
  socket_ = Descriptor();
  std::unique_lock lock(mutex_);
  // A process that the program left running is recorded no further.
  for (const Client& client : clients_) {
    if (client.socket) client.socket->shut_down();
  }
  changed_.wait(lock, [this] {
    return std::ranges::none_of(clients_, [](const Client& client) { return client.socket != nullptr; });
  });
  if (program_.distributed.drop_stale(true)) has_missed_ranks_ = true;
  has_read_all_ = true;
  changed_.notify_all();
}

void Listener::read_calls(Client& client, const std::shared_ptr<ProcessMemory>& memory) {
  try {
    ThreadReader reader(client.socket, memory, program_);
    bool has_called = false;
    while (std::optional<ReportedCall> call = reader.next()) {
      if (!std::exchange(has_called, true)) ++threads_;
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return waiting_bytes_ < most_waiting_bytes || is_abandoned_; });
      if (is_abandoned_) break;
      waiting_bytes_ += bytes_of(*call);
      waiting_.push_back(std::move(*call));
      if (waiting_.size() == 1) changed_.notify_all();
    }
  } catch (const std::exception&) {
    // The board has counted the calls that are lost with this connection.
  }
  client.socket->shut_down();
  const std::scoped_lock lock(mutex_);
  client.socket = nullptr;
  changed_.notify_all();
}

std::optional<ReportedCall> Listener::next(std::chrono::milliseconds longest_wait) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, longest_wait, [this] { return !waiting_.empty() || has_read_all_; });
  if (waiting_.empty()) return std::nullopt;
  ReportedCall call = std::move(waiting_.front());
  waiting_.pop_front();
  // Readers go on in bursts, which takes far fewer switches between threads.
  const bool was_over_half = waiting_bytes_ >= most_waiting_bytes / 2;
  waiting_bytes_ -= bytes_of(call);
  if (was_over_half && waiting_bytes_ < most_waiting_bytes / 2) changed_.notify_all();
  return call;
}

bool Listener::is_done() const {
  const std::scoped_lock lock(mutex_);
  return has_read_all_ && waiting_.empty();
}

}  // namespace fftscope
