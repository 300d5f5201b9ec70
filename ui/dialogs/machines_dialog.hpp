#pragma once

#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "ui/model/machine_list.hpp"

namespace fftscope::ui {

/// Adds other machines, and shows how each one's link is and which GPUs it has.
class MachinesDialog : public QDialog {
  Q_OBJECT

 public:
  /// It deletes itself when it is closed.
  MachinesDialog(QWidget* parent, MachineList& machines);

  /// Selects a known machine, and connects to it.
  void connectTo(const std::string& name);

 private:
  /// Shows what `action` throws.
  void attempt(const std::function<void()>& action);
  void refresh();
  void showSelected();

  MachineList& machines_;
  std::string selected_;
  QLineEdit* typed_ = new QLineEdit;
  QTreeWidget* table_ = new QTreeWidget;
  QPlainTextEdit* details_ = new QPlainTextEdit;
  QPushButton* connect_ = new QPushButton;
  QPushButton* cancel_ = new QPushButton;
  QPushButton* forget_ = new QPushButton(tr("Forget"));
};

}  // namespace fftscope::ui
