#include "ui/dialogs/machines_dialog.hpp"

#include <QtWidgets>

#include "core/array/error.hpp"
#include "ui/look/controls.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

MachinesDialog::MachinesDialog(QWidget* parent, MachineList& machines)
    : QDialog(parent), machines_(machines) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Other machines"));
  QLabel* purpose = plainLabel(
      "purpose",
      tr("Type an ssh host that has fftscope-cli, or a name and the command that starts the server "
         "there. Its engines can then be chosen as A and B."));
  purpose->setWordWrap(true);
  typed_->setObjectName("machine");
  typed_->setPlaceholderText(tr("gpu1, or a100=ssh login srun --gpus=a100:1 fftscope-cli serve"));
  auto* add = new QPushButton(tr("Add"));
  add->setDefault(true);
  auto* done = new QPushButton(tr("Close"));
  table_->setObjectName("machines");
  table_->setHeaderLabels({tr("Machine"), tr("State"), tr("Reached by")});
  table_->setRootIsDecorated(false);
  table_->setColumnWidth(0, 150);
  table_->setColumnWidth(1, 120);
  details_->setObjectName("details");
  details_->setReadOnly(true);
  add->setObjectName("add");
  connect_->setObjectName("connect");
  cancel_->setObjectName("cancelLink");
  forget_->setObjectName("forget");

  auto* typing = new QHBoxLayout;
  typing->addWidget(typed_, 1);
  typing->addWidget(add);
  auto* buttons = new QHBoxLayout;
  for (QPushButton* button : {connect_, cancel_, forget_}) buttons->addWidget(button);
  buttons->addStretch();
  buttons->addWidget(done);
  auto* column = new QVBoxLayout(this);
  column->addWidget(purpose);
  column->addLayout(typing);
  column->addWidget(table_, 1);
  column->addWidget(details_, 1);
  column->addLayout(buttons);
  resize(720, 460);

  connect(add, &QPushButton::clicked, this, [this] {
    attempt([this] {
      selected_ = machines_.add(typed_->text().toStdString());
      typed_->clear();
    });
  });
  connect(connect_, &QPushButton::clicked, this, [this] { connectTo(selected_); });
  connect(cancel_, &QPushButton::clicked, this, [this] { machines_.cancel(selected_); });
  connect(forget_, &QPushButton::clicked, this,
          [this] { attempt([this] { machines_.forget(std::exchange(selected_, {})); }); });
  connect(done, &QPushButton::clicked, this, &QDialog::close);
  connect(table_, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
    if (row != nullptr) selected_ = row->text(0).toStdString();
    showSelected();
  });
  connect(&machines, &MachineList::changed, this, &MachinesDialog::refresh);
  attempt([this] { machines_.load(); });
}

void MachinesDialog::connectTo(const std::string& name) {
  selected_ = name;
  attempt([&] { machines_.connectTo(name); });
}

void MachinesDialog::attempt(const std::function<void()>& action) {
  try {
    action();
    refresh();
  } catch (const Error& error) {
    refresh();
    details_->setPlainText("⚠ " + qs(error.what()));
  }
}

void MachinesDialog::refresh() {
  const auto& entries = machines_.entries();
  if (!entries.contains(selected_)) selected_ = entries.empty() ? "" : entries.begin()->first;
  const QSignalBlocker quiet(table_);
  table_->clear();
  for (const auto& [name, entry] : entries) {
    auto* row = new QTreeWidgetItem(
        table_, {qs(name), entry.status ? qs(name_of(entry.status->state)) : tr("not connected"),
                 entry.machine.command.empty() ? "ssh" : qs(entry.machine.command)});
    if (name == selected_) table_->setCurrentItem(row);
  }
  showSelected();
}

void MachinesDialog::showSelected() {
  const auto found = machines_.entries().find(selected_);
  const bool isKnown = found != machines_.entries().end();
  const MachineList::Entry entry = isKnown ? found->second : MachineList::Entry();
  connect_->setText(entry.status ? tr("Reconnect") : tr("Connect"));
  connect_->setEnabled(isKnown && !entry.isConnected());
  cancel_->setText(entry.is(LinkState::ready) ? tr("Disconnect") : tr("Cancel"));
  cancel_->setEnabled(entry.isConnected());
  forget_->setEnabled(isKnown);
  if (entry.is(LinkState::ready)) {
    details_->setPlainText(entry.devices ? qs(entry.devices->text()) : tr("Looking for GPUs…"));
  } else {
    details_->setPlainText(entry.status ? qs(entry.status->detail) : "");
  }
}

}  // namespace fftscope::ui
