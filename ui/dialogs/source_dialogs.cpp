#include "ui/dialogs/source_dialogs.hpp"

#include <QtWidgets>

#include "core/formats/format_table.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/formats/samples.hpp"
#include "ui/look/controls.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

QDialog* newDialog(QWidget* parent, const QString& name, const QString& title) {
  auto* dialog = new QDialog(parent);
  dialog->setObjectName(name);
  dialog->setWindowTitle(title);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  return dialog;
}

QDialogButtonBox* newButtons(QDialog* dialog) {
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  return buttons;
}

QFileDialog* newFileDialog(QWidget* parent, const QString& title) {
  auto* dialog = new QFileDialog(parent, title, QSettings().value("folder").toString());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  // This comes before any answer, which may ask for the next file at once.
  QObject::connect(dialog, &QFileDialog::filesSelected, dialog, [](const QStringList& paths) {
    QSettings().setValue("folder", QFileInfo(paths.front()).absolutePath());
  });
  return dialog;
}

QString filterFor(std::string_view name, const std::vector<std::string_view>& extensions) {
  QStringList patterns;
  for (const std::string_view extension : extensions) patterns << "*" + qs(extension);
  return QString("%1 (%2)").arg(qs(name), patterns.join(' '));
}

/// The squarest shape of that many elements, or that of a square's half spectrum.
Shape likelyShape(Index count) {
  const auto side = static_cast<Index>(std::sqrt(2.0 * count + 1)) - 1;
  if (side > 2 && side * (side / 2 + 1) == count) return {side, side / 2 + 1};
  Index rows = std::max<Index>(1, static_cast<Index>(std::sqrt(count)));
  while (count % rows != 0) --rows;
  return squeezed({rows, count / rows});
}

}  // namespace

void askForVariable(QWidget* parent, const WhichVariable& question,
                    const std::function<void(const std::string&)>& answer) {
  QDialog* dialog = newDialog(parent, "variableDialog",
                              QObject::tr("Which array in %1?").arg(qs(short_name(question.path))));
  auto* list = new QTreeWidget;
  list->setHeaderLabels({QObject::tr("Name"), QObject::tr("Shape"), QObject::tr("Type")});
  list->setRootIsDecorated(false);
  double largest = -1;
  for (const Variable& variable : question.variables) {
    auto* item =
        new QTreeWidgetItem(list, {qs(variable.name), qs(format_shape(variable.shape)), qs(variable.type)});
    if (!variable.obstacle.empty()) {
      item->setText(2, QObject::tr("Cannot be read: %1").arg(qs(variable.obstacle)));
      item->setDisabled(true);
      continue;
    }
    // A scan's acquisitions are what its file is for, though the table that lists them is short.
    const double size =
        variable.type == Hdf5Reader::ismrmrd_type
            ? HUGE_VAL
            : std::accumulate(variable.shape.begin(), variable.shape.end(), 1.0, std::multiplies());
    if (size > std::exchange(largest, std::max(largest, size))) list->setCurrentItem(item);
  }
  list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
  auto* column = new QVBoxLayout(dialog);
  column->addWidget(list);
  column->addWidget(newButtons(dialog));
  QObject::connect(list, &QTreeWidget::itemDoubleClicked, dialog, &QDialog::accept);
  QObject::connect(dialog, &QDialog::accepted, parent, [list, answer] {
    if (list->currentItem() != nullptr) answer(item_naming(list->currentItem()->text(0).toStdString()));
  });
  dialog->resize(460, 320);
  dialog->open();
}

