#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>

#include "core/engine/remote/link_status.hpp"
#include "core/engine/remote/machine.hpp"

namespace fftscope {
namespace remote {
class ArrayStore;
class Link;
}  // namespace remote

/// The connections to other machines. Only `connect` starts a user's command, and it is called only for what
/// the user has typed or chosen. So an engine that a file names reaches no machine that is not connected
/// already. Thread-safe.
class Machines {
 public:
  static constexpr std::chrono::duration<double> default_timeout{20};

  Machines();
  Machines(const Machines&) = delete;
  Machines& operator=(const Machines&) = delete;
  ~Machines();

  /// How long a machine may be silent before its link counts as lost.
  void set_timeout(std::chrono::duration<double> timeout);
  /// Takes the place of a saved machine of that name. It starts nothing.
  void define(const Machine& machine);
  /// Returns at once. A link by the same command that is not lost stays as it is. Throws InputError.
  void connect(const std::string& name);
  /// Connects the machines that these engines are on.
  void connect_for(const std::vector<std::string>& engines);
  void disconnect(const std::string& name);
  /// Disconnects it, and drops its definition.
  void forget(const std::string& name);

  [[nodiscard]] std::vector<Machine> defined() const;
  /// Of each machine that was ever connected.
  [[nodiscard]] std::map<std::string, LinkStatus> statuses() const;

  /// Throws EngineError if the machine was never connected.
  [[nodiscard]] std::shared_ptr<remote::Link> link(const std::string& name) const;
  /// The link to an engine in another process. A process of our own is started if it is not running, one for
  /// each `occurrence` of the engine's name.
  std::shared_ptr<remote::Link> link_to_engine(const std::string& engine, int occurrence = 0);
  [[nodiscard]] const std::shared_ptr<remote::ArrayStore>& arrays() const { return arrays_; }

 private:
  struct Entry {
    Machine machine;
    std::shared_ptr<remote::Link> link;
  };

  mutable std::mutex mutex_;
  std::chrono::duration<double> timeout_ = default_timeout;
  std::vector<Machine> defined_;
  std::map<std::string, Entry> entries_;
  std::map<std::pair<std::string, int>, std::shared_ptr<remote::Link>> own_processes_;
  std::shared_ptr<remote::ArrayStore> arrays_;
};

}  // namespace fftscope
