#include "ui/model/series_model.hpp"

#include "core/compare/series/dump_folders.hpp"

namespace fftscope::ui {
namespace {

constexpr int pollMs = 400;

/// Whether the same arrays are judged in the same way.
bool isSameStep(const StepResult& a, const StepResult& b) {
  return static_cast<const Step&>(a) == b && a.history.fail_above == b.history.fail_above &&
         a.history.grew_gradually == b.history.grew_gradually;
}

}  // namespace

SeriesModel::SeriesModel(Document& document) : document_(document) {
  timer_.setSingleShot(true);
  connect(&timer_, &QTimer::timeout, this, &SeriesModel::poll);
  connect(&watching_, &LatestJob::busyChanged, this, [this] {
    // Listing slow folders should take no more than a fifth of the time.
    if (!watching_.busy())
      timer_.start(std::clamp(4 * static_cast<int>(polling_.elapsed()), pollMs, 10 * pollMs));
  });
  connect(&watching_, &LatestJob::failed, this, [this](const std::exception_ptr& error) {
    if (document_.state().series && !std::exchange(stale_, true)) document_.reportFailure(error);
  });
  connect(&document, &Document::opened, this, [this] {
    const DocumentState& state = document_.state();
    const bool isChosen = state.series && state.step != state.series->timeline.deciding;
    chosen_ = isChosen ? state.series->timeline.steps[state.step].name : "";
    stale_ = false;
    watching_.cancel();
  });
  connect(&document, &Document::requestChanged, this, &SeriesModel::refresh);
  connect(&document, &Document::shownChanged, this, &SeriesModel::refresh);
}

std::size_t SeriesModel::shownStep() const {
  if (document_.state().series) return document_.state().step;
  const auto step = std::ranges::find(timeline_->steps, chosen_, &StepResult::name);
  return step != timeline_->steps.end() ? step - timeline_->steps.begin() : timeline_->deciding;
}

void SeriesModel::refresh() {
  const SeriesPtr& series = document_.state().series;
  const ComparisonPtr& comparison = document_.judged();
  const Timeline* before = timeline_.get();
  std::shared_ptr<const Timeline> next;
  if (series) {
    next = {series, &series->timeline};
    if (!timer_.isActive() && !watching_.busy()) timer_.start(pollMs);
  } else if (comparison && comparison->timeline.steps.size() > 1) {
    if (comparison != rounds_ || (document_.shown() == comparison && !document_.error().isEmpty()))
      chosen_.clear();
    next = {comparison, &comparison->timeline};
  }
  rounds_ = next && !series ? comparison : nullptr;
  timeline_ = next;
  if (timeline_.get() != before) Q_EMIT timelineChanged();
  Q_EMIT stepChanged();
}

void SeriesModel::markStale() {
  stale_ = true;
  Q_EMIT document_.stateChanged();
}

void SeriesModel::showStep(std::size_t step) {
  if (!timeline_ || step >= timeline_->steps.size()) return;
  const StepResult& wanted = timeline_->steps[step];
  if (rounds_ && !document_.canShowRounds()) return;
  chosen_ = wanted.name;
  if (rounds_) {
    ArrayRequest shorter = document_.request();
    if (rounds_->steps) {
      shorter.sides.assign(rounds_->whole_runs().begin(), rounds_->whole_runs().end());
      shorter.only_step = step;
    } else {
      shorter.experiment.iterations = static_cast<int>(step) + 1;
    }
    document_.showRound(std::move(shorter));
    Q_EMIT stepChanged();
  } else {
    document_.browse([step](DocumentState& state) { loadStep(state, step); });
  }
}

void SeriesModel::stepBy(int steps) {
  // The step that was last asked for may still be loading.
  const auto chosen = std::ranges::find(timeline_->steps, chosen_, &StepResult::name);
  const Index from =
      chosen != timeline_->steps.end() ? chosen - timeline_->steps.begin() : static_cast<Index>(shownStep());
  showStep(std::clamp<Index>(from + steps, 0, std::ssize(timeline_->steps) - 1));
}

void SeriesModel::follow() {
  showStep(timeline_->deciding);
  chosen_.clear();
  Q_EMIT stepChanged();
}

void SeriesModel::poll() {
  const SeriesPtr known = document_.state().series;
  if (!known || known->kind != Comparison::Kind::folders) return;
  polling_.start();
  watching_.start([this, known, isStale = stale_](const LatestJob::Context& context) {
    const auto isUnchanged = [](const Step& a, const Step& b) { return a == b; };
    if (!isStale && std::ranges::equal(list_dumps(*known->request).steps, known->timeline.steps, isUnchanged))
      return;
    context.deliver([this, known, series = judgedSeries(*known->request, known, context.stop)] {
      // What the user has asked for meanwhile comes first, and the next poll finds these dumps again.
      if (document_.state().series == known && !document_.loading()) adopt(series);
    });
  });
}

void SeriesModel::adopt(const SeriesPtr& series) {
  const DocumentState& state = document_.state();
  const std::size_t step = placeOf(series->timeline, chosen_);
  const bool needsLoading =
      std::exchange(stale_, false) ||
      !isSameStep(series->timeline.steps[step], state.series->timeline.steps[state.step]);
  if (!needsLoading) {
    document_.updateSeries(series, step);
    return refresh();
  }
  document_.browse([series, step](DocumentState& next) {
    next.series = series;
    loadStep(next, step);
  });
}

}  // namespace fftscope::ui
