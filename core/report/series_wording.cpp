#include "core/report/series_wording.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <utility>

#include "core/formats/csv_text.hpp"

namespace fftscope {
namespace {

std::string figure(double value) { return std::isnan(value) ? "" : format_number(value, 2); }

/// Every step of a short series. Of a long one: some at doubling distances, and those round the deciding one.
std::vector<std::size_t> listed_steps(const Timeline& timeline) {
  constexpr std::size_t short_series = 20;
  std::vector<std::size_t> places;
  const std::size_t count = timeline.steps.size();
  for (std::size_t place = 0; place < count; ++place) {
    const bool is_near = place + 2 >= timeline.deciding && place <= timeline.deciding + 1;
    const bool is_sample = std::has_single_bit(place + 1) && timeline.steps[place].is_whole();
    if (count <= short_series || is_sample || is_near || place + 1 == count) places.push_back(place);
  }
  return places;
}

}  // namespace

std::string steps_table(const Timeline& timeline) {
  const std::vector<std::size_t> places = listed_steps(timeline);
  std::size_t width = timeline.noun.size();
  for (const std::size_t place : places) width = std::max(width, timeline.steps[place].name.size());
  const auto row = [&](const std::string& name, const std::string& outcome,
                       const std::vector<std::string>& figures) {
    return "  " +
           std::string(
               trimmed(fmt::format("{:<{}}  {:<14}{:<12}", name, width, outcome, fmt::join(figures, "")))) +
           "\n";
  };
  std::vector<std::string> titles{"difference"};
  const std::size_t sides = timeline.deciding_step().measure.errors.size();
  for (std::size_t side = 0; side < sides; ++side)
    titles.push_back(sides == 2 ? "error of " + timeline.sides[side] : fmt::format("error {}", side + 1));
  titles.emplace_back("limit");
  std::string table =
      fmt::format("In the relative L2 norm{}:\n",
                  places.size() < timeline.steps.size() ? "; --csv lists every " + timeline.noun : "") +
      row(timeline.noun, "verdict", titles);
  for (const std::size_t place : places) {
    const StepResult& step = timeline.steps[place];
    std::vector<std::string> figures{figure(step.measure.difference)};
    for (std::size_t side = 0; side < sides; ++side)
      figures.push_back(side < step.measure.errors.size() ? figure(step.measure.errors[side]) : "");
    figures.push_back(figure(step.measure.limit));
    table += row(step.name, step_outcome(timeline, step), figures);
  }
  return table;
}

std::string lead_text(const Timeline& timeline) {
  const StepResult& step = timeline.deciding_step();
  if (!step.is_whole()) return {};
  if (timeline.earlier_jump)
    return fmt::format("The sides jump apart at {}, and the first {} that is proved wrong is {}.",
                       timeline.steps[*timeline.earlier_jump].name, timeline.noun, step.name);
  if (step.verdict == Verdict::mismatch)
    return fmt::format("The first {} that goes wrong is {}.", timeline.noun, step.name);
  if (!passes(step.verdict)) {
    const auto first = std::ranges::find_if(
        timeline.steps, [](const StepResult& each) { return each.is_whole() && !passes(each.verdict); });
    return fmt::format("The first {} that is in doubt is {}{}.", timeline.noun, first->name,
                       &*first == &step ? "" : ", and the difference rises most steeply at " + step.name);
  }
  const Index whole = std::ranges::count_if(timeline.steps, &StepResult::is_whole);
  const bool is_all = whole == std::ssize(timeline.steps);
  if (whole == 1) return fmt::format("The {} {} passes.", is_all ? "only" : "other", timeline.noun);
  return fmt::format("{} {} pass.", is_all ? "All" : "The other", counted(whole, timeline.noun));
}

std::string largest_text(const Timeline& timeline) {
  if (timeline.steps.empty() || timeline.largest == timeline.deciding) return {};
  const StepResult& step = timeline.steps[timeline.largest];
  if (!(step.measure.difference > 0)) return {};
  return fmt::format("The largest relative difference of all is {}, at {}.", figure(step.measure.difference),
                     step.name);
}

std::string growth_text(const Timeline& timeline) {
  if (timeline.growth == Growth::none) return {};
  const StepResult& from = timeline.steps[timeline.growth_start];
  const StepResult& to = timeline.steps[timeline.growth_end];
  const std::string subject =
      to.measure.errors.empty() ? "relative difference" : "relative error against the reference";
  const std::string span = fmt::format("from {} at {} to {} at {}", figure(from.measure.size()), from.name,
                                       figure(to.measure.size()), to.name);
  switch (timeline.growth) {
    case Growth::steady: return fmt::format("The {} grows steadily, {}.", subject, span);
    case Growth::exponential:
      return fmt::format(
          "The {} grows exponentially, tenfold in {} steps, {}, as it does where a problem amplifies "
          "rounding.",
          subject, format_number(timeline.tenfold_steps, 2), span);
    case Growth::jump:
      if (std::isnan(to.measure.difference) || std::isnan(from.measure.difference)) break;
      return fmt::format("There the relative difference jumps from {} to {}.",
                         figure(from.measure.difference), figure(to.measure.difference));
    case Growth::none: break;
  }
  return {};
}

std::string step_outcome(const Timeline& timeline, const StepResult& step) {
  if (!step.absent.empty()) return "not in " + timeline.sides[step.absent.front()];
  return step.measure.complaint.empty() ? name_of(step.verdict) : "unreadable";
}

std::string timeline_csv(const Timeline& timeline) {
  const auto number = [](double value) { return std::isnan(value) ? "" : fmt::format("{:.4g}", value); };
  const std::size_t sides = timeline.steps.empty() ? 0 : timeline.deciding_step().measure.errors.size();
  std::string text = "step,name,quantity,verdict,relative_l2,limit";
  for (std::size_t side = 0; side < sides; ++side) text += "," + csv_text("error of " + timeline.sides[side]);
  text += ",remark";
  for (const std::string& name : timeline.detail_names) text += "," + name;
  text += "\n";
  for (std::size_t place = 0; place < timeline.steps.size(); ++place) {
    const StepResult& step = timeline.steps[place];
    text += fmt::format("{},{},{},{},{},{}", place + 1, csv_text(step.name), csv_text(step.quantity),
                        name_of(step.verdict), number(step.measure.difference), number(step.measure.limit));
    for (std::size_t side = 0; side < sides; ++side)
      text += "," + (side < step.measure.errors.size() ? number(step.measure.errors[side]) : "");
    const bool jumps = timeline.growth == Growth::jump && place == timeline.growth_end;
    text += "," + csv_text(step.absent.empty() ? (jumps ? "first jump" : step.measure.complaint)
                                               : step_outcome(timeline, step));
    for (const std::string& cell : timeline.details ? timeline.details(place) : std::vector<std::string>())
      text += "," + csv_text(cell);
    text += "\n";
  }
  return text;
}

}  // namespace fftscope
