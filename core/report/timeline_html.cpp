#include "core/report/timeline_html.hpp"

#include <fmt/format.h>

#include "core/report/html.hpp"
#include "core/report/timeline_chart.hpp"

namespace fftscope {

std::string timeline_html(const Timeline& timeline) {
  constexpr double width = 800;
  constexpr double height = 220;
  constexpr std::array colours{"#2f6fc1", "#d97706", "#1a7f37", "#8250df", "#0e8a8a", "#57606a"};
  const TimelineChart chart(timeline);
  const auto count = static_cast<double>(timeline.steps.size());
  const double low = std::floor(std::log10(chart.least));
  const double high = std::floor(std::log10(chart.most)) + 1;
  const auto x = [&](double step) { return (step - 0.5) / count * width; };
  const auto y = [&](double value) { return (high - std::log10(value)) / (high - low) * height; };
  const auto line = [&](const Curve& curve, std::string_view colour, std::string_view more) {
    std::string points;
    for (std::size_t i = 0; i < curve.x.size(); ++i)
      points += fmt::format("{:.1f},{:.1f} ", x(curve.x[i]), y(curve.y[i]));
    // Twice, so that a lone point is a dot.
    if (curve.x.size() == 1) points += points;
    return fmt::format(R"(<polyline fill="none" stroke="{}" stroke-linecap="round" {} points="{}"/>)", colour,
                       more, points);
  };
  std::string svg = fmt::format(
      R"(<svg role="img" viewBox="-50 -24 {0} {1}" width="{0}" font-size="12" style="max-width:100%">)",
      width + 70, height + 62);
  for (const auto& [first, last] : chart.gaps)
    svg += fmt::format(R"(<rect x="{:.1f}" width="{:.1f}" height="{}" fill="#bf8700" opacity=".2"/>)",
                       x(first - 0.5), std::max(1.0, x(last - first + 1.5)), height);
  for (int power = static_cast<int>(low); power <= high; power += static_cast<int>((high - low) / 8) + 1) {
    svg += fmt::format(
        R"(<path d="M0 {0:.1f}H{1}" stroke="#d8dee4"/><text x="-6" y="{0:.1f}" dy="4" text-anchor="end">1e{2}</text>)",
        y(std::pow(10.0, power)), width, power);
  }
  svg += fmt::format(R"(<text y="{0}">{1}</text><text x="{2}" y="{0}" text-anchor="end">{3}</text>)",
                     height + 18, html_escaped(timeline.steps.front().name), width,
                     html_escaped(timeline.steps.back().name));
  for (const Curve& limit : chart.bounds) svg += line(limit, "#cf222e", R"(stroke-dasharray="5 4")");
  std::string legend;
  for (std::size_t i = 0; i < chart.lines.size(); ++i) {
    const std::string_view colour = colours.at(i % colours.size());
    const auto& [title, curve, is_dotted] = chart.lines[i];
    for (std::size_t dot = 0; is_dotted && dot < curve.x.size(); ++dot)
      svg += line({{curve.x[dot]}, {curve.y[dot]}}, colour, R"(stroke-width="3")");
    if (!is_dotted) svg += line(curve, colour, R"(stroke-width="2")");
    legend += fmt::format(R"(<b style="color:{}">━</b> {} &ensp;)", colour, html_escaped(title));
  }
  if (chart.mark) {
    const double at = x(chart.mark->first);
    svg += fmt::format(
        R"(<path d="M{0:.1f} 0V{1}" stroke="#1c2128"/><text x="{0:.1f}" y="-8" text-anchor="{2}">{3}</text>)",
        at, height, 2 * at < width ? "start" : "end", html_escaped(chart.mark->second));
  }
  return fmt::format(
      "<h2>Timeline</h2>\n<p>The relative L2 {} at each of {}.</p>\n{}</svg>\n<p>{}<b "
      "style=\"color:#cf222e\">╌</b> What "
      "rounding explains{}</p>\n",
      chart.value_title, counted(std::ssize(timeline.steps), timeline.noun), svg, legend,
      chart.gaps.empty() ? "" : " &ensp;<b style=\"color:#bf8700\">░</b> Missing or unreadable");
}

}  // namespace fftscope
