#pragma once

#include <QPushButton>
#include <QToolButton>

#include "ui/commands/commands.hpp"
#include "ui/widgets/elided_label.hpp"
#include "ui/widgets/gauge.hpp"

namespace fftscope::ui {

/// One headline, one gauge and one button for the next step. The prose is under Details.
class VerdictBar : public QWidget {
  Q_OBJECT

 public:
  VerdictBar(Workspace& workspace, Commands& commands);
  /// In a talk it has no buttons.
  void setPresenting(bool presenting);

 Q_SIGNALS:
  /// The user wants to change something that was inferred. This is the name of its control.
  void controlWanted(const QString& name);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QLayout* detailsLayout();
  /// The whole series' comparison if one is open, and otherwise the document's. Null if there is none yet.
  [[nodiscard]] const Comparison* verdict() const;
  [[nodiscard]] bool isUpToDate() const;
  [[nodiscard]] bool canRunAgain() const;
  void refresh();
  void refreshDetails();
  void takeNextStep();
  void follow(const QString& link);

  Workspace& workspace_;
  Commands& commands_;
  QLabel* symbol_;
  QLabel* headline_;
  ElidedLabel* finding_ = new ElidedLabel("finding");
  Gauge* gauge_ = new Gauge;
  QPushButton* next_;
  QToolButton* disclosure_;
  QWidget* details_ = new QWidget;
  QLabel* prose_;
  QLabel* assumed_;
  QPushButton* undo_;
  QPushButton* accept_;
  QPushButton* worst_;
  QColor colour_;
  bool presenting_ = false;
};

}  // namespace fftscope::ui
