#pragma once

#include <QMainWindow>

#include "ui/commands/menus.hpp"

namespace fftscope::ui {

class Inspector;
class ProgramPanel;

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
  void addMenus();
  void connectParts();
  void askToSaveTalk();

  Workspace workspace_;
  Commands commands_{*this, workspace_};
  EngineList engines_{workspace_.document().machines()};
  Finder finder_{workspace_};
  Talk talk_{workspace_.document()};
  DataListModel dataModel_{workspace_.document()};
  ProgramRun program_{workspace_};
  Clipboard clipboard_;
  Opener opener_{*this, workspace_.document(), talk_, dataModel_};
  Exporter exporter_{*this, workspace_};
  Docks docks_{*this, workspace_};
  ControlPanel* controls_;
  ProgramPanel* programPanel_;
  Inspector* inspector_;
  Centre* centre_;
  WindowParts parts_{*this,   workspace_, commands_, opener_, exporter_,  clipboard_, talk_,
                     finder_, engines_,   program_,  docks_,  *controls_, *centre_};
};

/// The application's name, icon, locale and theme. Call it once, before the first window.
void prepareApplication();

}  // namespace fftscope::ui
