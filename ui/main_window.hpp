#pragma once

#include <QMainWindow>

#include "ui/docks.hpp"
#include "ui/exporter.hpp"
#include "ui/model/engine_list.hpp"
#include "ui/model/finder.hpp"
#include "ui/opener.hpp"

namespace fftscope::ui {

class ControlPanel;
class FigureView;
class Inspector;
class MeasurePanel;

/// Wires the parts together, and nothing else.
class MainWindow : public QMainWindow {
  Q_OBJECT

 public:
  MainWindow();
  ~MainWindow() override;

  [[nodiscard]] Workspace& workspace() { return workspace_; }
  [[nodiscard]] Opener& opener() { return opener_; }
  /// Whether anything is still to be computed, drawn or saved.
  [[nodiscard]] bool busy() const;
  [[nodiscard]] bool saving() const { return exporter_.busy(); }

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void addCentre();
  QMenu& addMenu(const QString& title);
  void addSources();
  void addSides();
  void addModes();
  void addDisplay();
  void addChecks();
  void showMachines(const std::string& toConnect);
  void step(int steps);
  void nudge(int direction);
  void escape();

  Workspace workspace_;
  EngineList engines_{workspace_.document().machines()};
  Finder finder_{workspace_};
  Talk talk_{workspace_.document()};
  Opener opener_{*this, workspace_.document(), talk_};
  Exporter exporter_{*this, workspace_};
  Docks docks_{*this, workspace_};
  FigureView* figure_;
  ControlPanel* controls_;
  Inspector* inspector_;
  MeasurePanel* measures_;
  QToolBar* bar_;
};

/// The application's name, icon, locale and theme. Call it once, before the first window.
void prepareApplication();

}  // namespace fftscope::ui
