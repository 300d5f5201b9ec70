#include "ui/model/document.hpp"

#include <QGuiApplication>

#include "core/compare/compare.hpp"
#include "core/compare/request_loading.hpp"
#include "core/compare/run_comparison.hpp"
#include "ui/model/file_watch.hpp"
#include "ui/model/modes.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// Whether a caption that was written for one request still fits the other: only amounts may differ.
bool showsTheSameThing(const ArrayRequest& a, const ArrayRequest& b) {
  const auto kernel = [](const ArrayRequest& request) {
    return split(request.experiment.kernel, ':').front();
  };
  const Experiment& first = a.experiment;
  const Experiment& second = b.experiment;
  return first.input == second.input && first.operation == second.operation && first.axes == second.axes &&
         kernel(a) == kernel(b) &&
         std::ranges::equal(first.steps, second.steps, {}, &ExperimentStep::kind, &ExperimentStep::kind) &&
         std::ranges::equal(first.edits, second.edits, {}, &Edit::kind, &Edit::kind) &&
         std::ranges::is_permutation(a.sides, b.sides, {}, source_of, source_of);
}

}  // namespace

Document::Document() {
  debounce_.setSingleShot(true);
  debounce_.setInterval(300);
  connect(&debounce_, &QTimer::timeout, this,
          [this] { QGuiApplication::mouseButtons() == Qt::NoButton ? rerun() : debounce_.start(); });
  connect(&poll_, &QTimer::timeout, this, &Document::checkFiles);
  poll_.start(250);
  connect(&loading_, &LatestJob::busyChanged, this, &Document::stateChanged);
  connect(&comparing_, &LatestJob::busyChanged, this, &Document::stateChanged);
  connect(&comparing_, &LatestJob::failed, this, &Document::restoreLastGood);
  connect(&loading_, &LatestJob::failed, this, [this](const std::exception_ptr& error) {
    endEarlyView();
    reportFailure(error);
    Q_EMIT requestChanged();
    Q_EMIT loadFailed(error);
  });
}

void Document::open(Loader loader, Opened what) {
  loadingFor_ = what;
  setStatus(tr("Loading"));
  const bool isFirst = current_.viewing.source.empty();
  loading_.start([this, isFirst, loader = std::move(loader)](const LatestJob::Context& context) {
    DocumentState state = loader([&](const Array& array, bool isPart) {
      // Later on, a whole array is so soon followed by its comparison that it would only flicker.
      if (!isFirst && !isPart) return;
      Viewing viewing;
      view(viewing, "Loading", array);
      context.deliver([this, viewing] {
        earlyView_ = viewing;
        Q_EMIT shownChanged();
        Q_EMIT stateChanged();
      });
    });
    followRequest(state);
    stampFiles(state);
    context.deliver([this, state] {
      history_.remember(current_, state);
      become(state, Gesture::click);
    });
  });
}

void Document::amend(std::function<void(DocumentState&)> amendment) {
  loadingFor_ = Opened::usersData;
  setStatus(tr("Loading"));
  loading_.start(
      [this, state = current_, amendment = std::move(amendment)](const LatestJob::Context& context) mutable {
        const DocumentState before = state;
        amendment(state);
        if (state.series == before.series) leaveSeriesIfChanged(state, before.request);
        stampFiles(state);
        context.deliver([this, state] { adopt(state, Gesture::click); });
      });
}

void Document::browse(std::function<void(DocumentState&)> move) {
  loadingFor_.reset();
  setStatus(tr("Loading"));
  loading_.start([this, state = current_, move = std::move(move)](const LatestJob::Context& context) mutable {
    move(state);
    context.deliver([this, state]() mutable {
      state.viewing = current_.viewing;
      state.display->content.undone = false;
      followRequest(state);
      become(state, Gesture::click);
    });
  });
}

void Document::updateSeries(SeriesPtr series, std::size_t step) {
  current_.series = std::move(series);
  current_.step = step;
  Q_EMIT stateChanged();
}

bool Document::canShowRounds() const {
  return !stale() && (!request().experiment.steps.empty() || std::ranges::all_of(request().sides, is_live));
}

LatestJob::Work Document::runAndShow(ArrayRequest request) {
  return [this, pool = pool_, request = std::move(request)](const LatestJob::Context& context) {
    context.deliver([this, comparison = std::make_shared<const Comparison>(
                               run_comparison(*pool, request, context.stop))] { show(comparison); });
  };
}

