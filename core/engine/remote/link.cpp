#include "core/engine/remote/link.hpp"

#include <fmt/format.h>

#include "core/engine/remote/transport.hpp"

namespace fftscope::remote {

std::shared_ptr<Link> Link::open(const Machine& machine, std::chrono::duration<double> timeout) {
  auto link = std::make_shared<Link>();
  std::thread([=] {
    try {
      link->listen(machine, timeout);
    } catch (const ProtocolError& error) {
      link->close(fmt::format(
          "The stream from {} is garbled: {}. Nothing but fftscope-cli serve may write to it, "
          "only one may be started (srun -n 1), and no terminal may lie on its way (ssh -t, srun --pty).",
          machine.name, error.what()));
    } catch (...) {
      link->close(message_of(std::current_exception()));
    }
  }).detach();
  return link;
}

void Link::listen(const Machine& machine, std::chrono::duration<double> timeout) {
  Transport transport(machine, timeout, stop_.get_token());
  Descriptor input = transport.await_greeting([&](const LinkStatus& status) {
    const std::scoped_lock lock(mutex_);
    if (status_.state != LinkState::lost) status_ = status;
  });
  {
    const std::scoped_lock lock(mutex_);
    if (status_.state == LinkState::lost) return;
    status_ = {LinkState::ready};
    writer_.emplace(std::move(input), [] {});  // Reading then finds out why.
    for (Message& message : std::exchange(unsent_, {})) send(std::move(message));
  }
  const std::function<void()> ping = [&] {
    const std::scoped_lock lock(mutex_);
    send({Topic::ping});
  };
  for (;;) deliver(read_message([&](std::span<std::byte> target) { transport.read(target, ping); }));
}

void Link::deliver(Message message) {
  constexpr std::size_t most_unread = 256;
  const std::scoped_lock lock(mutex_);
  const auto inbox = inboxes_.find(message.exchange);
  if (inbox == inboxes_.end()) return;
  if (inbox->second.size() == most_unread) throw ProtocolError("it holds more messages than were asked for");
  inbox->second.push_back(std::move(message));
  changed_.notify_all();
}

LinkStatus Link::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Link::close(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  if (status_.state != LinkState::lost) status_ = {LinkState::lost, reason};
  stop_.request_stop();
  writer_.reset();
  unsent_.clear();
  changed_.notify_all();
}

void Link::send(Message message) {
  if (writer_) {
    writer_->send(std::move(message));
  } else if (status_.state != LinkState::lost) {
    unsent_.push_back(std::move(message));
  }
}

void Link::send_operands(const std::map<ArrayKey, Storage>& operands) {
  constexpr std::size_t usually_kept = 4;
  for (const auto& [key, bytes] : operands) {
    if (operands_.remove(key) == 0) {
      for (; operands_.size() >= std::max(usually_kept, operands.size()); operands_.pop_back())
        send({.topic = Topic::forget, .body = operands_.back()});
      send({.topic = Topic::operand, .key = key, .bytes = bytes});
    }
    operands_.push_front(key);
  }
}

Exchange::Exchange(std::shared_ptr<Link> link, Topic topic, Json request,
                   const std::map<ArrayKey, Storage>& operands)
    : link_(std::move(link)) {
  const std::scoped_lock lock(link_->mutex_);
  number_ = ++link_->exchanges_;
  link_->inboxes_[number_];
  if (operands.size() > most_operands)
    throw EngineError("Another machine takes at most " + counted(most_operands, "file") +
                      " for one experiment.");
  link_->send_operands(operands);
  link_->send({topic, number_, std::move(request)});
}

Exchange::~Exchange() {
  const std::scoped_lock lock(link_->mutex_);
  link_->inboxes_.erase(number_);
  link_->send({Topic::close, number_});
}

void Exchange::send(Topic topic, Json body) {
  const std::scoped_lock lock(link_->mutex_);
  link_->send({topic, number_, std::move(body)});
}

bool Exchange::has_message() const {
  const std::scoped_lock lock(link_->mutex_);
  return !link_->inboxes_.at(number_).empty();
}

Message Exchange::receive(const std::stop_token& stop) {
  std::unique_lock lock(link_->mutex_);
  std::deque<Message>& inbox = link_->inboxes_.at(number_);
  link_->changed_.wait(lock, stop, [&] { return !inbox.empty() || link_->status_.state == LinkState::lost; });
  throw_if_stopped(stop);
  if (inbox.empty()) throw EngineError(link_->status_.detail);
  Message message = std::move(inbox.front());
  inbox.pop_front();
  if (message.topic == Topic::error) throw EngineError(message.body.get<std::string>());
  return message;
}

}  // namespace fftscope::remote
