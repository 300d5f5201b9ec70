#include "ui/model/talk.hpp"

#include <QSettings>

#include "core/formats/input_file.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// Holds the talk's views, and after them what was on the screen.
constexpr auto lastTimeKey = "lastOpen";

/// Throws InputError.
std::vector<Bookmark> viewsOfLastTime() {
  return bookmarksFromJson(QSettings().value(lastTimeKey).toString().toStdString(), QDir::root(),
                           "What was open last time");
}

}  // namespace

Talk::Talk(Document& document) : document_(document) {
  connect(&document, &Document::viewingChanged, this, [this] { hasJustLost_ = false; });
  connect(&document, &Document::opened, this, [this] { isAwaited_ = hasFailed_ = false; });
  connect(&document, &Document::loadFailed, this, [this] { hasFailed_ = std::exchange(isAwaited_, false); });
}

void Talk::noteEdit() {
  isSaved_ = false;
  Q_EMIT changed();
}

void Talk::keepForBringingBack() {
  if (views_.empty()) return;
  earlier_ = views_;
  hasJustLost_ = true;
}

void Talk::bringBack() {
  // The two change places, so that nothing is lost by this either.
  std::swap(views_, earlier_);
  position_ = std::min(position_, views_.size() - 1);
  hasJustLost_ = false;
  shown_.reset();
  noteEdit();
}

std::optional<std::size_t> Talk::current() const {
  return position_ < views_.size() && shown_.lock() == document_.state().display ? std::optional(position_)
                                                                                 : std::nullopt;
}

void Talk::add(const std::string& title) {
  Bookmark bookmark = Bookmark::of(document_.state());
  bookmark.caption = title;
  position_ = std::min(position_ + 1, views_.size());
  views_.insert(views_.begin() + static_cast<Index>(position_), bookmark);
  shown_.reset();
  noteEdit();
}

void Talk::replace() {
  Bookmark bookmark = Bookmark::of(document_.state());
  bookmark.caption = views_.at(position_).caption;
  keepForBringingBack();
  views_[position_] = bookmark;
  noteEdit();
}

void Talk::retitle(std::size_t index, const std::string& title) {
  views_.at(index).caption = title;
  if (current() == index) document_.setCaption(title);
  noteEdit();
}

void Talk::move(std::size_t from, std::size_t to) {
  const Bookmark moved = views_.at(from);
  views_.erase(views_.begin() + static_cast<Index>(from));
  views_.insert(views_.begin() + static_cast<Index>(to), moved);
  if (std::exchange(position_, to) != from) shown_.reset();
  noteEdit();
}

void Talk::remove(std::size_t index) {
  keepForBringingBack();
  views_.erase(views_.begin() + static_cast<Index>(index));
  position_ = views_.empty() ? 0 : std::min(index, views_.size() - 1);
  shown_.reset();
  noteEdit();
}

void Talk::restore(const Bookmark& bookmark) {
  const auto display = std::make_shared<Display>(bookmark.display);
  shown_ = display;
  document_.open(
      [bookmark, display](const ShowEarly& /*showEarly*/) {
        DocumentState state = bookmark.restore();
        state.display = display;
        return state;
      },
      Opened::viewOfTalk);
}

void Talk::show(std::size_t index) {
  position_ = index;
  restore(views_.at(index));
  isAwaited_ = true;
  Q_EMIT changed();
}

void Talk::step(int steps) {
  const Index next = static_cast<Index>(position_) + steps;
  if (next >= 0 && next < std::ssize(views_)) show(next);
}

void Talk::open(const std::string& path) {
  document_.attempt([&] {
    std::vector<Bookmark> opened =
        bookmarksFromJson(InputFile(path).text(), QFileInfo(qs(path)).absoluteDir(), path);
    keepForBringingBack();
    views_ = std::move(opened);
    isSaved_ = true;
    show(0);
  });
}

void Talk::rememberForNextTime() const {
  if (views_.empty() && !document_.state().example.empty()) return;
  std::vector<Bookmark> all = views_;
  // Slides that may never have been saved stay until others take their place.
  if (all.empty() && !hasTalkOfLastTime_) all = slidesOfLastTime();
  try {
    all.push_back(Bookmark::of(document_.state()));
  } catch (const InputError&) {
    if (all.empty()) return;
    all.push_back(views_.front());
  }
  QSettings().setValue(lastTimeKey, qs(bookmarksToJson(all, QDir::root(), FolderNames::kept)));
}

std::vector<Bookmark> Talk::slidesOfLastTime() try {
  std::vector<Bookmark> views = viewsOfLastTime();
  views.pop_back();
  return views;
} catch (const InputError&) {
  return {};
}

bool Talk::hasLastTime() { return QSettings().contains(lastTimeKey); }

void Talk::reopenLastTime() {
  document_.attempt([&] {
    const std::vector<Bookmark> all = viewsOfLastTime();
    restore(all.back());
    shown_.reset();
    if (!std::exchange(hasTalkOfLastTime_, true)) views_.insert(views_.begin(), all.begin(), all.end() - 1);
    position_ = views_.size();
    Q_EMIT changed();
  });
}

}  // namespace fftscope::ui
