#pragma once

#include "ui/model/bookmark.hpp"
#include "ui/model/document.hpp"

namespace fftscope::ui {

/// Slides, in the order in which they are to be shown. Each is a view whose caption is its title.
class Talk : public QObject {
  Q_OBJECT

 public:
  static constexpr std::string_view extension = ".talk";

  explicit Talk(Document& document);

  [[nodiscard]] const std::vector<Bookmark>& slides() const { return slides_; }
  /// The slide that is on the screen, if one is.
  [[nodiscard]] std::optional<std::size_t> current() const;
  /// The slide that was last shown or added.
  [[nodiscard]] std::size_t position() const { return position_; }
  /// One of its slides is on the screen, is being loaded, or has failed to load.
  [[nodiscard]] bool isBeingGiven() const {
    return current() || hasFailed_ || (document_.isOpening(Opened::slide) && !shown_.expired());
  }

  /// Adds what is on the screen after the slide that was last shown or added. Throws InputError.
  void add(const std::string& title);
  /// Makes what is on the screen the slide that was last shown or added. Throws InputError.
  void replace();
  void retitle(std::size_t index, const std::string& title);
  void move(std::size_t from, std::size_t to);
  void remove(std::size_t index);
  /// Goes back to the slides as they were before the last one was removed or replaced, or another talk was
  /// opened.
  void bringBack();
  [[nodiscard]] bool canBringBack() const { return !earlier_.empty(); }
  /// The user's last action was one of those, so Undo should bring the slides back.
  [[nodiscard]] bool hasJustLost() const { return hasJustLost_; }
  void show(std::size_t index);
  void step(int steps);
  /// Reads a talk from a file, and shows its first slide.
  void open(const std::string& path);

  void markSaved() { isSaved_ = true; }
  [[nodiscard]] bool hasUnsavedSlides() const { return !isSaved_ && !slides_.empty(); }

  /// Keeps the talk and the user's own data for the next start.
  void rememberForNextTime() const;
  [[nodiscard]] static bool hasLastTime();
  [[nodiscard]] static std::vector<Bookmark> slidesOfLastTime();
  void reopenLastTime();

 Q_SIGNALS:
  void changed();

 private:
  void restore(const Bookmark& bookmark);
  void keepForBringingBack();
  void noteEdit();

  Document& document_;
  std::vector<Bookmark> slides_;
  std::vector<Bookmark> earlier_;
  bool hasJustLost_ = false;
  bool isSaved_ = true;
  /// The slide at `position_` is being loaded.
  bool isAwaited_ = false;
  /// It could not be loaded. The talk can still go on from it.
  bool hasFailed_ = false;
  std::size_t position_ = 0;
  bool hasTalkOfLastTime_ = false;
  /// Identifies the document that the slide at `position_` was opened as.
  std::weak_ptr<Display> shown_;
};

}  // namespace fftscope::ui