void askForLayout(QWidget* parent, const WhichLayout& question,
                  const std::function<void(const std::string&)>& answer) {
  QDialog* dialog = newDialog(parent, "layoutDialog",
                              QObject::tr("How is %1 laid out?").arg(qs(short_name(question.path))));
  auto* type = new QComboBox;
  type->addItems({"complex64", "complex128", "float32", "float64", "float16", "int8", "uint8", "int16",
                  "uint16", "int32", "uint32"});
  auto* shape = new QLineEdit;
  auto* offset = new QSpinBox;
  offset->setRange(0, static_cast<int>(std::min<Index>(question.file_bytes, INT_MAX)));
  auto* bigEndian = new QCheckBox(QObject::tr("Big-endian"));
  QLabel* fit = plainLabel("fit");
  QDialogButtonBox* buttons = newButtons(dialog);
  auto* form = new QFormLayout(dialog);
  form->addRow(QObject::tr("Type"), type);
  form->addRow(QObject::tr("Shape, slowest axis first"), shape);
  form->addRow(QObject::tr("Header bytes"), offset);
  form->addRow("", bigEndian);
  form->addRow(fit);
  form->addRow(buttons);

  const auto held = [=, bytes = question.file_bytes] { return bytes - offset->value(); };
  const auto width = [=] { return SampleType::named(type->currentText().toStdString()).bytes(); };
  const auto check = [=] {
    Index needed = -1;
    try {
      needed = element_count(parse_shape(shape->text().toStdString())) * width();
      fit->setText(QObject::tr("That needs %1 bytes, and the file holds %2.").arg(needed).arg(held()));
    } catch (const InputError&) {
      fit->setText(QObject::tr("Write the shape as 480x640."));
    }
    buttons->button(QDialogButtonBox::Open)->setEnabled(needed == held());
  };
  const auto suggest = [=] {
    if (!shape->isModified())
      shape->setText(qs(format_shape(likelyShape(std::max<Index>(1, held() / width())))));
    check();
  };
  QObject::connect(type, &QComboBox::currentIndexChanged, dialog, suggest);
  QObject::connect(offset, &QSpinBox::valueChanged, dialog, suggest);
  QObject::connect(shape, &QLineEdit::textEdited, dialog, check);
  QObject::connect(dialog, &QDialog::accepted, parent, [=] {
    answer("shape=" + format_shape(parse_shape(shape->text().toStdString())) +
           QString(",dtype=%1,offset=%2,endian=%3")
               .arg(type->currentText())
               .arg(offset->value())
               .arg(bigEndian->isChecked() ? "big" : "little")
               .toStdString());
  });
  suggest();
  dialog->open();
}

void askForFiles(QWidget* parent, const QString& title, bool several,
                 const std::function<void(const QStringList&)>& answer) {
  QFileDialog* dialog = newFileDialog(parent, title);
  dialog->setFileMode(several ? QFileDialog::ExistingFiles : QFileDialog::ExistingFile);
  QStringList filters{QObject::tr("All files (*)"), QObject::tr("Talk (*.talk)")};
  for (const Format& format : formats()) filters << filterFor(format.name, format.extensions);
  dialog->setNameFilters(filters);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent, answer);
  dialog->open();
}

void askForFolder(QWidget* parent, const QString& title,
                  const std::function<void(const QStringList&)>& answer) {
  QFileDialog* dialog = newFileDialog(parent, title);
  dialog->setFileMode(QFileDialog::Directory);
  QObject::connect(dialog, &QFileDialog::filesSelected, parent, answer);
  dialog->open();
}

QStringList writableFilters() {
  QStringList filters;
  for (const Format& format : formats()) {
    if (format.write && !format.is(Format::Trait::writes_a_picture))
      filters << filterFor(format.name, {format.extensions.front()});
  }
  return filters;
}

void askWhereToSave(QWidget* parent, const QString& title, const QStringList& filters,
                    const std::function<void(const QString&)>& answer) {
  QFileDialog* dialog = newFileDialog(parent, title);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilters(filters);
  const auto takeSuffix = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  takeSuffix(filters.front());
  dialog->selectFile(title.section(' ', -1).toLower());
  QObject::connect(dialog, &QFileDialog::filterSelected, dialog, takeSuffix);
  QObject::connect(dialog, &QFileDialog::fileSelected, parent, answer);
  dialog->open();
}

}  // namespace fftscope::ui
