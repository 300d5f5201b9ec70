#pragma once

#include <QTimer>

#include "core/engine/remote/machines.hpp"
#include "core/run/devices.hpp"
#include "ui/model/latest_job.hpp"

namespace fftscope::ui {

/// The other machines that the user has named, how their links are, and what they compute on.
class MachineList : public QObject {
  Q_OBJECT

 public:
  struct Entry {
    Machine machine;
    /// Nothing until it is first connected.
    std::optional<LinkStatus> status;
    /// Nothing until it has answered.
    std::optional<Devices> devices;

    [[nodiscard]] bool is(LinkState state) const { return status && status->state == state; }
    [[nodiscard]] bool isConnected() const { return status && !is(LinkState::lost); }
  };

  explicit MachineList(std::shared_ptr<Machines> machines);

  /// Reads the settings file. This and the next three throw InputError.
  void load();
  /// Saves a host or a `NAME=COMMAND`, and connects to it. Returns the first name that it stands for.
  std::string add(const std::string& text);
  void connectTo(const std::string& name);
  void forget(const std::string& name);
  void cancel(const std::string& name);

  [[nodiscard]] const std::map<std::string, Entry>& entries() const { return entries_; }

 Q_SIGNALS:
  void changed();
  void becameReady(const std::string& name);

 private:
  void list(const Machine& machine);
  void poll();
  void askForDevices(const std::string& name);

  std::shared_ptr<Machines> machines_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, LatestJob> deviceQueries_;
  QTimer poll_;
};

}  // namespace fftscope::ui
