#pragma once

#include <QComboBox>

#include "ui/model/document.hpp"
#include "ui/model/engine_list.hpp"

namespace fftscope::ui {

/// Makes side A or B a live engine, a captured run or a file.
class SideChooser : public QComboBox {
  Q_OBJECT

 public:
  /// `which` is 0 for A and 1 for B.
  SideChooser(Document& document, const EngineList& engines, int which);

 Q_SIGNALS:
  void fileWanted(std::size_t side);
  void libraryWanted(std::size_t side);
  /// The name is empty for a new machine.
  void machineWanted(const std::string& name);

 private:
  /// The place among the request's sides of the one that is shown as A (0) or as B (1).
  [[nodiscard]] std::size_t side(int which) const;
  void add(const QString& label, std::function<void()> choose);
  void setSide(const Side& chosen);
  void askForName();
  void refresh();

  Document& document_;
  const EngineList& engines_;
  int which_;
  QStringList labels_;
  std::vector<std::function<void()>> choices_;
};

}  // namespace fftscope::ui
