#pragma once

#include <QLabel>
#include <QPushButton>

#include "ui/model/finder.hpp"

namespace fftscope::ui {

/// What there is to say above the pictures: an error or a caption, and what was guessed or found, each with a
/// click to act on it.
class NoticeBar : public QWidget {
  Q_OBJECT

 public:
  NoticeBar(Workspace& workspace, Finder& finder);

  /// In a talk, a caption is the slide's title. An example keeps its own title above it.
  enum class CaptionStyle { plain, slide, example };
  void setCaptionStyle(CaptionStyle captionStyle);

 Q_SIGNALS:
  void offerTaken(const Offer& offer);

 private:
  void refresh();
  void refreshHint();

  Workspace& workspace_;
  CaptionStyle captionStyle_ = CaptionStyle::plain;
  QLabel* title_;
  QLabel* notice_;
  QPushButton* offer_;
  QWidget* hintRow_ = new QWidget;
  QLabel* hint_;
  QPushButton* erase_;
  QPushButton* notKspace_;
  QPushButton* notRole_;
};

}  // namespace fftscope::ui
