#include "ui/model/talk.hpp"

#include <QSettings>

#include "core/formats/input_file.hpp"
#include "ui/model/move_item.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// Holds the talk's slides, and after them what was on the screen.
constexpr auto lastTimeKey = "lastOpen";

/// Throws InputError.
std::vector<Bookmark> bookmarksOfLastTime() {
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
  if (slides_.empty()) return;
  earlier_ = slides_;
  hasJustLost_ = true;
}

void Talk::bringBack() {
  // The two change places, so that nothing is lost by this either.
  std::swap(slides_, earlier_);
  position_ = std::min(position_, slides_.size() - 1);
  hasJustLost_ = false;
  shown_.reset();
  noteEdit();
}

std::optional<std::size_t> Talk::current() const {
  return position_ < slides_.size() && shown_.lock() == document_.state().display ? std::optional(position_)
                                                                                  : std::nullopt;
}

void Talk::add(const std::string& title) {
  Bookmark bookmark = Bookmark::of(document_.state());
  bookmark.caption = title;
  position_ = std::min(position_ + 1, slides_.size());
  slides_.insert(slides_.begin() + static_cast<Index>(position_), bookmark);
  shown_.reset();
  noteEdit();
}

void Talk::replace() {
  Bookmark bookmark = Bookmark::of(document_.state());
  bookmark.caption = slides_.at(position_).caption;
  keepForBringingBack();
  slides_[position_] = bookmark;
  noteEdit();
}

void Talk::retitle(std::size_t index, const std::string& title) {
  slides_.at(index).caption = title;
  if (current() == index) document_.setCaption(title);
  noteEdit();
}

void Talk::move(std::size_t from, std::size_t to) {
  moveItem(slides_, from, to);
  if (std::exchange(position_, to) != from) shown_.reset();
  noteEdit();
}

void Talk::remove(std::size_t index) {
  keepForBringingBack();
  slides_.erase(slides_.begin() + static_cast<Index>(index));
  position_ = slides_.empty() ? 0 : std::min(index, slides_.size() - 1);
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
      Opened::slide);
}

void Talk::show(std::size_t index) {
  position_ = index;
  restore(slides_.at(index));
  isAwaited_ = true;
  Q_EMIT changed();
}

void Talk::step(int steps) {
  const Index next = static_cast<Index>(position_) + steps;
  if (next >= 0 && next < std::ssize(slides_)) show(next);
}

void Talk::open(const std::string& path) {
  document_.attempt([&] {
    std::vector<Bookmark> opened =
        bookmarksFromJson(InputFile(path).text(), QFileInfo(qs(path)).absoluteDir(), path);
    keepForBringingBack();
    slides_ = std::move(opened);
    isSaved_ = true;
    show(0);
  });
}

void Talk::rememberForNextTime() const {
  if (slides_.empty() && !document_.state().example.empty()) return;
  std::vector<Bookmark> all = slides_;
  // Slides that may never have been saved stay until others take their place.
  if (all.empty() && !hasTalkOfLastTime_) all = slidesOfLastTime();
  try {
    all.push_back(Bookmark::of(document_.state()));
  } catch (const InputError&) {
    if (all.empty()) return;
    // What is on the screen cannot be opened again, so the first slide takes its place.
    all.push_back(all.front());
  }
  QSettings().setValue(lastTimeKey, qs(bookmarksToJson(all, QDir::root(), FolderNames::kept)));
}

std::vector<Bookmark> Talk::slidesOfLastTime() try {
  std::vector<Bookmark> slides = bookmarksOfLastTime();
  slides.pop_back();
  return slides;
} catch (const InputError&) {
  return {};
}

bool Talk::hasLastTime() { return QSettings().contains(lastTimeKey); }

void Talk::reopenLastTime() {
  document_.attempt([&] {
    const std::vector<Bookmark> all = bookmarksOfLastTime();
    restore(all.back());
    shown_.reset();
    if (!std::exchange(hasTalkOfLastTime_, true)) slides_.insert(slides_.begin(), all.begin(), all.end() - 1);
    position_ = slides_.size();
    Q_EMIT changed();
  });
}

}  // namespace fftscope::ui
