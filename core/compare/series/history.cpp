#include "core/compare/series/history.hpp"

namespace fftscope {
namespace {

/// How many of a quantity's latest steps set its level, and how many of them make it steady.
constexpr std::size_t remembered = 10;
constexpr std::size_t enough_history = 5;
/// How many times its level a difference may reach and still grow gradually, and from where it jumps.
constexpr double gradual_rise = 8;
constexpr double jump = 20;

using Separations = std::deque<const Separation*>;

double relative_size(const Separation& step) { return step.difference.relative_l2(); }
double absolute_size(const Separation& step) { return step.difference.error.l2; }
double peak_size(const Separation& step) { return step.difference.error.peak; }

template <class Figure>
double largest(const Separations& steps, const Figure& figure) {
  double most = 0;
  for (const Separation* step : steps) most = std::fmax(most, std::invoke(figure, *step));
  return most;
}

/// In the bounds of one transform, up to which nothing is a rise.
double level_of(const Separations& steps) {
  return std::max(1 / gradual_rise, largest(steps, &Separation::excess));
}

/// A quantity that shrinks, as a residual does, makes a larger share of the same error. One that grows makes
/// a larger error of the same share. A bug raises both.
struct Rise {
  Rise(const Separation& step, const Separations& before) {
    const auto in = [&](const auto& size) { return size(step) / largest(before, size); };
    anywhere = std::fmin(step.excess / level_of(before), std::fmax(in(absolute_size), in(peak_size)));
    overall = std::fmin(anywhere, std::fmin(in(absolute_size), in(relative_size)));
  }

  /// In the L2 norm or at one element.
  double anywhere = 1;
  /// In the L2 norm.
  double overall = 1;
};

/// Whether enough earlier steps show the computation at work on values like these, and not a constant or
/// another stage.
bool are_like(const Separations& before, const Separation& step) {
  constexpr double similar = 4;
  std::size_t count = 0;
  double previous_norm = before.front()->difference.a.l2;
  for (const Separation* earlier : before) {
    const double norm = earlier->difference.a.l2;
    const auto is_similar = [&](const Magnitude& size) {
      return size.l2 < similar * norm && norm < similar * size.l2;
    };
    const bool is_at_work = earlier->difference.unequal > 0 || norm != previous_norm;
    const bool has_similar_size = is_similar(step.difference.a) || is_similar(step.difference.b);
    count += is_at_work && has_similar_size && earlier->elements == step.elements ? 1 : 0;
    previous_norm = norm;
  }
  return count >= enough_history;
}

/// How unsteady a quantity has been: how many times its newer steps exceed its older ones.
double recent_growth(const Separations& before) {
  const auto middle = before.begin() + std::ssize(before) / 2;
  return middle == before.begin()
             ? 1
             : std::max(1.0, level_of({middle, before.end()}) / level_of({before.begin(), middle}));
}

}  // namespace

HistoryKeeper::HistoryKeeper(const Timeline& timeline)
    : steps_(timeline.steps), next_(timeline.steps.size()) {
  for (const std::vector<std::size_t>& places : timeline.quantities()) {
    for (std::size_t i = 1; i < places.size(); ++i)
      next_[places[i - 1]] = &steps_[places[i]].measure.separation;
  }
}

bool HistoryKeeper::follows_a_mismatch(std::size_t place) const {
  const auto known = quantities_.find(steps_[place].quantity);
  return known != quantities_.end() && known->second.has_failed;
}

History HistoryKeeper::before(std::size_t place) const {
  const Separation& step = steps_[place].measure.separation;
  const auto known = quantities_.find(steps_[place].quantity);
  const bool is_first = known == quantities_.end() || known->second.recent.empty();
  const Recent& before = is_first ? recent_ : known->second.recent;
  History history{.rounding_so_far = gradual_rise * level_of(before)};
  if (follows_a_mismatch(place)) return {history.rounding_so_far, history.rounding_so_far};
  if (!std::isfinite(step.excess)) return history;
  if (is_first) {
    // Once other quantities have drifted, a new one may start from as far apart.
    if (level_of(before) > 1) history.rise = step.excess / level_of(before);
    history.grew_gradually = history.rise <= gradual_rise;
    history.rose_slightly = history.rise <= jump;
    return history;
  }

  const Rise rise(step, before);
  history.rise = rise.anywhere;
  history.rose_slightly = rise.overall <= jump * recent_growth(before);
  // An undo that leaves most of the rise explains nothing.
  history.rounding_so_far =
      std::max(1.0, level_of(before) * std::clamp(rise.overall / gradual_rise, 1.0, gradual_rise));
  // Between dumps that are far apart, exponential growth takes one large stride after another.
  const double stride = std::max(3.0, std::sqrt(rise.anywhere));
  const bool was_striding =
      before.size() > 1 && before.back()->excess > stride * level_of({before.begin(), before.end() - 1});
  history.grew_gradually =
      rise.anywhere <= gradual_rise || was_striding || largest(before, relative_size) > diverged;

  const Separation* next = next_[place];
  const bool strides_on =
      next != nullptr && next->difference.one_sided == 0 && next->excess > stride * step.excess;
  if (!history.grew_gradually && !history.rose_slightly && !strides_on &&
      last_open_rise_ < known->second.last && are_like(before, step))
    history.fail_above = step.excess / rise.overall * jump * recent_growth(before);
  return history;
}

void HistoryKeeper::note(std::size_t place) {
  const StepResult& step = steps_[place];
  Quantity& quantity = quantities_[step.quantity];
  quantity.last = place;
  quantity.has_failed = step.verdict == Verdict::mismatch;
  if (step.verdict == Verdict::inconclusive && !step.history.grew_gradually && step.history.rise > 1)
    last_open_rise_ = place;
  if (quantity.has_failed || !std::isfinite(step.measure.separation.excess)) return;
  for (Recent* recent : {&quantity.recent, &recent_}) {
    recent->push_back(&step.measure.separation);
    if (recent->size() > remembered) recent->pop_front();
  }
}

}  // namespace fftscope
