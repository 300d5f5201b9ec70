#include "ui/dialogs/figure_dialog.hpp"

#include "ui/look/controls.hpp"
#include "ui/look/theme.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr QSize previewSize(600, 400);
constexpr std::array presets{PageSetup{85}, PageSetup{175, PageSetup::Unit::millimetres, 7}, slideSetup};

QPalette paperPalette() {
  QPalette palette = paletteOf(Theme::light);
  palette.setColor(QPalette::Window, Qt::white);
  palette.setColor(QPalette::WindowText, Qt::black);
  palette.setColor(QPalette::PlaceholderText, Qt::black);
  return palette;
}

}  // namespace

FigureDialog::FigureDialog(QWidget* parent, Page page, std::vector<FrameSeries> series)
    : QDialog(parent),
      page_(std::move(page)),
      windowPalette_(page_.palette),
      windowTitle_(page_.title),
      series_(std::move(series)),
      size_(plainLabel("figureSize")) {
  setObjectName("figureDialog");
  setWindowTitle(tr("Export a figure"));
  setAttribute(Qt::WA_DeleteOnClose);
  preview_->setObjectName("preview");
  preview_->setFixedSize(previewSize);
  preview_->setAlignment(Qt::AlignCenter);
  buttons_->button(QDialogButtonBox::Save)->setObjectName("saveFigure");
  buttons_->button(QDialogButtonBox::Save)->setText(tr("Save…"));
  auto* grid = new QGridLayout(this);
  grid->addLayout(choices(), 0, 0, 3, 1);
  grid->addWidget(title_, 0, 1, 1, 2);
  grid->addWidget(preview_, 1, 1, 1, 2);
  grid->addWidget(size_, 2, 1);
  grid->addWidget(buttons_, 2, 2);
  title_->setFocus();
  page_.viewSettings.enlarged.reset();

  connect(buttons_, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(preset_, &QComboBox::activated, this, &FigureDialog::takePreset);
  connect(unit_, &QComboBox::activated, this, [this](int index) {
    if (static_cast<int>(page_.setup.unit) != index)
      width_->setValue(std::round(width_->value() * (index == 0 ? 25.4 / 300 : 300 / 25.4)));
    refresh();
  });
  for (const QDoubleSpinBox* box : {width_, text_})
    connect(box, &QDoubleSpinBox::valueChanged, this, &FigureDialog::refresh);
  connect(across_, &QSpinBox::valueChanged, this, &FigureDialog::refresh);
  connect(panels_, &QListWidget::itemChanged, this, &FigureDialog::refresh);
  takePreset(0);
}

QCheckBox* FigureDialog::addSwitch(QGridLayout& grid, const QString& name, const QString& text, bool on) {
  auto* box = new QCheckBox(text);
  box->setObjectName(name);
  box->setChecked(on);
  grid.addWidget(box, grid.count() / 2, grid.count() % 2);
  connect(box, &QCheckBox::clicked, this, &FigureDialog::refresh);
  return box;
}

QLayout* FigureDialog::choices() {
  auto* form = new QFormLayout;
  preset_->setObjectName("preset");
  preset_->addItems({tr("One column of a paper"), tr("Two columns"), tr("A 16:9 slide")});
  width_->setObjectName("figureWidth");
  width_->setRange(20, 12000);
  width_->setDecimals(0);
  width_->setKeyboardTracking(false);
  unit_->addItems({tr("mm"), tr("pixels")});
  text_->setRange(3, 40);
  text_->setDecimals(1);
  text_->setSuffix(tr(" pt"));
  text_->setKeyboardTracking(false);
  across_->setObjectName("across");
  across_->setSpecialValueText(tr("Automatic"));
  auto* size = new QHBoxLayout;
  size->addWidget(width_, 1);
  size->addWidget(unit_);
  title_->setPlaceholderText(tr("A title of your own, if you like"));
  connect(title_, &QLineEdit::textEdited, this, &FigureDialog::refresh);
  named(title_, "figureTitle", tr("Title"));
  form->addRow(tr("For"), preset_);
  form->addRow(tr("Width"), size);
  form->addRow(tr("Text"), text_);
  form->addRow(tr("Panels in a row"), across_);
  auto* switches = bare<QGridLayout>();
  form->addRow(switches);
  verdict_ = addSwitch(*switches, "figureVerdict", tr("Verdict"), false);
  histogram_ = addSwitch(*switches, "figureHistogram", tr("Histogram"), false);
  white_ = addSwitch(*switches, "white", tr("White background"), true);
  titles_ = addSwitch(*switches, "titles", tr("Panel titles"), true);
  axes_ = addSwitch(*switches, "figureAxes", tr("Axes"), true);
  bars_ = addSwitch(*switches, "colourBars", tr("Colour bars"), true);
  scaleBar_ = addSwitch(*switches, "scaleBar", tr("Scale bar"), true);
  const Scene& scene = *page_.scene;
  for (QCheckBox* box : {verdict_, histogram_})
    setObstacle(*box, scene.assessment ? "" : tr("This view compares nothing."));
  if (std::ranges::none_of(scene.tiles, [](const Tile& tile) {
        return tile.map.columns.label.spacing && !tile.map.columns.is_frequency;
      }))
    setObstacle(*scaleBar_, tr("No picture is of an image whose spacing is known."));
  named(panels_, "panels", tr("Panels"))->setToolTip(tr("Double-click a panel to change its title"));
  named(unit_, "figureUnit", tr("Unit of the width"));
  width_->setAccessibleName(tr("Width"));
  for (std::size_t i = 0; i < scene.tiles.size(); ++i) {
    const Tile& tile = scene.tiles[i];
    const QString component =
        scene.layout == Scene::Layout::table ? ", " + qs(scene.columns[tile.column].title).toLower() : "";
    auto* item = new QListWidgetItem((tile.title.isEmpty() ? tile.letter : tile.title) + component, panels_);
    item->setData(Qt::UserRole, item->text());
    item->setFlags(item->flags() | Qt::ItemIsEditable);
    item->setCheckState(page_.viewSettings.enlarged.value_or(i) == i ? Qt::Checked : Qt::Unchecked);
  }
  form->addRow(panels_);
  frames_->setObjectName("frames");
  frames_->addItem(tr("One figure"));
  for (const FrameSeries& series : series_)
    frames_->addItem(tr("%1 frames of %2").arg(series.count).arg(series.name));
  frames_->setToolTip(tr("Numbered files with one colour scale, to make an animation from"));
  setObstacle(*frames_, series_.empty() ? tr("This view has no slider to make frames of.") : "");
  form->addRow(tr("Save"), frames_);
  return form;
}

std::optional<FrameSeries> FigureDialog::series() const {
  return frames_->currentIndex() > 0 ? std::optional(series_.at(frames_->currentIndex() - 1)) : std::nullopt;
}

void FigureDialog::takePreset(int index) {
  const PageSetup& setup = page_.setup = presets.at(index);
  const QSignalBlocker quietWidth(width_);
  const QSignalBlocker quietText(text_);
  width_->setValue(setup.width);
  text_->setValue(setup.textPoints);
  unit_->setCurrentIndex(static_cast<int>(setup.unit));
  white_->setChecked(!setup.isSlide);
  verdict_->setChecked(setup.isSlide && verdict_->isEnabled());
  if (!title_->isModified()) title_->setText(setup.isSlide ? windowTitle_ : "");
  refresh();
}

void FigureDialog::refresh() {
  page_.setup = {width_->value(), static_cast<PageSetup::Unit>(unit_->currentIndex()), text_->value(),
                 page_.setup.isSlide};
  page_.palette = white_->isChecked() ? paperPalette() : windowPalette_;
  Decorations& decorations = page_.viewSettings.decorations = {titles_->isChecked(), axes_->isChecked(),
                                                               bars_->isChecked(), scaleBar_->isChecked()};
  decorations.across = across_->value();
  for (int i = 0; i < panels_->count(); ++i) {
    const QListWidgetItem& item = *panels_->item(i);
    if (item.checkState() == Qt::Unchecked) decorations.hiddenTiles.insert(i);
    if (item.text() != item.data(Qt::UserRole)) decorations.ownTitles[i] = item.text();
  }
  page_.title = title_->text();
  page_.subtitle = verdict_->isChecked() ? subtitleOf(*page_.scene) : "";
  page_.hasHistogram = histogram_->isChecked();
  const bool isEmpty = std::ssize(decorations.hiddenTiles) == panels_->count();
  setObstacle(*buttons_->button(QDialogButtonBox::Save), isEmpty ? tr("Choose at least one panel.") : "");
  const QSizeF size = page_.size();
  size_->setText(tr("%1 × %2 mm").arg(size.width(), 0, 'f', 0).arg(size.height(), 0, 'f', 0));
  QImage image = page_.image(std::max(
      1, static_cast<int>(size.scaled(previewSize, Qt::KeepAspectRatio).width() * devicePixelRatioF())));
  image.setDevicePixelRatio(devicePixelRatioF());
  preview_->setPixmap(QPixmap::fromImage(image));
}

}  // namespace fftscope::ui
