#include "ui/widgets/data_list.hpp"

#include "ui/look/controls.hpp"
#include "ui/look/flat_style.hpp"
#include "ui/text.hpp"
#include "ui/widgets/elided_label.hpp"
#include "ui/widgets/thumbnail_button.hpp"

namespace fftscope::ui {
namespace {

constexpr std::array roles{Role::a, Role::b, Role::input, Role::reference};

class Badge : public QAbstractButton {
 public:
  explicit Badge(Role role) : colour_(rowColour(std::min(2, static_cast<int>(role)))) {
    const auto place = static_cast<std::size_t>(role);
    setText(std::array{"A", "B", "Input", "Ref"}.at(place));
    named(this, "use" + text(),
          std::array{tr("Use as A"), tr("Use as B"), tr("Use as the input"),
                     tr("Use as the reference: your own result in a higher precision")}
              .at(place));
    setToolTip(accessibleName());
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setFont(fontOf(TextStyle::caption));
    setFixedSize(fontMetrics().horizontalAdvance(text()) + 14, 18);
    setAttribute(Qt::WA_Hover);
  }

 protected:
  /// A click only asks for the role. The badge is checked once the array has it.
  void nextCheckState() override {}

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    if (isChecked()) return paintBadge(painter, rect(), colour_.darker(115), text());
    const QColor edge = underMouse() || hasFocus() ? colour_ : palette().color(QPalette::Mid);
    paintPlate(painter, rect(), Qt::transparent, edge, 4);
    painter.setPen(palette().color(QPalette::PlaceholderText));
    painter.drawText(rect(), Qt::AlignCenter, text());
  }

 private:
  QColor colour_;
};

}  // namespace

class DataRow : public QAbstractButton {
 public:
  DataRow() {
    setObjectName("dataRow");
    setCheckable(true);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setFixedHeight(48);
    description_->setFont(fontOf(TextStyle::caption));
    description_->setForegroundRole(QPalette::PlaceholderText);
    auto* row = bare<QHBoxLayout>(nullptr, 3);
    for (const Role role : roles) row->addWidget(badges.at(static_cast<std::size_t>(role)) = new Badge(role));
    row->addWidget(description_, 1);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(52, 4, 4, 5);
    column->setSpacing(2);
    column->addWidget(name_);
    column->addLayout(row);
  }

  void setItem(const DataListModel& dataModel, const DataListModel::Item& shown) {
    item = shown;
    name_->setText(item.name);
    description_->setText(item.isFile ? "" : item.description);
    setAccessibleName(item.name);
    setToolTip(tooltip(tr("%1, %2. Click to look at it by itself.")
                           .arg(item.source.empty() ? item.name : qs(item.source), item.description)));
    setChecked(dataModel.isInUse(item.source));
    for (const Role role : roles) {
      QAbstractButton& badge = *badges.at(static_cast<std::size_t>(role));
      badge.setChecked(dataModel.hasRole(item.source, role));
      badge.setEnabled(item.isFile);
      badge.setVisible(item.isFile || badge.isChecked());
    }
    update();
  }

  DataListModel::Item item;
  std::array<QAbstractButton*, roles.size()> badges{};

 protected:
  void nextCheckState() override {}

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    if (isChecked() || underMouse() || hasFocus())
      paintPlate(painter, rect(), palette().color(isChecked() ? QPalette::Base : QPalette::Button),
                 palette().color(hasFocus() ? QPalette::Highlight : QPalette::Mid), 7);
    paintThumbnail(painter, {5, 5, 38, 38}, item.thumbnail, palette());
  }

 private:
  ElidedLabel* name_ = new ElidedLabel("dataName", Qt::ElideMiddle);
  ElidedLabel* description_ = new ElidedLabel("dataDescription");
};

DataList::DataList(DataListModel& dataModel) : dataModel_(dataModel), column_(bare<QVBoxLayout>(this, 3)) {
  connect(&dataModel, &DataListModel::changed, this, &DataList::refresh);
}

std::string DataList::pointedAt() const {
  const auto row = std::ranges::find_if(
      rows_, [](const DataRow* one) { return one->isVisible() && one->underMouse() && one->item.isFile; });
  return row != rows_.end() ? (*row)->item.source : "";
}

void DataList::refresh() {
  const std::vector<DataListModel::Item>& items = dataModel_.items();
  while (rows_.size() < items.size()) {
    DataRow* row = rows_.emplace_back(new DataRow);
    column_->addWidget(row);
    connect(row, &DataRow::clicked, this, [this, row] { dataModel_.view(row->item.source); });
    for (const Role role : roles)
      connect(row->badges.at(static_cast<std::size_t>(role)), &QAbstractButton::clicked, this,
              [=, this] { Q_EMIT roleWanted(row->item.source, role); });
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    rows_[i]->setVisible(i < items.size());
    if (i < items.size()) rows_[i]->setItem(dataModel_, items[i]);
  }
}

}  // namespace fftscope::ui
