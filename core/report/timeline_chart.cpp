#include "core/report/timeline_chart.hpp"

#include <numeric>

namespace fftscope {
namespace {

/// More quantities than a legend can tell apart, or single dumps of many, are drawn as one line.
std::vector<std::vector<std::size_t>> drawn_quantities(const Timeline& timeline) {
  constexpr std::size_t most_lines = 6;
  auto quantities = timeline.quantities();
  const bool has_sequence =
      std::ranges::any_of(quantities, [](const auto& places) { return places.size() > 1; });
  if (has_sequence && quantities.size() <= most_lines) return quantities;
  std::vector<std::size_t> all(timeline.steps.size());
  std::iota(all.begin(), all.end(), 0);
  return {all};
}

}  // namespace

TimelineChart::TimelineChart(const Timeline& timeline) {
  const auto curve_of = [&](const std::vector<std::size_t>& places, const auto& value_of) {
    Curve curve;
    for (const std::size_t place : places) {
      const double value = value_of(timeline.steps[place]);
      if (!std::isnormal(value)) continue;
      curve.x.push_back(static_cast<double>(place + 1));
      curve.y.push_back(value);
      least = std::min(least, value);
      most = std::max(most, value);
    }
    return curve;
  };
  const std::size_t sides = timeline.deciding_step().measure.errors.size();
  value_title = sides > 0 ? "error" : "difference";
  const auto quantities = drawn_quantities(timeline);
  for (const std::vector<std::size_t>& places : quantities) {
    const std::string quantity = quantities.size() > 1 ? timeline.steps[places.front()].quantity : "";
    bounds.push_back(curve_of(places, [](const StepResult& step) { return step.measure.limit; }));
    if (sides == 0)
      lines.push_back({quantity.empty() ? "Difference" : quantity,
                       curve_of(places, [](const StepResult& step) { return step.measure.difference; })});
    for (std::size_t side = 0; side < sides; ++side) {
      lines.push_back(
          {sentences({timeline.sides[side], quantity}), curve_of(places, [&](const StepResult& step) {
             return side < step.measure.errors.size() ? step.measure.errors[side] : NAN;
           })});
    }
  }
  std::erase_if(lines, [](const Line& line) { return line.curve.x.empty(); });
  if (most == 0) std::tie(least, most) = std::pair(1e-8, 1e-5);
  // Zero has no place on a logarithmic axis, and such steps must not look missing.
  Curve equal;
  for (std::size_t place = 0; place < timeline.steps.size(); ++place) {
    if (timeline.steps[place].measure.size() == 0) equal.x.push_back(static_cast<double>(place + 1));
  }
  if (!equal.x.empty()) {
    equal.y.assign(equal.x.size(), least /= 2);
    lines.push_back({"Exactly zero", equal, true});
  }
  for (std::size_t place = 0; place < timeline.steps.size(); ++place) {
    if (timeline.steps[place].is_whole()) continue;
    const auto number = static_cast<double>(place + 1);
    if (gaps.empty() || gaps.back().second + 1 < number) gaps.emplace_back(number, number);
    gaps.back().second = number;
  }
  if (const StepResult& step = timeline.deciding_step(); step.is_whole() && !passes(step.verdict)) {
    const std::string_view kind =
        timeline.growth == Growth::jump
            ? "First jump: "
            : (step.verdict == Verdict::mismatch ? "First mismatch: " : "First in doubt: ");
    mark = {static_cast<double>(timeline.deciding + 1), std::string(kind) + step.name};
  }
}

}  // namespace fftscope
