#include "core/series/precedents.hpp"

namespace fftscope {
namespace {

/// How many of a quantity's latest steps set its level, and how many a jump needs behind it to be clear.
constexpr std::size_t remembered = 10;
constexpr std::size_t enough_history = 5;
/// How many times its level a difference may reach and still grow gradually, and from where it clearly jumps.
constexpr double gradual_rise = 8;
constexpr double clear_rise = 20;
/// A relative difference from which the two runs have gone separate ways, and may do anything.
constexpr double parted = 1e-2;

using Measures = std::deque<const StepMeasure*>;

template <class Figure>
double largest(const Measures& steps, const Figure& figure) {
  double most = 0;
  for (const StepMeasure* step : steps) most = std::fmax(most, std::invoke(figure, *step));
  return most;
}

/// In limits. Up to the limits of one transform, nothing is a rise.
double level_of(const Measures& steps) {
  return std::max(1 / gradual_rise, largest(steps, &StepMeasure::excess));
}

/// A quantity that shrinks, as a residual does, makes a larger share of the same error. One that grows makes
/// a larger error of the same share. A bug raises both.
double rise_of(const StepMeasure& step, const Measures& before) {
  if (step.is_one_sided) return HUGE_VAL;
  const double absolute =
      std::fmax(step.error.l2 / largest(before, [](const StepMeasure& each) { return each.error.l2; }),
                step.error.peak / largest(before, [](const StepMeasure& each) { return each.error.peak; }));
  return std::fmin(step.excess / level_of(before), absolute);
}

/// Whether the earlier steps show the computation at work on values like these, and not a constant or another
/// stage.
bool are_like(const Measures& before, const StepMeasure& step) {
  constexpr double similar = 4;
  std::size_t count = 0;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const StepMeasure& earlier = *before[i];
    const bool is_at_work = earlier.error.l2 > 0 || (i > 0 && earlier.norms[0] != before[i - 1]->norms[0]);
    const bool has_similar_size = std::ranges::any_of(step.norms, [&](double norm) {
      return norm < similar * earlier.norms[0] && earlier.norms[0] < similar * norm;
    });
    count += is_at_work && has_similar_size && earlier.elements == step.elements ? 1 : 0;
  }
  return count >= enough_history;
}

}  // namespace

Precedents::Precedents(const Timeline& timeline) : steps_(timeline.steps), next_(timeline.steps.size()) {
  for (const std::vector<std::size_t>& places : timeline.quantities()) {
    for (std::size_t i = 1; i < places.size(); ++i) next_[places[i - 1]] = &steps_[places[i]].measure;
  }
}

int Precedents::allowance(const StepMeasure& step, double level) const {
  // Each step may add the rounding of one transform, and no more.
  return step.has_grown_limits
             ? 1
             : static_cast<int>(std::min<double>(count_ + 1, std::ceil(gradual_rise * level)));
}

Precedent Precedents::of_first(const StepMeasure& step) const {
  const double level = level_of(recent_);
  if (level <= 1) return {Course::unknown, allowance(step, level)};
  return {step.excess <= gradual_rise * level ? Course::gradual : Course::unclear_jump,
          allowance(step, level)};
}

Course Precedents::course_of_rise(std::size_t place, const Quantity& quantity, double rise) const {
  const StepMeasure& step = steps_[place].measure;
  const Measures& before = quantity.recent;
  const bool has_parted = largest(before, &StepMeasure::size) > parted;
  if (step.is_one_sided) return has_parted ? Course::gradual : Course::jump;
  if (rise <= gradual_rise) return Course::gradual;
  // Between dumps that are far apart, exponential growth takes one large stride after another.
  const double stride = std::max(3.0, std::sqrt(rise));
  const bool was_growing =
      before.size() > 1 && before.back()->excess > stride * level_of({before.begin(), before.end() - 1});
  const bool grows_on =
      next_[place] != nullptr && !next_[place]->is_one_sided && next_[place]->excess > stride * step.excess;
  if (was_growing || has_parted) return Course::gradual;
  if (grows_on || last_flip_ >= quantity.last) return Course::unclear_jump;
  if (!are_like(before, step)) return level_of(recent_) <= 1 ? Course::unknown : Course::unclear_jump;
  return rise >= clear_rise ? Course::jump : Course::unclear_jump;
}

Precedent Precedents::of(std::size_t place) const {
  const StepMeasure& step = steps_[place].measure;
  const auto known = quantities_.find(steps_[place].quantity);
  if (known == quantities_.end()) return of_first(step);
  const Quantity& quantity = known->second;
  const int allowed = allowance(step, level_of(quantity.recent));
  if (quantity.has_failed) return {Course::carried, allowed};
  if (quantity.recent.empty()) return of_first(step);
  return {course_of_rise(place, quantity, rise_of(step, quantity.recent)), allowed};
}

void Precedents::note(std::size_t place, Doubt doubt) {
  const StepResult& step = steps_[place];
  Quantity& quantity = quantities_[step.quantity];
  ++count_;
  quantity.last = place;
  quantity.has_failed = step.verdict == Verdict::mismatch;
  if (doubt == Doubt::threshold || doubt == Doubt::logarithm || doubt == Doubt::quotient ||
      doubt == Doubt::phase)
    last_flip_ = place;
  if (quantity.has_failed || !std::isfinite(step.measure.excess)) return;
  for (Recent* recent : {&quantity.recent, &recent_}) {
    recent->push_back(&step.measure);
    if (recent->size() > remembered) recent->pop_front();
  }
}

}  // namespace fftscope
