#include "core/series/timeline.hpp"

#include <map>
#include <numbers>
#include <numeric>

namespace fftscope {
namespace {

struct Line {
  double slope = 0;
  /// The sum of the squared distances of the points from it.
  double misfit = 0;
};

Line fitted_line(const std::vector<double>& x, const std::vector<double>& y) {
  const auto covariance = [](const std::vector<double>& a, const std::vector<double>& b) {
    const auto sum = [](const std::vector<double>& values) {
      return std::reduce(values.begin(), values.end());
    };
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0) -
           sum(a) * sum(b) / static_cast<double>(a.size());
  };
  const double slope = covariance(x, y) / covariance(x, x);
  return {slope, covariance(y, y) - slope * covariance(x, y)};
}

struct Trend {
  Growth growth = Growth::none;
  std::size_t first = 0;
  std::size_t last = 0;
  double factor = 1;
  double tenfold_steps = 0;
};

/// Rounding adds up as a power of the number of steps. What a problem amplifies grows by a factor in each.
Trend trend_of(const Timeline& timeline, const std::vector<std::size_t>& quantity) {
  constexpr double saturated = 0.1;
  constexpr double noticeable = 3;
  constexpr double amplified = 100;
  std::vector<double> counts;
  std::vector<double> log_counts;
  std::vector<double> log_sizes;
  Trend trend{.first = quantity.front(), .last = quantity.back()};
  const auto size_at = [&](std::size_t step) { return timeline.steps[step].measure.size(); };
  for (std::size_t count = 1; count <= quantity.size(); ++count) {
    const double size = size_at(quantity[count - 1]);
    if (!std::isnormal(size)) continue;
    if (counts.empty()) trend.first = quantity[count - 1];
    counts.push_back(static_cast<double>(count));
    log_counts.push_back(std::log(counts.back()));
    log_sizes.push_back(std::log(size));
    if (size > saturated) break;
  }
  if (counts.size() < 2) return trend;
  trend.factor = size_at(trend.last) / size_at(trend.first);
  if (!(trend.factor > noticeable)) return trend;
  trend.growth = Growth::steady;
  if (counts.size() < 4 || trend.factor < amplified) return trend;
  const Line exponential = fitted_line(counts, log_sizes);
  const bool outruns_any_sum =
      std::exp(log_sizes.back() - log_sizes.front()) > 10 * counts.back() * counts.back();
  if (exponential.slope > 0 &&
      (outruns_any_sum || exponential.misfit < fitted_line(log_counts, log_sizes).misfit)) {
    trend.growth = Growth::exponential;
    trend.tenfold_steps = std::numbers::ln10 / exponential.slope;
  }
  return trend;
}

/// A step that fails after a jump of its own, and the step of its quantity before it. The first of a quantity
/// is set against the step before it, if all was one transform's rounding until then.
std::optional<Trend> jump_at(const Timeline& timeline, std::size_t place) {
  const StepResult& step = timeline.steps[place];
  if (passes(step.verdict) || step.precedent.course == Course::gradual) return std::nullopt;
  for (std::size_t before = place; before-- > 0;) {
    const StepResult& earlier = timeline.steps[before];
    if (earlier.quantity != step.quantity || !earlier.is_whole()) continue;
    // A reference that has become useless fails a step whose difference has not moved.
    if (!step.measure.awaits_course && step.verdict != Verdict::mismatch &&
        step.precedent.course != Course::jump)
      return std::nullopt;
    return Trend{Growth::jump, before, place};
  }
  const bool is_first_rise = step.precedent.course == Course::unknown && place > 0 &&
                             timeline.steps[place - 1].is_whole() && step.measure.difference > step.limit();
  return is_first_rise ? std::optional(Trend{Growth::jump, place - 1, place}) : std::nullopt;
}

}  // namespace

double StepMeasure::size() const {
  double largest = NAN;
  for (const double side : errors) largest = std::fmax(largest, side);
  return std::isnan(largest) ? difference : largest;
}

std::vector<std::vector<std::size_t>> Timeline::quantities() const {
  std::vector<std::vector<std::size_t>> places;
  std::map<std::string_view, std::size_t> known;
  for (std::size_t place = 0; place < steps.size(); ++place) {
    if (!steps[place].is_whole()) continue;
    const auto [entry, is_new] = known.try_emplace(steps[place].quantity, places.size());
    if (is_new) places.emplace_back();
    places[entry->second].push_back(place);
  }
  return places;
}

void conclude(Timeline& timeline) {
  timeline.verdict = Verdict::identical;
  std::optional<Verdict> worst;
  for (std::size_t place = 0; place < timeline.steps.size(); ++place) {
    const StepResult& step = timeline.steps[place];
    timeline.verdict = std::max(timeline.verdict, step.verdict);
    if (!step.is_whole() || (worst && step.verdict <= *worst && !(step.verdict == *worst && passes(*worst))))
      continue;
    worst = step.verdict;
    timeline.deciding = place;
  }
  Trend trend{.first = timeline.deciding, .last = timeline.deciding};
  if (const auto jump = worst ? jump_at(timeline, timeline.deciding) : std::nullopt) {
    trend = *jump;
  } else if (worst != Verdict::mismatch) {
    for (const std::vector<std::size_t>& quantity : timeline.quantities()) {
      const Trend own = trend_of(timeline, quantity);
      if (own.growth != Growth::none &&
          std::tie(own.growth, own.factor) > std::tie(trend.growth, trend.factor))
        trend = own;
    }
  }
  timeline.growth = trend.growth;
  timeline.growth_start = trend.first;
  timeline.growth_end = trend.last;
  timeline.tenfold_steps = trend.tenfold_steps;
}

}  // namespace fftscope
