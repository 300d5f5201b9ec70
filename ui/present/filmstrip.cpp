#include "ui/present/filmstrip.hpp"

#include <QGridLayout>
#include <QStyledItemDelegate>

#include "core/array/error.hpp"
#include "ui/look/controls.hpp"
#include "ui/present/slides.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr QSize slidePicture(160, 90);

class PictureAboveText : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    option->decorationPosition = QStyleOptionViewItem::Top;
    option->decorationAlignment = Qt::AlignCenter;
  }
};

std::string keyOf(Bookmark slide) {
  slide.caption.clear();
  return bookmarksToJson({slide}, QDir::root(), FolderNames::kept);
}

}  // namespace

Filmstrip::Filmstrip(Talk& talk, Document& document, Commands& commands)
    : talk_(talk),
      pool_(std::make_shared<EnginePool>(document.machines())),
      list_(named(new QListWidget, "slides", tr("Slides"))),
      title_(named(new QLineEdit, "slideTitle", tr("Title of the slide"))) {
  list_->setViewMode(QListView::ListMode);
  list_->setFlow(QListView::LeftToRight);
  list_->setItemDelegate(new PictureAboveText(list_));
  list_->setIconSize(slidePicture);
  list_->setSpacing(2);
  list_->setDragDropMode(QAbstractItemView::InternalMove);
  list_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
  list_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setFrameShape(QFrame::NoFrame);
  list_->setFocusPolicy(Qt::TabFocus);
  list_->setToolTip(tr("Click a slide to show it, or drag it to another place"));
  title_->setPlaceholderText(tr("Title of this slide"));
  title_->setFocusPolicy(Qt::ClickFocus);
  auto* row = bare<QHBoxLayout>(this, 8);
  list_->setFixedHeight(slidePicture.height() + 42);
  row->addWidget(list_, 1, Qt::AlignTop);
  row->addLayout(buttons(commands));

  connect(list_, &QListWidget::itemClicked, this,
          [this](const QListWidgetItem* item) { talk_.show(list_->row(item)); });
  // The list must finish its own move before it is filled again.
  connect(
      list_->model(), &QAbstractItemModel::rowsMoved, this,
      [this](const QModelIndex& /*parent*/, int from, int /*last*/, const QModelIndex& /*target*/,
             int before) { talk_.move(from, before > from ? before - 1 : before); },
      Qt::QueuedConnection);
  connect(title_, &QLineEdit::textEdited, this, [this](const QString& text) {
    if (talk_.position() < talk_.slides().size()) talk_.retitle(talk_.position(), text.toStdString());
  });
  connect(title_, &QLineEdit::returnPressed, title_, &QLineEdit::clearFocus);
  connect(&talk, &Talk::changed, this, &Filmstrip::refresh);
  connect(&talk, &Talk::changed, &commands, &Commands::refreshButtons);
  connect(&drawing_, &LatestJob::busyChanged, this, &Filmstrip::drawMissing);
}

QLayout* Filmstrip::buttons(Commands& commands) {
  auto* editing = bare<QHBoxLayout>(nullptr, 2);
  editing->addWidget(commands.bound(pushButton("replaceSlide", tr("Replace by this view"))), 1);
  for (const auto& [name, icon] :
       {std::pair("slideEarlier", "chevron-left"), {"slideLater", "chevron-right"}, {"removeSlide", "trash"}})
    editing->addWidget(commands.bound(iconButton(name, icon, {})));
  editing->insertSpacing(editing->count() - 1, 10);
  QPushButton* give = commands.bound(pushButton("giveTalk", tr("Present")));
  give->setIcon(iconNamed("easel", Qt::white));
  give->setDefault(true);
  auto* grid = bare<QGridLayout>(nullptr, 5);
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  grid->addWidget(title_, 0, 0, 1, 2);
  grid->addLayout(editing, 1, 0, 1, 2);
  grid->addWidget(commands.bound(pushButton("addSlide", tr("Add this view…"))), 2, 0, 1, 2);
  grid->addWidget(give, 3, 0);
  grid->addWidget(commands.bound(pushButton("exportTalk", tr("Save as PDF…"))), 3, 1);
  grid->setRowStretch(4, 1);
  return grid;
}

void Filmstrip::changeEvent(QEvent* event) {
  if (event->type() != QEvent::PaletteChange) return;
  pictures_.clear();
  drawMissing();
}

void Filmstrip::refresh() {
  const std::vector<Bookmark>& slides = talk_.slides();
  while (list_->count() > std::ssize(slides)) delete list_->item(list_->count() - 1);
  std::map<std::string, QImage> inUse;
  for (int row = 0; row < std::ssize(slides); ++row) {
    if (row == list_->count()) list_->addItem("");
    QPixmap picture(slidePicture);
    picture.fill(palette().color(QPalette::Button));
    if (const auto drawn = pictures_.find(keyOf(slides[row])); drawn != pictures_.end()) {
      inUse.insert(*drawn);
      if (!drawn->second.isNull()) picture = QPixmap::fromImage(drawn->second);
    }
    QIcon icon(picture);
    icon.addPixmap(picture, QIcon::Selected);
    list_->item(row)->setIcon(icon);
    list_->item(row)->setText(QString("%1  ").arg(row + 1) + qs(slides[row].caption));
    list_->item(row)->setSizeHint(slidePicture + QSize(8, 26));
  }
  pictures_ = inUse;
  const bool hasSlide = talk_.position() < slides.size();
  list_->setCurrentRow(hasSlide ? static_cast<int>(talk_.position()) : -1);
  title_->setEnabled(hasSlide);
  if (const QString title = hasSlide ? qs(slides[talk_.position()].caption) : ""; title != title_->text())
    title_->setText(title);
  drawMissing();
}

void Filmstrip::drawMissing() {
  const auto missing = std::ranges::find_if(
      talk_.slides(), [this](const Bookmark& slide) { return !pictures_.contains(keyOf(slide)); });
  if (drawing_.busy() || missing == talk_.slides().end()) return;
  drawing_.start(
      [this, slide = *missing, pool = pool_, colours = palette()](const LatestJob::Context& context) {
        QImage picture;
        try {
          Page page = slideOf(slide, colours, *pool, context.stop);
          page.title.clear();
          page.subtitle.clear();
          page.viewSettings.decorations = {false, false, false, false};
          picture = page.image(2 * slidePicture.width());
        } catch (const std::exception&) {
          picture = {};  // Showing the slide says what is wrong with it.
        }
        context.deliver([this, picture, key = keyOf(slide)] {
          pictures_[key] = picture;
          refresh();
        });
      });
}

}  // namespace fftscope::ui
