#pragma once

#include "ui/commands/commands.hpp"
#include "ui/model/engine_list.hpp"
#include "ui/model/finder.hpp"
#include "ui/opener.hpp"
#include "ui/widgets/data_list.hpp"
#include "ui/widgets/value_slider.hpp"

namespace fftscope::ui {

class Fold;
class KspaceTools;
class StepStack;

/// The data, the sides, and the steps or the axes. Everything else is folded away below them.
class ControlPanel : public QWidget {
  Q_OBJECT

 public:
  ControlPanel(Workspace& workspace, Commands& commands, Opener& opener, DataListModel& dataModel,
               Finder& finder, EngineList& engines);

  /// The slider that the arrow keys move, which is that of the filter that is on, or else of a step. Null if
  /// there is neither.
  [[nodiscard]] ValueSlider* leadingSlider() const;
  [[nodiscard]] const DataList& dataList() const { return *data_; }
  /// Unfolds the control with this name, and opens it.
  void offer(const QString& name);

 Q_SIGNALS:
  /// The name is empty for a new machine.
  void machineWanted(const std::string& name);

 private:
  QWidget* dataButtons(Commands& commands);
  QWidget* sideChoosers(Commands& commands, Opener& opener, EngineList& engines);
  void refresh();

  Workspace& workspace_;
  DataList* data_;
  /// By their commands' names.
  std::map<QString, QWidget*> buttons_;
  QWidget* sides_;
  QWidget* axes_;
  StepStack* steps_;
  KspaceTools* tools_;
  Fold* edits_;
  Fold* scan_;
  Fold* advanced_;
};

}  // namespace fftscope::ui
