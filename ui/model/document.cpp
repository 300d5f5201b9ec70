#include "ui/model/document.hpp"

#include <QGuiApplication>

#include "core/analysis/requests.hpp"
#include "core/analysis/run_study.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr std::size_t mostUndoSteps = 100;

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
    if (judged_ && !stale_) show(judged_);
    report(qs(message_of(error)));
    Q_EMIT requestChanged();
    Q_EMIT loadFailed(error);
  });
}

void Document::open(Loader loader) {
  setStatus(tr("Loading"));
  loading_.start([this, isFirst = !shown_, loader = std::move(loader)](const LatestJob::Context& context) {
    // Later on, a picture that came before its verdict would stand under the old one.
    Opening opening = loader([&](const Array& array) {
      if (isFirst)
        context.deliver([this, array] {
          show(std::make_shared<Study>(Study{.runs = {file_run("Input", array)}, .names = {"Input"}}));
        });
    });
    stampFiles(opening);
    context.deliver([this, opening] {
      current_ = opening;
      filesChanged_ = false;
      past_.clear();
      future_.clear();
      judged_ = nullptr;
      Q_EMIT opened();
      announce(Gesture::click);
    });
  });
}

void Document::amend(std::function<void(Opening&)> amendment) {
  setStatus(tr("Loading"));
  loading_.start([this, opening = current_,
                  amendment = std::move(amendment)](const LatestJob::Context& context) mutable {
    amendment(opening);
    stampFiles(opening);
    context.deliver([this, opening] { adopt(opening, Gesture::click); });
  });
}

void Document::change(const std::function<void(Request&)>& edit, Gesture gesture) {
  if (current_.request.sides.empty()) return;
  loading_.cancel();
  Opening next = current_;
  edit(next.request);
  dropOutdatedRuns(next, current_.request);
  adopt(std::move(next), gesture);
}

void Document::adopt(Opening next, Gesture gesture) {
  if (gesture == Gesture::click || !rest_.isActive()) past_.push_back(current_);
  // Each step holds on to its arrays, so only the last few may have their own.
  const auto holdsOtherInput = [&](const Opening& old) {
    return old.request.operands.input.storage() != next.request.operands.input.storage();
  };
  if (past_.size() > mostUndoSteps) past_.erase(past_.begin());
  if (holdsOtherInput(current_) || next.request.operands.input.empty())
    past_.erase(past_.begin(), past_.end() - std::min<Index>(2, std::ssize(past_)));
  future_.clear();
  current_ = std::move(next);
  announce(gesture);
}

void Document::step(std::vector<Opening>& from, std::vector<Opening>& to) {
  if (from.empty()) return;
  loading_.cancel();
  to.push_back(std::exchange(current_, from.back()));
  from.pop_back();
  announce(Gesture::click);
}

void Document::announce(Gesture gesture) {
  stale_ = true;
  error_.clear();
  attempted_.clear();
  Q_EMIT requestChanged();
  gesture == Gesture::drag ? preview() : rerun();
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
  if (current_.request.sides.empty()) return;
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
    // Half a pair would only flicker, unless the other half is slow to come.
    const auto partial = [&](const Study& study) {
      if (std::ranges::none_of(study.runs, [](const Run& run) { return run.stages.empty(); }))
        return publish(study);
      context.deliver([this, stop = context.stop, half = std::make_shared<const Study>(study)] {
        QTimer::singleShot(250, this, [this, stop, half, before = std::weak_ptr(shown_)] {
          if (!stop.stop_requested() && before.lock() == shown_ && stale_) show(half);
        });
      });
    };
    Study study = run_study(*lab, request, context.stop, {tell, partial});
    publish(study);
    if (study.progress == Study::Progress::diagnosed) return;
    tell("Looking for the cause");
    diagnose_study(*lab, study, context.stop);
    publish(study);
  });
}

void Document::cancel() {
  rest_.stop();
  loading_.cancel();
  studying_.cancel();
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
    std::tie(current_, judged_) = *lastGood_;
    // Reading changed files again is no step of its own.
    if (!past_.empty() && attempted_.empty()) past_.pop_back();
    stale_ = false;
    Q_EMIT requestChanged();
    show(judged_);
  }
  report(qs(message_of(error)));
}

void Document::report(const QString& error) {
  error_ = error;
  Q_EMIT stateChanged();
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
  setStatus(tr("Loading"));
  loading_.start([this, before = current_](const LatestJob::Context& context) {
    Opening opening = reloaded(before);
    stampFiles(opening);
    context.deliver([this, opening] {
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
