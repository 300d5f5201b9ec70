#include "core/compare/series/timeline.hpp"

#include <fmt/format.h>

#include <map>
#include <numbers>
#include <numeric>

namespace fftscope {
namespace {

struct LineFit {
  double slope = 0;
  /// The sum of the squared distances of the points from it.
  double misfit = 0;
};

LineFit fitted_line(const std::vector<double>& x, const std::vector<double>& y) {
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
  const auto is_leap = [&](double before, double after) {
    return after - before > 0.8 * std::log(trend.factor);
  };
  if (counts.size() > 4 && std::ranges::adjacent_find(log_sizes, is_leap) != log_sizes.end() &&
      trend.factor >= amplified)
    return trend;
  trend.growth = Growth::steady;
  if (counts.size() < 4 || trend.factor < amplified) return trend;
  const LineFit exponential = fitted_line(counts, log_sizes);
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
  if (passes(step.verdict) || step.history.grew_gradually) return std::nullopt;
  for (std::size_t before = place; before-- > 0;) {
    const StepResult& earlier = timeline.steps[before];
    if (earlier.quantity == step.quantity && earlier.is_whole()) return Trend{Growth::jump, before, place};
  }
  const bool is_first_rise = place > 0 && timeline.steps[place - 1].is_whole() &&
                             passes(timeline.steps[place - 1].verdict) &&
                             step.measure.difference > step.measure.limit;
  return is_first_rise ? std::optional(Trend{Growth::jump, place - 1, place}) : std::nullopt;
}

/// A rise from which a step stands out, however much a later one rises.
constexpr double steep_rise = 1000;

/// The step with the greatest significance decides the series. Of equal ones, the first does.
std::pair<Verdict, double> significance_of(const StepResult& step, std::size_t place) {
  if (passes(step.verdict)) return {step.verdict, static_cast<double>(place)};
  const bool is_sudden = step.verdict == Verdict::inconclusive && !step.history.grew_gradually;
  return {step.verdict, is_sudden ? std::fmin(step.history.rise, steep_rise) : 0};
}

/// Where a side stopped, or else which steps it lacks.
std::string absence_text(const Timeline& timeline, std::size_t side) {
  const auto lacks = [&](const StepResult& step) { return std::ranges::count(step.absent, side) > 0; };
  const auto last_held = std::find_if_not(timeline.steps.rbegin(), timeline.steps.rend(), lacks);
  const std::string name = capitalised(timeline.sides[side]);
  if (last_held == timeline.steps.rend()) return fmt::format("{} has no {} at all.", name, timeline.noun);
  std::vector<std::string> gaps;
  std::for_each(timeline.steps.begin(), last_held.base(), [&](const StepResult& step) {
    if (lacks(step)) gaps.push_back(step.name);
  });
  const Index lost = last_held - timeline.steps.rbegin();
  const std::string rest =
      lost == 1 ? timeline.steps.back().name
                : fmt::format("the last {} of {}", lost, counted(std::ssize(timeline.steps), timeline.noun));
  return sentences(
      {lost > 0 ? fmt::format("{} stops after {}, and lacks {}.", name, last_held->name, rest) : "",
       gaps.empty() ? "" : fmt::format("{} {}lacks {}.", name, lost > 0 ? "also " : "", listed(gaps))});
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

ArrayRequest Timeline::request_for(const StepResult& step) const {
  ArrayRequest request = load(step);
  request.history = step.history;
  return request;
}

std::vector<std::string> Timeline::gaps() const {
  std::vector<std::string> parts;
  for (std::size_t side = 0; side < sides.size(); ++side) parts.push_back(absence_text(*this, side));
  std::vector<std::string> unreadable;
  for (const StepResult& step : steps) {
    if (step.measure.complaint.empty()) continue;
    if (unreadable.empty()) parts.push_back(step.measure.complaint);
    unreadable.push_back(step.name);
  }
  if (unreadable.size() > 1)
    parts.push_back(
        fmt::format("Nor can {} be read.", listed({unreadable.begin() + 1, unreadable.end()}, "or")));
  std::erase(parts, "");
  return parts;
}

void Timeline::conclude() {
  std::optional<std::pair<Verdict, double>> most_significant;
  for (std::size_t place = 0; place < steps.size(); ++place) {
    const StepResult& step = steps[place];
    if (!step.is_whole()) continue;
    if (!most_significant || step.measure.difference > std::fmax(steps[largest].measure.difference, 0))
      largest = place;
    if (significance_of(step, place) <= most_significant) continue;
    if (most_significant && most_significant->second == steep_rise &&
        most_significant->first == Verdict::inconclusive)
      earlier_jump = deciding;
    most_significant = significance_of(step, place);
    deciding = place;
  }
  if (!most_significant) return;
  worst = most_significant->first;

  Trend trend{.first = deciding, .last = deciding};
  if (const auto jumping = jump_at(*this, deciding)) {
    trend = *jumping;
  } else if (worst != Verdict::mismatch) {
    for (const std::vector<std::size_t>& quantity : quantities()) {
      const Trend own = trend_of(*this, quantity);
      if (own.growth != Growth::none &&
          std::tie(own.growth, own.factor) > std::tie(trend.growth, trend.factor))
        trend = own;
    }
  }
  growth = trend.growth;
  growth_start = trend.first;
  growth_end = trend.last;
  tenfold_steps = trend.tenfold_steps;
}

}  // namespace fftscope
