#pragma once

#include <QTimer>

#include "core/run/engine_pool.hpp"
#include "ui/model/history.hpp"
#include "ui/model/latest_job.hpp"

namespace fftscope::ui {

using ComparisonPtr = std::shared_ptr<const Comparison>;

enum class Gesture {
  /// One step of undo, and judged at once.
  click,
  /// One of many changes in a row. They are previewed, and judged once they pause.
  drag,
  /// Moving about in the data, which is no step of undo.
  browse
};

/// Whose data a load is for.
enum class Opened { usersData, example, slide };

/// What is being viewed or compared, its history, and the comparisons of it.
class Document : public QObject {
  Q_OBJECT

 public:
  Document();

  using Loader = std::function<DocumentState(const ShowEarly&)>;
  /// The loader runs off the GUI thread.
  void open(Loader loader, Opened what = Opened::usersData);
  /// Changes the request in a way that needs loading, off the GUI thread.
  void amend(std::function<void(DocumentState&)> amendment);
  /// Like `amend`, for moving through a series. It records no step of undo.
  void browse(std::function<void(DocumentState&)> move);
  /// Takes a newer verdict on the folders, without reloading the shown step, which has not changed.
  void updateSeries(SeriesPtr series, std::size_t step);
  /// Shows the pictures of the request's experiment with fewer rounds, or of one of its steps. The verdict
  /// stays that of all of them.
  void showRound(ArrayRequest shorter);
  void change(const std::function<void(ArrayRequest&)>& edit, Gesture gesture = Gesture::click);
  /// Changes how the data is viewed, which leaves the comparisons as they are.
  void changeViewing(const std::function<void(Viewing&)>& edit, Gesture gesture = Gesture::click);
  void setCaption(const std::string& caption);
  void swapSides();
  void undo() { goTo(history_.undo(current_)); }
  void redo() { goTo(history_.redo(current_)); }
  void cancel();
  /// Runs the comparison again, with the request as it is.
  void rerun();
  /// Like `rerun`, but first reloads the files that have changed, even if an earlier reload was cancelled.
  void runAgain();
  void report(const QString& error);
  void reportFailure(const std::exception_ptr& error);
  /// Reports what `action` throws.
  void attempt(const std::function<void()>& action);
  /// The stages that previews must compute.
  void setPreviewStages(std::vector<Stage> stages) { previewStages_ = std::move(stages); }

  [[nodiscard]] const std::shared_ptr<Machines>& machines() const { return pool_->machines(); }
  [[nodiscard]] const DocumentState& state() const { return current_; }
  [[nodiscard]] const ArrayRequest& request() const { return current_.request; }
  /// The newest pictures, which may not be judged yet. Null at first.
  [[nodiscard]] const ComparisonPtr& shown() const { return shown_; }
  /// What there is to see of a file that is still being read; empty if nothing is.
  [[nodiscard]] const Viewing& earlyView() const { return earlyView_; }
  /// The newest verdict. Null if there is none for what was opened.
  [[nodiscard]] const ComparisonPtr& judged() const { return judged_; }
  /// The verdict belongs to older settings, or to files that have changed since.
  [[nodiscard]] bool stale() const { return stale_ || filesChanged_; }
  [[nodiscard]] bool busy() const { return loading_.busy() || comparing_.busy() || debounce_.isActive(); }
  [[nodiscard]] bool loading() const { return loading_.busy(); }
  [[nodiscard]] bool isOpening(Opened what) const { return loading() && loadingFor_ == what; }
  /// An earlier round must be run again, which only live engines can do. The results of steps are all kept.
  [[nodiscard]] bool canShowRounds() const;
  [[nodiscard]] bool canUndo() const { return history_.canUndo(); }
  [[nodiscard]] bool canRedo() const { return history_.canRedo(); }
  [[nodiscard]] const QString& status() const { return status_; }
  [[nodiscard]] const QString& error() const { return error_; }

 Q_SIGNALS:
  /// Something else is open now, whether it is new or undo has brought it back.
  void opened();
  void requestChanged();
  void viewingChanged();
  void shownChanged();
  /// Something that the verdict bar or the status bar shows has changed.
  void stateChanged();
  /// For errors that a dialog can answer.
  void loadFailed(const std::exception_ptr& error);

 private:
  /// Drops the caption and whatever else no longer fits `next`, records a step of undo, and calls `become`.
  void adopt(DocumentState next, Gesture gesture);
  void goTo(std::optional<DocumentState> next);
  /// Makes `next` the current state, and leaves the history as it is.
  void become(DocumentState next, Gesture gesture);
  void endEarlyView();
  /// Signals that the request has changed, and starts a preview or a comparison of it.
  void announce(Gesture gesture);
  /// The work shows its pictures, and leaves the verdict as it is.
  [[nodiscard]] LatestJob::Work runAndShow(ArrayRequest request);
  void preview();
  void show(const ComparisonPtr& comparison);
  void restoreLastGood(const std::exception_ptr& error);
  void checkFiles();
  void setStatus(const QString& status);

  std::shared_ptr<EnginePool> pool_ = std::make_shared<EnginePool>();
  DocumentState current_;
  /// The request that `judged_` is about, and that comparison, to go back to after an error.
  std::optional<std::pair<DocumentState, ComparisonPtr>> lastGood_;
  History history_;
  Viewing earlyView_;
  ComparisonPtr shown_;
  ComparisonPtr judged_;
  bool stale_ = false;
  bool previewing_ = false;
  /// What the latest load is for. Empty if it only moves through a series or reloads files.
  std::optional<Opened> loadingFor_;
  std::vector<Stage> previewStages_{Stage::output};
  QString status_;
  QString error_;
  /// Starts the full comparison once a drag has paused.
  QTimer debounce_;
  /// The time since the view was last dragged. Changes that follow closely are one step of undo.
  QElapsedTimer viewDragged_;
  /// Files are polled, which also sees ones that are deleted and made anew, or written on another machine.
  QTimer poll_;
  bool filesChanged_ = false;
  /// How the files were at the last poll, and when reading them again last failed or began.
  std::map<std::string, FileStamp> polled_;
  std::map<std::string, FileStamp> attempted_;
  LatestJob loading_;
  LatestJob comparing_;
};

}  // namespace fftscope::ui
