#include "core/series/series_wording.hpp"
#include "core/io/csv_text.hpp"

#include <fmt/format.h>

#include <bit>
#include <utility>

#include "core/analysis/wording.hpp"

namespace fftscope {
namespace {

std::string capitalised(std::string text) {
  if (text.starts_with(reference_name)) text.front() = 'T';
  return text;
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

std::string gaps_text(const Timeline& timeline) {
  std::vector<std::string> parts;
  for (std::size_t side = 0; side < timeline.sides.size(); ++side)
    parts.push_back(absence_text(timeline, side));
  std::vector<std::string> unreadable;
  for (const StepResult& step : timeline.steps) {
    if (step.measure.complaint.empty()) continue;
    if (unreadable.empty()) parts.push_back(step.measure.complaint);
    unreadable.push_back(step.name);
  }
  if (unreadable.size() > 1)
    parts.push_back(
        fmt::format("Nor can {} be read.", listed({unreadable.begin() + 1, unreadable.end()}, "or")));
  return sentences(parts);
}

std::string lead_text(const Timeline& timeline) {
  const StepResult& step = timeline.deciding_step();
  if (!step.is_whole()) return {};
  if (step.verdict == Verdict::mismatch)
    return fmt::format("The first {} that goes wrong is {}.", timeline.noun, step.name);
  if (!passes(step.verdict))
    return fmt::format("The first {} that is in doubt is {}.", timeline.noun, step.name);
  const Index whole = std::ranges::count_if(timeline.steps, &StepResult::is_whole);
  const bool is_all = whole == std::ssize(timeline.steps);
  if (whole == 1) return fmt::format("The {} {} passes.", is_all ? "only" : "other", timeline.noun);
  return fmt::format("{} {} pass.", is_all ? "All" : "The other", counted(whole, timeline.noun));
}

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
    figures.push_back(figure(step.limit()));
    table += row(step.name, step_outcome(timeline, step), figures);
  }
  return table;
}

}  // namespace

std::string headline(const SeriesStudy& series) {
  if (series.summary) return series.summary->headline;
  return series.timeline.verdict == series.study.verdict ? headline(series.study)
                                                         : headline(series.timeline.verdict);
}

std::string growth_text(const Timeline& timeline) {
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
          "The {} grows exponentially, tenfold in {} steps, {}: the problem itself amplifies rounding.",
          subject, format_number(timeline.tenfold_steps, 2), span);
    case Growth::jump:
      if (std::isnan(to.measure.difference) || to.measure.separation.difference.one_sided > 0) break;
      return fmt::format("There the relative difference jumps from {} to {}.",
                         figure(from.measure.difference), figure(to.measure.difference));
    case Growth::none: break;
  }
  return {};
}

std::string explanation(const SeriesStudy& series) {
  if (series.summary) return series.summary->explanation;
  const Timeline& timeline = series.timeline;
  const StepResult& step = timeline.deciding_step();
  if (step.is_whole() && !passes(step.verdict))
    return sentences(
        {lead_text(timeline), growth_text(timeline), explanation(series.study), gaps_text(timeline)});
  const bool is_unchecked = passes(timeline.verdict) && !series.study.has_reference();
  return sentences({gaps_text(timeline), lead_text(timeline), growth_text(timeline),
                    is_unchecked ? "A fault that both share would show only with a reference." : ""});
}

std::string step_outcome(const Timeline& timeline, const StepResult& step) {
  if (!step.absent.empty()) return "not in " + timeline.sides[step.absent.front()];
  return step.measure.complaint.empty() ? name_of(step.verdict) : "unreadable";
}

std::string findings_text(const SeriesStudy& series) {
  std::vector<std::string> lines{sentences({headline(series), explanation(series)})};
  std::ranges::copy(finding_lines(series.study), std::back_inserter(lines));
  for (const std::string& note : series.timeline.notes) lines.push_back("\n" + note);
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string series_text(const SeriesStudy& series) {
  return findings_text(series) + "\n" + steps_table(series.timeline);
}

std::string timeline_csv(const Timeline& timeline) {
  const auto number = [](double value) { return std::isnan(value) ? "" : fmt::format("{:.4g}", value); };
  const std::size_t sides = timeline.steps.empty() ? 0 : timeline.deciding_step().measure.errors.size();
  std::string text = "step,name,quantity,verdict,relative_l2,limit";
  for (std::size_t side = 0; side < sides; ++side) text += "," + csv_text("error of " + timeline.sides[side]);
  text += ",remark\n";
  for (std::size_t place = 0; place < timeline.steps.size(); ++place) {
    const StepResult& step = timeline.steps[place];
    text += fmt::format("{},{},{},{},{},{}", place + 1, csv_text(step.name), csv_text(step.quantity),
                        name_of(step.verdict), number(step.measure.difference), number(step.limit()));
    for (std::size_t side = 0; side < sides; ++side)
      text += "," + (side < step.measure.errors.size() ? number(step.measure.errors[side]) : "");
    const bool jumps = timeline.growth == Growth::jump && place == timeline.growth_end;
    text += "," +
            csv_text(step.absent.empty() ? (jumps ? "first jump" : step.measure.complaint)
                                         : step_outcome(timeline, step)) +
            "\n";
  }
  return text;
}

}  // namespace fftscope
