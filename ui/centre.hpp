#pragma once

#include "ui/commands/commands.hpp"
#include "ui/docks.hpp"
#include "ui/model/finder.hpp"
#include "ui/model/talk.hpp"
#include "ui/program/program_run.hpp"

namespace fftscope::ui {

class ControlPanel;
class Drawer;
class FigureView;
class Filmstrip;
class MeasurePanel;
class NoticeBar;
class PresenterBar;
class SliceBar;
class StageStrip;
class VerdictBar;

/// The middle of the window: the verdict over the pictures, and the bars and panels that the present
/// Docks::Use needs.
class Centre : public QWidget {
  Q_OBJECT

 public:
  Centre(Workspace& workspace, Commands& commands, Docks& docks, Finder& finder, Talk& talk,
         ProgramRun& program, const ControlPanel& controls);

  [[nodiscard]] FigureView& figure() const { return *figure_; }
  [[nodiscard]] NoticeBar& noticeBar() const { return *notice_; }
  [[nodiscard]] VerdictBar& verdictBar() const { return *verdict_; }
  [[nodiscard]] bool busy() const;
  void showSlides();

 private:
  void arrange();
  void refreshPresenter();

  Workspace& workspace_;
  Docks& docks_;
  const Talk& talk_;
  const ProgramRun& program_;
  const ControlPanel& controls_;
  QWidget* pictures_ = new QWidget;
  QWidget* tools_ = new QWidget;

  NoticeBar* notice_;
  VerdictBar* verdict_;
  StageStrip* stages_;
  FigureView* figure_;
  SliceBar* slices_;
  QWidget* cards_;
  PresenterBar* presenter_;
  Drawer* drawer_;
  QWidget* source_;
  QWidget* output_;
  QWidget* timeline_;
  MeasurePanel* measures_;
  Filmstrip* slides_;
};

}  // namespace fftscope::ui
