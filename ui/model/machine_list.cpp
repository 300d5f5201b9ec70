#include "ui/model/machine_list.hpp"

#include "core/engine/remote/name_ranges.hpp"
#include "core/engine/remote/remote_engines.hpp"

namespace fftscope::ui {

MachineList::MachineList(std::shared_ptr<Machines> machines) : machines_(std::move(machines)) {
  connect(&poll_, &QTimer::timeout, this, &MachineList::poll);
  poll_.start(100);
}

void MachineList::list(const Machine& machine) {
  for (const std::string& name : expand_ranges(machine.name))
    entries_[name].machine = {name, machine.command};
}

void MachineList::load() {
  for (const Machine& machine : saved_machines()) list(machine);
  for (const Machine& machine : machines_->defined()) list(machine);
  Q_EMIT changed();
}

std::string MachineList::add(const std::string& text) {
  const Machine typed = Machine::parse(text);
  const std::vector<std::string> names = expand_ranges(typed.name);
  for (const std::string& name : names) {
    // A name that is known already keeps its command.
    const Machine machine =
        typed.command.empty() ? machine_named(name, machines_->defined()) : Machine{name, typed.command};
    save_machine(machine);
    machines_->define(machine);
    list(machine);
    connectTo(name);
  }
  return names.front();
}

void MachineList::connectTo(const std::string& name) {
  machines_->connect(name);
  entries_[name].status.reset();
  poll();
}

void MachineList::cancel(const std::string& name) {
  machines_->disconnect(name);
  poll();
}

void MachineList::forget(const std::string& name) {
  forget_machine(name);
  machines_->forget(name);
  entries_.erase(name);
  Q_EMIT changed();
}

void MachineList::poll() {
  bool anyChanged = false;
  for (const auto& [name, status] : machines_->statuses()) {
    Entry& entry = entries_[name];
    if (std::exchange(entry.status, status) == status) continue;
    anyChanged = true;
    entry.machine.name = name;
    entry.devices.reset();
    if (!entry.is(LinkState::ready)) continue;
    askForDevices(name);
    Q_EMIT becameReady(name);
  }
  if (anyChanged) Q_EMIT changed();
}

void MachineList::askForDevices(const std::string& name) {
  // If it fails the link is lost, which the next poll shows.
  deviceQueries_[name].start([this, name, machines = machines_](const LatestJob::Context& context) {
    context.deliver([this, name, devices = remote_devices(*machines, name, context.stop)] {
      if (!entries_.contains(name)) return;
      entries_[name].devices = devices;
      Q_EMIT changed();
    });
  });
}

}  // namespace fftscope::ui
