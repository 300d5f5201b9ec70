#include "core/series/precedents.hpp"

namespace fftscope {
namespace {

/// How many of a quantity's latest steps set its level, and how many a jump needs behind it to be clear.
constexpr std::size_t remembered = 10;
constexpr std::size_t enough_history = 5;
/// How many times its level a difference may reach and still grow gradually, and from where it clearly jumps.
constexpr double gradual_rise = 8;
constexpr double clear_rise = 20;
/// The same in a program that has shown that it amplifies its rounding, or has thresholds.
constexpr double clear_rise_if_amplifying = 400;
/// A relative difference from which the two runs have gone separate ways, and may do anything.
constexpr double diverged_difference = 1e-2;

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

/// In the limits of one transform, up to which nothing is a rise.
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

/// Whether the earlier steps show the computation at work on values like these, and not a constant or another
/// stage.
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

}  // namespace

Precedents::Precedents(const Timeline& timeline) : steps_(timeline.steps), next_(timeline.steps.size()) {
  for (const std::vector<std::size_t>& places : timeline.quantities()) {
    for (std::size_t i = 1; i < places.size(); ++i)
      next_[places[i - 1]] = &steps_[places[i]].measure.separation;
  }
}

int Precedents::allowance(const Recent& before) const {
  // Each step may add the rounding of one transform, and no more.
  return static_cast<int>(std::min<double>(count_ + 1, std::ceil(gradual_rise * level_of(before))));
}

Precedent Precedents::of_first(const Separation& step) const {
  const double level = level_of(recent_);
  if (level <= 1 || std::isnan(step.excess)) return {Course::unknown, allowance(recent_)};
  return {step.excess <= gradual_rise * level ? Course::gradual : Course::unclear_jump, allowance(recent_)};
}

Course Precedents::course_of(std::size_t place, const Quantity& quantity) const {
  const Separation& step = steps_[place].measure.separation;
  const Recent& before = quantity.recent;
  if (largest(before, relative_size) > diverged_difference) return Course::gradual;
  if (step.difference.one_sided > 0 || std::isnan(step.excess)) return Course::jump;
  const Rise rise(step, before);
  if (rise.anywhere <= gradual_rise) return Course::gradual;
  // Between dumps that are far apart, exponential growth takes one large stride after another.
  const double stride = std::max(3.0, std::sqrt(rise.anywhere));
  if (before.size() > 1 && before.back()->excess > stride * level_of({before.begin(), before.end() - 1}))
    return Course::gradual;
  const Separation* next = next_[place];
  const bool grows_on =
      next != nullptr && next->difference.one_sided == 0 && next->excess > stride * step.excess;
  if (grows_on || last_flip_ >= quantity.last) return Course::unclear_jump;
  if (!are_like(before, step)) return level_of(recent_) <= 1 ? Course::unknown : Course::unclear_jump;
  const bool amplifies_rounding = quantity.has_flipped || level_of(before) > count_;
  return rise.overall >= (amplifies_rounding ? clear_rise_if_amplifying : clear_rise) ? Course::jump
                                                                                      : Course::unclear_jump;
}

Precedent Precedents::of(std::size_t place) const {
  const auto known = quantities_.find(steps_[place].quantity);
  if (known != quantities_.end() && known->second.has_failed)
    return {Course::carried, allowance(known->second.recent)};
  if (known == quantities_.end() || known->second.recent.empty())
    return of_first(steps_[place].measure.separation);
  return {course_of(place, known->second), allowance(known->second.recent)};
}

void Precedents::note(std::size_t place, Doubt doubt) {
  const StepResult& step = steps_[place];
  Quantity& quantity = quantities_[step.quantity];
  ++count_;
  quantity.last = place;
  quantity.has_failed = step.verdict == Verdict::mismatch;
  if (doubt == Doubt::threshold || doubt == Doubt::logarithm || doubt == Doubt::quotient ||
      doubt == Doubt::phase) {
    last_flip_ = place;
    quantity.has_flipped = true;
  }
  if (quantity.has_failed || !std::isfinite(step.measure.separation.excess)) return;
  for (Recent* recent : {&quantity.recent, &recent_}) {
    recent->push_back(&step.measure.separation);
    if (recent->size() > remembered) recent->pop_front();
  }
}

}  // namespace fftscope
