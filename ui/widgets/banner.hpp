#pragma once

#include <QLabel>
#include <QPushButton>

#include "ui/model/workspace.hpp"

namespace fftscope::ui {

/// The verdict as a sentence, with its cause and what can be done about it; above it, a caption or an error.
class Banner : public QWidget {
  Q_OBJECT

 public:
  explicit Banner(Workspace& workspace);

 Q_SIGNALS:
  void offerTaken(const OpenRequest& toOpen);
  /// The user wants to change an option that was inferred, such as "--norm".
  void optionWanted(const QString& option);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void refresh();
  void refreshNotice();
  void follow(const QString& link);

  Workspace& workspace_;
  QLabel* notice_;
  QPushButton* offer_;
  QWidget* plate_ = new QWidget;
  QLabel* symbol_;
  QLabel* sentence_ = new QLabel;
  QLabel* assumed_;
  QPushButton* undo_;
  QPushButton* accept_;
  QPushButton* worst_;
  QPushButton* rerun_;
  QColor colour_;
};

}  // namespace fftscope::ui
