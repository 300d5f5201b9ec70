#pragma once

#include "ui/model/bookmark.hpp"
#include "ui/model/document.hpp"

namespace fftscope::ui {

/// Views with captions, in the order in which they are to be shown.
class Talk : public QObject {
  Q_OBJECT

 public:
  static constexpr std::string_view extension = ".talk";

  explicit Talk(Document& document);

  [[nodiscard]] const std::vector<Bookmark>& views() const { return views_; }
  /// The view that is on the screen, if one is.
  [[nodiscard]] std::optional<std::size_t> current() const;

  /// One of its views is on the screen, or on its way there.
  [[nodiscard]] bool isBeingGiven() const {
    return current() || (document_.isOpening(Opened::viewOfTalk) && !shown_.expired());
  }

  /// Adds what is on the screen after the view that was last shown or added.
  void add(const std::string& caption);
  void removeCurrent();
  void show(std::size_t index);
  void step(int steps);
  /// Shows its first view.
  void open(const std::string& path);

  /// Keeps the talk and the user's own data for the next start.
  void rememberForNextTime() const;
  [[nodiscard]] static bool hasLastTime();
  void reopenLastTime();

 private:
  void restore(const Bookmark& bookmark);

  Document& document_;
  std::vector<Bookmark> views_;
  std::size_t position_ = 0;
  bool hasTalkOfLastTime_ = false;
  /// Of the opening that is the view at `position_`.
  std::weak_ptr<Display> shown_;
};

}  // namespace fftscope::ui
