#pragma once

#include "ui/model/document.hpp"

namespace fftscope::ui {

/// The timeline of what is open, be that folders of dumps or the rounds or steps of an experiment, and the
/// step that is shown. It watches folders, so that the timeline grows while the user's program runs.
class SeriesModel : public QObject {
  Q_OBJECT

 public:
  explicit SeriesModel(Document& document);

  /// Null if what is open is no series.
  [[nodiscard]] const Timeline* timeline() const { return timeline_.get(); }
  [[nodiscard]] std::size_t shownStep() const;
  /// The folders could not be judged as they are now.
  [[nodiscard]] bool stale() const { return stale_; }
  /// The shown step is whichever decides the verdict, and so moves on as dumps arrive.
  [[nodiscard]] bool follows() const { return chosen_.empty(); }

  /// Marks the verdict as stale until something else is opened.
  void markStale();
  void showStep(std::size_t step);
  void stepBy(int steps);
  void follow();

 Q_SIGNALS:
  void timelineChanged();
  void stepChanged();

 private:
  void refresh();
  void poll();
  void adopt(const SeriesPtr& series);

  Document& document_;
  std::shared_ptr<const Timeline> timeline_;
  /// The comparison whose rounds `timeline_` holds.
  ComparisonPtr rounds_;
  /// The name of the step that the user last asked for.
  std::string chosen_;
  bool stale_ = false;
  QTimer timer_;
  QElapsedTimer polling_;
  LatestJob watching_;
};

}  // namespace fftscope::ui
