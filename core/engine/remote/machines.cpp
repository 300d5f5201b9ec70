#include "core/engine/remote/machines.hpp"

#include <fmt/format.h>

#include <set>

#include "core/engine/engine_name.hpp"
#include "core/engine/remote/array_store.hpp"
#include "core/engine/remote/link.hpp"

namespace fftscope {
namespace {

std::string disconnected(const std::string& name) { return fmt::format("{} was disconnected.", name); }

}  // namespace

Machines::Machines() : arrays_(std::make_shared<remote::ArrayStore>()) {}

Machines::~Machines() {
  for (const auto& [name, entry] : entries_) entry.link->close(disconnected(name));
  for (const auto& [key, link] : own_processes_) link->close(disconnected(key.first));
}

void Machines::set_timeout(std::chrono::duration<double> timeout) {
  if (!(timeout.count() >= 1)) throw InputError("--timeout needs 1 second or more.");
  const std::scoped_lock lock(mutex_);
  timeout_ = timeout;
}

void Machines::define(const Machine& machine) {
  const std::scoped_lock lock(mutex_);
  defined_.push_back(machine);
}

void Machines::connect(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const Machine machine = machine_named(name, defined_);
  if (const auto found = entries_.find(machine.name); found != entries_.end()) {
    const Entry& entry = found->second;
    if (entry.machine.command == machine.command && entry.link->status().state != LinkState::lost) return;
    entry.link->close(disconnected(machine.name));
  }
  entries_[machine.name] = {machine, remote::Link::open(machine, timeout_)};
}

void Machines::connect_for(const std::vector<std::string>& engines) {
  // Every name is checked before any command starts.
  std::set<std::string> names;
  for (const std::string& engine : engines) names.insert(EngineName::parse(engine).machine);
  names.erase("");
  for (const std::string& name : names) connect(name);
}

void Machines::disconnect(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = entries_.find(name); found != entries_.end())
    found->second.link->close(disconnected(name));
}

void Machines::forget(const std::string& name) {
  disconnect(name);
  const std::scoped_lock lock(mutex_);
  entries_.erase(name);
  std::erase_if(defined_, [&](const Machine& machine) { return machine.name == name; });
}

std::vector<Machine> Machines::defined() const {
  const std::scoped_lock lock(mutex_);
  return defined_;
}

std::map<std::string, LinkStatus> Machines::statuses() const {
  const std::scoped_lock lock(mutex_);
  std::map<std::string, LinkStatus> statuses;
  for (const auto& [name, entry] : entries_) statuses[name] = entry.link->status();
  return statuses;
}

std::shared_ptr<remote::Link> Machines::link_to_engine(const std::string& engine, int occurrence) {
  // Compiling one kernel has taken half of the usual timeout.
  constexpr int timeouts_of_a_call = 5;
  if (const std::string machine = EngineName::machine_of(engine); !machine.empty()) return link(machine);
  const std::scoped_lock lock(mutex_);
  const std::pair key(engine, occurrence);
  if (!own_processes_.contains(key) || own_processes_.at(key)->status().state == LinkState::lost)
    own_processes_[key] = remote::Link::open(
        Machine::own_process(engine,
                             std::chrono::ceil<std::chrono::seconds>(std::min<std::chrono::duration<double>>(
                                 timeouts_of_a_call * timeout_, std::chrono::days(1)))),
        timeout_);
  return own_processes_.at(key);
}

std::shared_ptr<remote::Link> Machines::link(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(name);
  if (found == entries_.end())
    throw EngineError(
        fmt::format("{} is not connected. fftscope never connects to a machine that only a file names, so "
                    "name it in --engines or add it in the window.",
                    name));
  return found->second.link;
}

}  // namespace fftscope