void Document::showRound(ArrayRequest shorter) {
  setStatus(tr("Running"));
  comparing_.start(runAndShow(keepingAllStages(std::move(shorter))));
}

void Document::change(const std::function<void(ArrayRequest&)>& edit, Gesture gesture) {
  if (current_.request.sides.empty()) return;
  loading_.cancel();
  DocumentState next = current_;
  edit(next.request);
  dropOutdatedRuns(next, current_.request);
  leaveSeriesIfChanged(next, current_.request);
  if (!next.series) {
    if (current_.series) stampFiles(next);
    return adopt(std::move(next), gesture);
  }
  // A setting applies to every dump, so the whole series is judged again.
  Request asked = *next.series->request;
  if (next.series->kind == Comparison::Kind::folders) asked.stated = next.request.experiment;
  asked.accepted = next.request.accepted;
  amend([asked](DocumentState& state) { openSeries(state, asked); });
}

void Document::setCaption(const std::string& caption) {
  current_.caption = caption;
  Q_EMIT stateChanged();
}

void Document::swapSides() {
  if (!current_.series) return change([](ArrayRequest& request) { std::ranges::reverse(request.sides); });
  Request asked = *current_.series->request;
  std::ranges::reverse(asked.results);
  amend([asked](DocumentState& state) { openSeries(state, asked); });
}

void Document::changeViewing(const std::function<void(Viewing&)>& edit, Gesture gesture) {
  constexpr qint64 pauseMs = 600;
  if (current_.viewing.data.empty()) return;
  DocumentState next = current_;
  edit(next.viewing);
  if (next.viewing.result != current_.viewing.result) followRequest(next);
  const bool goesOn = gesture == Gesture::drag && viewDragged_.isValid() && !viewDragged_.hasExpired(pauseMs);
  if (gesture != Gesture::browse && !goesOn) history_.remember(current_, next);
  gesture == Gesture::drag ? viewDragged_.start() : viewDragged_.invalidate();
  current_ = std::move(next);
  if (gesture != Gesture::browse && !error_.isEmpty()) report({});
  Q_EMIT viewingChanged();
}

void Document::adopt(DocumentState next, Gesture gesture) {
  followRequest(next);
  next.display->content.undone = false;
  const bool hasOtherSides =
      !next.series &&
      !std::ranges::is_permutation(next.request.sides, current_.request.sides, {}, source_of, source_of);
  // What was said or accepted of some results does not hold for others.
  if (next.caption == current_.caption &&
      (current_.example.empty() ? hasOtherSides : !showsTheSameThing(next.request, current_.request)))
    next.caption.clear();
  if (hasOtherSides && next.compares && current_.compares) next.request.accepted.clear();
  if (next.compares && next.title == current_.title && next.example.empty() && hasOtherSides)
    next.title = titleOfSides(next.request);
  if (gesture == Gesture::click || !debounce_.isActive()) history_.remember(current_, next);
  become(std::move(next), gesture);
}

void Document::goTo(std::optional<DocumentState> next) {
  if (!next) return;
  loading_.cancel();
  become(std::move(*next), Gesture::click);
}

void Document::become(DocumentState next, Gesture gesture) {
  const bool isOther = next.display != current_.display;
  if (isOther || next.mode != current_.mode) {
    shown_ = judged_ = nullptr;
    filesChanged_ = false;
  }
  // If a comparison fails, the window goes back to what it last showed.
  if (current_.mode == WindowMode::view) lastGood_ = {current_, nullptr};
  if (next.mode == WindowMode::view) lastGood_.reset();
  earlyView_ = {};
  viewDragged_.invalidate();
  current_ = std::move(next);
  if (isOther) Q_EMIT opened();
  announce(gesture);
}

void Document::endEarlyView() {
  if (!std::exchange(earlyView_, {}).data.empty()) Q_EMIT shownChanged();
}

void Document::announce(Gesture gesture) {
  stale_ = current_.mode != WindowMode::view;
  error_.clear();
  attempted_.clear();
  Q_EMIT requestChanged();
  Q_EMIT viewingChanged();
  if (stale_) return gesture == Gesture::drag ? preview() : rerun();
  debounce_.stop();
  comparing_.cancel();
  Q_EMIT stateChanged();
}

void Document::preview() {
  ArrayRequest request = current_.request;
  request.preview = previewStages_;
  debounce_.start();
  setStatus(tr("Previewing"));
  const LatestJob::Work work = runAndShow(std::move(request));
  std::exchange(previewing_, true) ? comparing_.follow(work) : comparing_.start(work);
}

