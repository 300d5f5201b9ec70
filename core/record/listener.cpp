#include "core/record/listener.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "core/array/error.hpp"
#include "core/formats/samples.hpp"
#include "core/record/recording.hpp"

namespace fftscope {
namespace {

constexpr std::size_t most_waiting_bytes = std::size_t{32} << 20U;

bool receive(int socket, void* target, std::size_t bytes) {
  for (auto* next = static_cast<std::byte*>(target); bytes > 0;) {
    const ssize_t got = recv(socket, next, bytes, MSG_WAITALL);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    next += std::max<ssize_t>(got, 0);
    bytes -= std::max<ssize_t>(got, 0);
  }
  return true;
}

/// Passes over bytes for which there is no memory, so that the calls after them can still be read.
void discard(int socket, std::size_t bytes) {
  std::array<std::byte, 1U << 14U> piece{};
  while (bytes > 0 && receive(socket, piece.data(), std::min(bytes, piece.size())))
    bytes -= std::min(bytes, piece.size());
}

/// Empty if the program ends first, or if the array does not fit into memory, which `call` is told.
Array receive_array(int socket, const Shape& shape, bool is_complex, ReportedCall& call) {
  const record::Number number = call.start.signature.number;
  const SampleType type{
      number == record::Number::bf16 ? SampleType::Kind::bfloat16 : SampleType::Kind::floating,
      record::bytes_of(number), is_complex ? Field::complex : Field::real};
  std::size_t unread = element_count(shape) * type.bytes();
  try {
    const Storage bytes = allocate_host(unread);
    return receive(socket, bytes.get(), std::exchange(unread, 0)) ? decode_samples(bytes, 0, shape, type)
                                                                  : Array();
  } catch (const OutOfMemory&) {
    discard(socket, unread);
    call.was_too_large = true;
    return {};
  }
}

/// A program with a stray pointer can send anything.
bool is_sound(const record::CallStart& start) {
  const record::Signature& signature = start.signature;
  if (signature.rank < (start.has_arrays ? 1 : 0) || signature.rank > record::most_axes ||
      signature.kind > record::Kind::dst4 || signature.number > record::Number::bf16 || signature.batch < 1)
    return false;
  auto points = static_cast<double>(signature.batch);
  for (int axis = 0; axis < signature.rank; ++axis)
    points *= signature.lengths.at(axis) > 0 ? static_cast<double>(signature.lengths.at(axis)) : HUGE_VAL;
  return points < 0x1p40;
}

std::optional<ReportedCall> receive_call(int socket) {
  ReportedCall call;
  if (!receive(socket, &call.start, sizeof(call.start)) || !is_sound(call.start)) return std::nullopt;
  const record::Signature& signature = call.start.signature;
  if (call.start.has_arrays)
    call.input = receive_array(socket, input_shape(signature), has_complex_input(signature.kind), call);
  if (record::CallEnd end; receive(socket, &end, sizeof(end))) call.end = end;
  if (call.start.has_arrays && call.end && call.end->status == 0)
    call.output = receive_array(socket, output_shape(signature), has_complex_output(signature.kind), call);
  if (call.was_too_large) call.input = call.output = {};
  return call;
}

std::size_t bytes_of(const ReportedCall& call) {
  return sizeof(call) + call.input.bytes().size() + call.output.bytes().size();
}

}  // namespace

Listener::Listener(record::Board& board)
    : socket_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)),
      finishing_(eventfd(0, EFD_CLOEXEC)) {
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

void Listener::finish() const { eventfd_write(finishing_.number(), 1); }

void Listener::admit(Descriptor socket) {
  // Any user of this machine can reach a socket in the abstract namespace.
  ucred peer{};
  socklen_t size = sizeof(peer);
  if (getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid())
    return;
  const std::scoped_lock lock(mutex_);
  std::erase_if(clients_, [](const Client& client) { return client.has_left; });
  Client& client = clients_.emplace_back();
  client.socket = std::move(socket);
  ++clients_seen_;
  client.reader = std::jthread(&Listener::read_calls, this, std::ref(client));
}

void Listener::accept_clients() {
  for (bool is_finishing = false; !is_finishing;) {
    std::array watched{pollfd{socket_.number(), POLLIN}, pollfd{finishing_.number(), POLLIN}};
    poll(watched.data(), watched.size(), -1);
    is_finishing = watched[1].revents != 0;
    for (int socket = 0; (socket = accept4(socket_.number(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0;)
      admit(Descriptor(socket));
  }
  socket_ = Descriptor();
  std::unique_lock lock(mutex_);
  // A process that the program left running is recorded no further.
  for (const Client& client : clients_) {
    if (!client.has_left) shutdown(client.socket.number(), SHUT_RD);
  }
  changed_.wait(lock, [this] { return std::ranges::all_of(clients_, &Client::has_left); });
  is_done_ = true;
  changed_.notify_all();
}

void Listener::read_calls(Client& client) {
  while (std::optional<ReportedCall> call = receive_call(client.socket.number())) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return waiting_bytes_ < most_waiting_bytes || is_abandoned_; });
    if (is_abandoned_) break;
    waiting_bytes_ += bytes_of(*call);
    waiting_.push_back(std::move(*call));
    changed_.notify_all();
  }
  const std::scoped_lock lock(mutex_);
  client.socket = Descriptor();
  client.has_left = true;
  changed_.notify_all();
}

std::optional<ReportedCall> Listener::next() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !waiting_.empty() || is_done_; });
  if (waiting_.empty()) return std::nullopt;
  ReportedCall call = std::move(waiting_.front());
  waiting_.pop_front();
  waiting_bytes_ -= bytes_of(call);
  changed_.notify_all();
  return call;
}

}  // namespace fftscope
