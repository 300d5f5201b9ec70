#include "ui/model/document.hpp"

#include <QGuiApplication>

#include "core/analysis/compare.hpp"
#include "core/analysis/requests.hpp"
#include "core/analysis/run_study.hpp"
#include "ui/model/file_watch.hpp"
#include "ui/model/modes.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

/// Whether a caption that was written for one request still fits the other: only amounts may differ.
bool showsTheSameThing(const Request& a, const Request& b) {
  const auto kernel = [](const Request& request) { return split(request.experiment.kernel, ':').front(); };
  const Experiment& first = a.experiment;
  const Experiment& second = b.experiment;
  return first.input == second.input && first.operation == second.operation && first.axes == second.axes &&
         kernel(a) == kernel(b) &&
         std::ranges::equal(first.edits, second.edits, {}, &Edit::kind, &Edit::kind) &&
         std::ranges::is_permutation(a.sides, b.sides, {}, source_of, source_of);
}

}  // namespace

Document::Document() {
  rest_.setSingleShot(true);
  rest_.setInterval(300);
  connect(&rest_, &QTimer::timeout, this,
          [this] { QGuiApplication::mouseButtons() == Qt::NoButton ? rerun() : rest_.start(); });
  connect(&poll_, &QTimer::timeout, this, &Document::checkFiles);
  poll_.start(250);
  connect(&loading_, &LatestJob::busyChanged, this, &Document::stateChanged);
  connect(&studying_, &LatestJob::busyChanged, this, &Document::stateChanged);
  connect(&studying_, &LatestJob::failed, this, &Document::restoreLastGood);
  connect(&loading_, &LatestJob::failed, this, [this](const std::exception_ptr& error) {
    endEarlyView();
    reportFailure(error);
    Q_EMIT requestChanged();
    Q_EMIT loadFailed(error);
  });
}

void Document::open(Loader loader, Opened what) {
  opening_ = what;
  setStatus(tr("Loading"));
  const bool isFirst = current_.viewing.source.empty();
  loading_.start([this, isFirst, loader = std::move(loader)](const LatestJob::Context& context) {
    Opening opening = loader([&](const Array& array, bool isPart) {
      // Later on, a whole array is so soon followed by its study that it would only flicker.
      if (!isFirst && !isPart) return;
      Viewing viewing;
      view(viewing, "Loading", array);
      context.deliver([this, viewing] {
        earlyView_ = viewing;
        Q_EMIT shownChanged();
        Q_EMIT stateChanged();
      });
    });
    followRequest(opening);
    stampFiles(opening);
    context.deliver([this, opening] {
      history_.remember(current_, opening);
      become(opening, Gesture::click);
    });
  });
}

void Document::amend(std::function<void(Opening&)> amendment) {
  opening_ = Opened::usersData;
  setStatus(tr("Loading"));
  loading_.start([this, opening = current_,
                  amendment = std::move(amendment)](const LatestJob::Context& context) mutable {
    const Opening before = opening;
    amendment(opening);
    if (opening.series == before.series) leaveSeriesIfChanged(opening, before.request);
    stampFiles(opening);
    context.deliver([this, opening] { adopt(opening, Gesture::click); });
  });
}

void Document::browse(std::function<void(Opening&)> move) {
  opening_.reset();
  setStatus(tr("Loading"));
  loading_.start(
      [this, opening = current_, move = std::move(move)](const LatestJob::Context& context) mutable {
        move(opening);
        context.deliver([this, opening]() mutable {
          opening.viewing = current_.viewing;
          opening.display->content.undone = false;
          followRequest(opening);
          become(opening, Gesture::click);
        });
      });
}

void Document::updateSeries(SeriesPtr series, std::size_t step) {
  current_.series = std::move(series);
  current_.step = step;
  Q_EMIT stateChanged();
}

bool Document::canShowRounds() const { return !stale() && std::ranges::all_of(request().sides, is_live); }

void Document::showRound(Request shorter) {
  shorter.keeps_stages = shorter.with_permuted = true;
  setStatus(tr("Running"));
  studying_.start([this, lab = lab_, shorter = std::move(shorter)](const LatestJob::Context& context) {
    context.deliver([this, study = std::make_shared<const Study>(run_study(*lab, shorter, context.stop))] {
      show(study);
    });
  });
}

void Document::change(const std::function<void(Request&)>& edit, Gesture gesture) {
  if (current_.request.sides.empty()) return;
  loading_.cancel();
  Opening next = current_;
  edit(next.request);
  dropOutdatedRuns(next, current_.request);
  leaveSeriesIfChanged(next, current_.request);
  if (!next.series) {
    if (current_.series) stampFiles(next);
    return adopt(std::move(next), gesture);
  }
  // A setting applies to every dump, so the whole series is judged again.
  CompareRequest asked = *next.series->request;
  if (next.series->kind == Study::Kind::folders) asked.stated = next.request.experiment;
  asked.accepted = next.request.accepted;
  amend([asked](Opening& opening) { openSeries(opening, asked); });
}