void Document::rerun() {
  if (current_.request.sides.empty() || current_.mode == WindowMode::view) return;
  debounce_.stop();
  previewing_ = false;
  const ArrayRequest request = keepingAllStages(current_.request);
  setStatus(tr("Running"));
  comparing_.start([this, pool = pool_, request](const LatestJob::Context& context) {
    const auto publish = [&](const Comparison& comparison) {
      context.deliver([this, copy = std::make_shared<const Comparison>(comparison)] {
        if (copy->progress != Comparison::Progress::running) {
          lastGood_ = {current_, judged_ = copy};
          stale_ = false;
        }
        show(copy);
      });
    };
    const auto tell = [&](const std::string& status) {
      context.deliver([this, status] { setStatus(qs(status)); });
    };
    // One side is shown alone only if the other takes over 250 ms, or the pictures would flicker.
    const auto partial = [&](const Comparison& comparison) {
      if (comparison.progress != Comparison::Progress::running ||
          std::ranges::none_of(comparison.runs, [](const Run& run) { return run.stages.empty(); }))
        return publish(comparison);
      context.deliver([this, stop = context.stop, half = std::make_shared<const Comparison>(comparison)] {
        QTimer::singleShot(250, this, [this, stop, half, before = std::weak_ptr(shown_)] {
          if (!stop.stop_requested() && before.lock() == shown_ && stale_) show(half);
        });
      });
    };
    publish(compare(*pool, request, context.stop, {tell, partial}));
  });
}

void Document::cancel() {
  const bool wasLoading = loading_.busy();
  debounce_.stop();
  loading_.cancel();
  comparing_.cancel();
  endEarlyView();
  // The controls go back to the request that is still in force.
  if (wasLoading) Q_EMIT requestChanged();
  Q_EMIT stateChanged();
}

void Document::show(const ComparisonPtr& comparison) {
  shown_ = comparison;
  Q_EMIT shownChanged();
  Q_EMIT stateChanged();
}

void Document::restoreLastGood(const std::exception_ptr& error) {
  debounce_.stop();
  if (lastGood_) {
    const bool isOther = lastGood_->first.display != current_.display;
    DocumentState good = lastGood_->first;
    // The view may have moved on since the verdict came.
    if (!isOther && good.viewing.data.storage() == current_.viewing.data.storage())
      good.viewing = current_.viewing;
    current_ = std::move(good);
    judged_ = lastGood_->second;
    // Reading changed files again is no step of its own.
    if (attempted_.empty()) history_.forgetLast();
    stale_ = false;
    if (isOther) Q_EMIT opened();
    Q_EMIT requestChanged();
    Q_EMIT viewingChanged();
    error_ = qs(message_of(error));
    show(judged_);
  }
  reportFailure(error);
}

void Document::report(const QString& error) {
  error_ = error;
  Q_EMIT stateChanged();
}

void Document::reportFailure(const std::exception_ptr& error) { report(qs(message_of(error))); }

void Document::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    report(qs(error.what()));
  }
}

void Document::runAgain() {
  if (!filesChanged_) return rerun();
  attempted_.clear();
  checkFiles();
}

void Document::checkFiles() {
  std::map<std::string, FileStamp> now = current_.stamps;
  for (auto& [path, stamp] : now) stamp = FileStamp::of(path);
  // A program may need a moment to finish writing.
  const bool haveSettled = std::exchange(polled_, now) == now;
  if (const bool changed = now != current_.stamps; std::exchange(filesChanged_, changed) != changed)
    Q_EMIT stateChanged();
  if (!filesChanged_ || !haveSettled || loading_.busy() || attempted_ == now) return;
  attempted_ = now;
  loadingFor_.reset();
  setStatus(tr("Loading"));
  loading_.start([this, before = current_](const LatestJob::Context& context) {
    DocumentState state = reloaded(before);
    stampFiles(state);
    context.deliver([this, state]() mutable {
      // The user may have gone on looking while the files were read.
      const Array data = std::exchange(state.viewing, current_.viewing).data;
      if (state.request.sides.empty()) view(state.viewing, state.viewing.source, data);
      followRequest(state);
      current_ = state;
      announce(Gesture::click);
      filesChanged_ = false;
      attempted_ = state.stamps;
    });
  });
}

void Document::setStatus(const QString& status) {
  status_ = status;
  Q_EMIT stateChanged();
}

}  // namespace fftscope::ui
