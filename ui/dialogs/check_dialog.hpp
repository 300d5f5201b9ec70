#pragma once

#include <QBoxLayout>
#include <QDialog>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

#include "core/run/engine_pool.hpp"
#include "ui/model/latest_job.hpp"

namespace fftscope::ui {

class Plot;

/// The frame that every check shares: its options, a plot, a sentence, progress, Run and Cancel.
class CheckDialog : public QDialog {
  Q_OBJECT

 public:
  CheckDialog(QWidget* parent, std::shared_ptr<Machines> machines, const QString& title,
              const QString& purpose, const QString& xLabel, const QString& yLabel);

  void addOption(const QString& label, QWidget* widget, int stretch = 0);
  /// For what can be done with a result. It is enabled once there is one.
  QPushButton* addAction(const QString& name, const QString& text);
  /// `prepare` reads the options each time that Run is pressed.
  void setWork(std::function<LatestJob::Work(const std::shared_ptr<EnginePool>&)> prepare) {
    prepare_ = std::move(prepare);
  }

  [[nodiscard]] Plot& plot() const { return *plot_; }
  /// Without a total, the bar only shows that work goes on.
  void setProgress(const QString& text, std::size_t done = 0, std::size_t total = 0);
  void setResult(const QString& text);

 private:
  void toggle();

  QHBoxLayout* options_ = new QHBoxLayout;
  QHBoxLayout* buttons_ = new QHBoxLayout;
  Plot* plot_;
  QLabel* summary_;
  QProgressBar* progress_ = new QProgressBar;
  QPushButton* run_ = new QPushButton(tr("Run"));
  std::vector<QPushButton*> actions_;
  std::function<LatestJob::Work(const std::shared_ptr<EnginePool>&)> prepare_;
  /// Its own engines, so that the window's stay free.
  std::shared_ptr<EnginePool> pool_;
  LatestJob job_;
};

}  // namespace fftscope::ui
