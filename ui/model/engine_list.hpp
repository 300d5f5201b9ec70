#pragma once

#include <QString>

#include "ui/model/machine_list.hpp"

namespace fftscope::ui {

/// The engines that can be chosen here and on connected machines. The GPUs join once they have been looked
/// for.
class EngineList : public QObject {
  Q_OBJECT

 public:
  struct Entry {
    std::string engine;
    QString label;
  };

  explicit EngineList(std::shared_ptr<Machines> machines);

  /// Does nothing after the first call.
  void discover();
  [[nodiscard]] std::vector<Entry> entries() const;
  [[nodiscard]] MachineList& machines() { return machines_; }
  [[nodiscard]] const MachineList& machines() const { return machines_; }
  [[nodiscard]] QString description() const;
  /// This machine's devices. Nothing until they have been looked for.
  [[nodiscard]] const std::optional<Devices>& here() const { return here_; }

 Q_SIGNALS:
  void changed();

 private:
  MachineList machines_;
  std::optional<Devices> here_;
  bool started_ = false;
  LatestJob job_;
};

}  // namespace fftscope::ui