void Document::swapSides() {
  if (!current_.series) return change([](Request& request) { std::ranges::reverse(request.sides); });
  CompareRequest asked = *current_.series->request;
  std::ranges::reverse(asked.results);
  amend([asked](Opening& opening) { openSeries(opening, asked); });
}

void Document::changeViewing(const std::function<void(Viewing&)>& edit, Gesture gesture) {
  constexpr qint64 pauseMs = 600;
  if (current_.viewing.data.empty()) return;
  Opening next = current_;
  edit(next.viewing);
  if (next.viewing.result != current_.viewing.result) followRequest(next);
  const bool goesOn = gesture == Gesture::drag && viewDragged_.isValid() && !viewDragged_.hasExpired(pauseMs);
  if (gesture != Gesture::browse && !goesOn) history_.remember(current_, next);
  gesture == Gesture::drag ? viewDragged_.start() : viewDragged_.invalidate();
  current_ = std::move(next);
  if (gesture != Gesture::browse && !error_.isEmpty()) report({});
  Q_EMIT viewingChanged();
}

void Document::adopt(Opening next, Gesture gesture) {
  followRequest(next);
  next.display->content.undone = false;
  if (!current_.example.empty() && next.caption == current_.caption &&
      !showsTheSameThing(next.request, current_.request))
    next.caption.clear();
  if (next.compares && next.title == current_.title && next.example.empty() && !next.series &&
      !std::ranges::is_permutation(next.request.sides, current_.request.sides, {}, source_of, source_of))
    next.title = titleOfSides(next.request);
  if (gesture == Gesture::click || !rest_.isActive()) history_.remember(current_, next);
  become(std::move(next), gesture);
}

void Document::goTo(std::optional<Opening> next) {
  if (!next) return;
  loading_.cancel();
  become(std::move(*next), Gesture::click);
}

void Document::become(Opening next, Gesture gesture) {
  const bool isOther = next.display != current_.display;
  if (isOther || next.mode != current_.mode) {
    shown_ = judged_ = nullptr;
    filesChanged_ = false;
  }
  // If a study fails, the window goes back to what it last showed.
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
  rest_.stop();
  studying_.cancel();
  Q_EMIT stateChanged();
}

void Document::preview() {
  Request request = current_.request;
  request.preview = previewStages_;
  rest_.start();
  setStatus(tr("Previewing"));
  const auto work = [this, lab = lab_, request](const LatestJob::Context& context) {
    context.deliver([this, study = std::make_shared<const Study>(run_study(*lab, request, context.stop))] {
      show(study);
    });
  };
  std::exchange(previewing_, true) ? studying_.follow(work) : studying_.start(work);
}

void Document::rerun() {
  if (current_.request.sides.empty() || current_.mode == WindowMode::view) return;
  rest_.stop();
  previewing_ = false;
  Request request = current_.request;
  request.keeps_stages = request.with_permuted = true;
  setStatus(tr("Running"));
  studying_.start([this, lab = lab_, request](const LatestJob::Context& context) {
    const auto publish = [&](const Study& study) {
      context.deliver([this, copy = std::make_shared<const Study>(study)] {
        if (copy->progress != Study::Progress::running) {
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
    const auto partial = [&](const Study& study) {
      if (study.progress != Study::Progress::running ||
          std::ranges::none_of(study.runs, [](const Run& run) { return run.stages.empty(); }))
        return publish(study);
      context.deliver([this, stop = context.stop, half = std::make_shared<const Study>(study)] {
        QTimer::singleShot(250, this, [this, stop, half, before = std::weak_ptr(shown_)] {
          if (!stop.stop_requested() && before.lock() == shown_ && stale_) show(half);
        });
      });
    };
    publish(compare(*lab, request, context.stop, {tell, partial}));
  });
}

void Document::cancel() {
  const bool wasLoading = loading_.busy();
  rest_.stop();
  loading_.cancel();
  studying_.cancel();
  endEarlyView();
  // The controls go back to the request that is still in force.
  if (wasLoading) Q_EMIT requestChanged();
  Q_EMIT stateChanged();
}

void Document::show(const StudyPtr& study) {
  shown_ = study;
  Q_EMIT shownChanged();
  Q_EMIT stateChanged();
}

void Document::restoreLastGood(const std::exception_ptr& error) {
  rest_.stop();
  if (lastGood_) {
    const bool isOther = lastGood_->first.display != current_.display;
    Opening good = lastGood_->first;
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
  opening_.reset();
  setStatus(tr("Loading"));
  loading_.start([this, before = current_](const LatestJob::Context& context) {
    Opening opening = reloaded(before);
    stampFiles(opening);
    context.deliver([this, opening]() mutable {
      // The user may have gone on looking while the files were read.
      const Array data = std::exchange(opening.viewing, current_.viewing).data;
      if (opening.request.sides.empty()) view(opening.viewing, opening.viewing.source, data);
      followRequest(opening);
      current_ = opening;
      announce(Gesture::click);
      filesChanged_ = false;
      attempted_ = opening.stamps;
    });
  });
}

void Document::setStatus(const QString& status) {
  status_ = status;
  Q_EMIT stateChanged();
}

}  // namespace fftscope::ui
