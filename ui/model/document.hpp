#pragma once

#include <QTimer>

#include "core/analysis/lab.hpp"
#include "ui/model/latest_job.hpp"
#include "ui/model/opening.hpp"

namespace fftscope::ui {

using StudyPtr = std::shared_ptr<const Study>;

enum class Gesture {
  /// One step of undo, and judged at once.
  click,
  /// One of many changes in a row: they are previewed, and judged when they rest.
  drag
};

/// What is being studied, its history, and the studies of it.
class Document : public QObject {
  Q_OBJECT

 public:
  Document();

  using Loader = std::function<Opening(const Glimpse&)>;
  /// The loader runs off the GUI thread.
  void open(Loader loader);
  /// Changes the request in a way that needs loading, off the GUI thread.
  void amend(std::function<void(Opening&)> amendment);
  void change(const std::function<void(Request&)>& edit, Gesture gesture = Gesture::click);
  void undo() { step(past_, future_); }
  void redo() { step(future_, past_); }
  void cancel();
  /// Studies the request again as it is.
  void rerun();
  void report(const QString& error);
  /// The stages that previews must compute.
  void setPreviewStages(std::vector<Stage> stages) { previewStages_ = std::move(stages); }

  [[nodiscard]] const Opening& opening() const { return current_; }
  [[nodiscard]] const Request& request() const { return current_.request; }
  /// The newest pictures, which may not be judged yet. Null at first.
  [[nodiscard]] const StudyPtr& shown() const { return shown_; }
  /// The newest verdict. Null if there is none for what was opened.
  [[nodiscard]] const StudyPtr& judged() const { return judged_; }
  /// The verdict belongs to older settings, or to files that have changed since.
  [[nodiscard]] bool stale() const { return stale_ || filesChanged_; }
  [[nodiscard]] bool busy() const { return loading_.busy() || studying_.busy() || rest_.isActive(); }
  [[nodiscard]] bool canUndo() const { return !past_.empty(); }
  [[nodiscard]] const QString& status() const { return status_; }
  [[nodiscard]] const QString& error() const { return error_; }

 Q_SIGNALS:
  void opened();
  void requestChanged();
  void shownChanged();
  /// Anything that the banner or the status bar tells.
  void stateChanged();
  /// For errors that a dialog can answer.
  void loadFailed(const std::exception_ptr& error);

 private:
  void adopt(Opening next, Gesture gesture);
  void step(std::vector<Opening>& from, std::vector<Opening>& to);
  void announce(Gesture gesture);
  void preview();
  void show(const StudyPtr& study);
  void restoreLastGood(const std::exception_ptr& error);
  void checkFiles();
  void setStatus(const QString& status);

  std::shared_ptr<Lab> lab_ = std::make_shared<Lab>();
  Opening current_;
  /// The request that `judged_` is about, and that study, to go back to after an error.
  std::optional<std::pair<Opening, StudyPtr>> lastGood_;
  std::vector<Opening> past_;
  std::vector<Opening> future_;
  StudyPtr shown_;
  StudyPtr judged_;
  bool stale_ = false;
  bool previewing_ = false;
  std::vector<Stage> previewStages_{Stage::output};
  QString status_;
  QString error_;
  QTimer rest_;
  /// Files are polled, which also sees ones that are deleted and made anew, or written on another machine.
  QTimer poll_;
  bool filesChanged_ = false;
  /// How the files were at the last poll, and when reading them again last failed or began.
  std::map<std::string, FileStamp> polled_;
  std::map<std::string, FileStamp> attempted_;
  LatestJob loading_;
  LatestJob studying_;
};

}  // namespace fftscope::ui
