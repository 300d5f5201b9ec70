#include "ui/commands/command_palette.hpp"

#include <QApplication>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>
#include <QVBoxLayout>

#include "ui/look/controls.hpp"

namespace fftscope::ui {
namespace {

class CommandPalette : public QDialog {
 public:
  CommandPalette(QWidget& window, const Commands& commands)
      : QDialog(&window, Qt::Popup), commands_(commands) {
    setObjectName("palette");
    setAttribute(Qt::WA_DeleteOnClose);
    setBackgroundRole(QPalette::Button);
    typed_->setPlaceholderText(tr("Type a command or an example"));
    list_->setColumnCount(3);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    auto* column = new QVBoxLayout(this);
    column->addWidget(typed_);
    column->addWidget(list_);
    resize(600, 380);
    move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 48)));
    connect(typed_, &QLineEdit::textChanged, this, &CommandPalette::fill);
    connect(typed_, &QLineEdit::returnPressed, this, [this] { run(list_->currentItem()); });
    connect(list_, &QTreeWidget::itemClicked, this, &CommandPalette::run);
    fill();
    typed_->setFocus();
  }

 protected:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) return QDialog::keyPressEvent(event);
    const int row = list_->indexOfTopLevelItem(list_->currentItem()) + (event->key() == Qt::Key_Up ? -1 : 1);
    if (QTreeWidgetItem* item = list_->topLevelItem(row)) list_->setCurrentItem(item);
  }

 private:
  void fill() {
    const QStringList words = typed_->text().split(' ', Qt::SkipEmptyParts);
    list_->clear();
    for (const Commands::Entry& entry : commands_.entries()) {
      const auto isInIt = [&](const QString& word) {
        return (entry.text + ' ' + entry.group).contains(word, Qt::CaseInsensitive);
      };
      if (!std::ranges::all_of(words, isInIt)) continue;
      auto* item = new QTreeWidgetItem(
          list_, {entry.text, entry.group, entry.action->shortcut().toString(QKeySequence::NativeText)});
      item->setData(0, Qt::UserRole, QVariant::fromValue(entry.action));
      item->setToolTip(0, entry.obstacle());
      for (int column = entry.obstacle().isEmpty() ? 1 : 0; column < list_->columnCount(); ++column)
        item->setForeground(column, palette().placeholderText());
    }
    list_->setCurrentItem(list_->topLevelItem(0));
  }

  void run(const QTreeWidgetItem* item) {
    if (item == nullptr) return;
    auto* action = item->data(0, Qt::UserRole).value<QAction*>();
    close();
    action->trigger();
  }

  const Commands& commands_;
  QLineEdit* typed_ = named(new QLineEdit, "typedCommand", tr("Search the commands"));
  QTreeWidget* list_ = named(new QTreeWidget, "commands", tr("Commands"));
};

}  // namespace

void showPalette(QWidget& window, const Commands& commands) {
  (new CommandPalette(window, commands))->show();
}

}  // namespace fftscope::ui
