#include "core/report/report.hpp"

#include <fmt/ranges.h>

#include <set>

#include "core/capture/private_names.hpp"
#include "core/formats/image.hpp"
#include "core/formats/source.hpp"
#include "core/record/lockstep/lockstep.hpp"
#include "core/report/html.hpp"
#include "core/report/private_html.hpp"
#include "core/report/step_wording.hpp"
#include "core/report/subjects.hpp"
#include "core/report/timeline_html.hpp"
#include "core/report/wording.hpp"
#include "core/view/measure/similarity.hpp"

namespace fftscope {
namespace {

/// Every rule names the report's own element, so that it changes nothing else in a notebook.
constexpr std::string_view report_style = R"(
.fftscope{font:15px/1.5 system-ui,sans-serif;color:#1c2128;background:#fff;max-width:72em;margin:auto;padding:1em}
.fftscope header{border-left:.4em solid;padding:.1em 1em;background:#f4f6f8}
.fftscope h1{font-size:1.4em}.fftscope h2{font-size:1.1em;margin-top:1.8em}
.fftscope .identical,.fftscope .rounding{border-color:#1a7f37}
.fftscope .inconclusive{border-color:#bf8700}.fftscope .mismatch{border-color:#cf222e}
.fftscope table{border-collapse:collapse}.fftscope th,.fftscope td{padding:.2em .6em;text-align:left;vertical-align:top}
.fftscope .panels td{vertical-align:middle}.fftscope .panels img{display:block;max-width:100%}
.fftscope .bar{display:flex;justify-content:space-between;font-size:.8em}
.fftscope pre{background:#f4f6f8;padding:1em;white-space:pre-wrap;overflow-wrap:anywhere}
.fftscope footer{margin-top:2em;color:#59636e})";

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (; !bytes.empty(); bytes.remove_prefix(std::min<std::size_t>(3, bytes.size()))) {
    unsigned group = 0;
    for (std::size_t i = 0; i < 3; ++i)
      group = group << 8U | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
    for (std::size_t i = 0; i <= 3; ++i)
      text += i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

std::string image_tag(const Raster& raster, std::string_view alternative) {
  return fmt::format(R"(<img alt="{}" src="data:image/png;base64,{}">)", html_escaped(alternative),
                     base64(encode_png(raster)));
}

std::string panel_cell(const Panel& panel, const ColourScale& scale, int size, std::string_view title) {
  if (panel.empty()) return "<td></td>";
  const Index rows = panel.front().height();
  const Index columns = panel.front().width();
  const double longest = std::max(rows, columns);
  const bool stretched = is_stretched(rows, columns);
  const Mapping mapping({}, rows, columns, stretched ? size : std::round(size * columns / longest),
                        stretched ? size / 3.0 : std::round(size * rows / longest));
  return "<td>" +
         image_tag(rasterize(std::span(panel).last(rows == 1 ? 1 : panel.size()), scale.ramp(), mapping),
                   title) +
         "</td>";
}

std::string bar_cell(const ColourScale& scale, int size) {
  const Ramp ramp = scale.ramp();
  Raster bar{size, 10};
  for (int i = 0; i < bar.width * bar.height; ++i)
    bar.pixels.push_back(palette_of(ramp.map).at(i % size * 256 / size));
  const auto label = [&](double position) { return format_number(ramp.value(position) * scale.unit, 2); };
  return fmt::format(R"(<td>{}<div class="bar"><span>{}</span><span>{}</span><span>{}</span></div></td>)",
                     image_tag(bar, "colour bar"), label(0), label(0.5), label(1));
}

std::string slice_note(const Column& column) {
  std::vector<std::string> parts;
  for (const int axis : column.frame.slice_axes()) {
    if (axis != column.combined_axis)
      parts.push_back(fmt::format("{} = {}", column.frame.axis_name(axis),
                                  column.slice[axis] - column.frame.origin(axis)));
  }
  return parts.empty() ? "" : "<p>The slice shown is at " + html_escaped(listed(parts)) + ".</p>\n";
}

std::string panels_section(const std::string& title, const Subject& subject,
                           const std::array<std::string, 2>& names, const SceneOptions& options) {
  if (subject.a.empty()) return {};
  const auto columns = build_columns(subject, components_worth_showing(subject, options), options);
  const int size = columns.size() > 1 ? 240 : 400;
  const auto row = [&](const std::string& name, const auto& cell) {
    std::string html = "<tr><th>" + html_escaped(name) + "</th>";
    for (const Column& column : columns) html += cell(column);
    return html + "</tr>\n";
  };
  std::string html = fmt::format("<h2>{}, {}</h2>\n{}<table class=\"panels\">\n", title,
                                 format_shape(subject.a.shape()), slice_note(columns.front()));
  html += row("", [](const Column& column) { return "<th>" + column.title + "</th>"; });
  html += row(names[0],
              [&](const Column& column) { return panel_cell(column.a, column.values, size, column.title); });
  if (!subject.b.empty())
    html += row(names[1], [&](const Column& column) {
      return panel_cell(column.b, column.values, size, column.title);
    });
  html += row("", [&](const Column& column) { return bar_cell(column.values, size); });
  if (subject.has_difference()) {
    html += row("Difference", [&](const Column& column) {
      return panel_cell(column.difference, column.errors, size, column.difference_title);
    });
    html += row("", [&](const Column& column) { return bar_cell(column.errors, size); });
  }
  return html + "</table>\n";
}

std::string pictures_section(const Comparison& comparison, const StageResult& result, const Shape& slice) {
  const Subject subject = subject_of(comparison, {result.stage});
  SceneOptions options{slice};
  if (slice.empty() && result.pair.assessment && result.pair.bounds.members.shape() == subject.a.shape())
    options.slice = Frame(subject.a).position_of(result.pair.assessment->worst);
  const auto [a, b] = shown_runs(comparison);
  return panels_section("The " + name_of(result.stage), subject,
                        {comparison.names[a], b < comparison.names.size() ? comparison.names[b] : ""},
                        options) +
         (comparison.undone ? panels_section("With the cause undone", undone_subject(comparison),
                                             {"Expected", "Undone"}, options)
                            : "");
}

std::string checksums_section(const Comparison& comparison) {
  std::string html =
      "<h2>Checksums</h2>\n<p>Each is the 64-bit XXH3 of an array's values as they were judged.</p>\n<table>";
  const auto add = [&](const std::string& name, const Array& array) {
    if (array.empty()) return;
    html +=
        fmt::format("<tr><th>{}</th><td>{} of {}</td><td><code>{:016x}</code></td></tr>\n",
                    html_escaped(name), format_shape(array.shape()), array.type().name(), checksum(array));
  };
  add("Input", comparison.operands.input);
  add("Kernel", comparison.operands.kernel);
  for (const auto& [source, operand] : comparison.operands.of_steps)
    add(source.empty() ? "Trajectory" : short_name(source), operand);
  add("Reference", comparison.reference.values);
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    const StageMap& stages = comparison.whole_runs()[run].stages;
    if (stages.contains(Stage::output)) add(comparison.names[run], stages.at(Stage::output).values);
  }
  return html + "</table>\n";
}

std::string histogram_section(const Assessment& assessment) {
  const auto& counts = assessment.histogram.counts();
  if (counts.empty()) return {};
  constexpr double width = 600;
  constexpr double height = 140;
  const double limit = assessment.worst_limit > 0 ? assessment.worst_limit : assessment.histogram.edge(0);
  const double low = std::floor(std::log10(std::min(assessment.histogram.edge(0), limit)));
  const double high =
      std::ceil(std::log10(std::max(assessment.histogram.edge(std::ssize(counts)), limit)) + 0.01);
  const auto x = [&](double error) { return (std::log10(error) - low) / (high - low) * width; };
  std::string svg = fmt::format(
      R"(<h2>Differences</h2><svg viewBox="-30 -20 {0} {1}" width="{0}" font-size="12" text-anchor="middle">)",
      width + 70, height + 60);
  for (Index i = 0; i < std::ssize(counts); ++i) {
    const double bar = height * std::log1p(counts[i]) / std::log1p(std::ranges::max(counts));
    const double left = x(assessment.histogram.edge(i));
    svg += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.2f}" height="{:.1f}" fill="#4a7fc1"/>)", left,
                       height - bar, x(assessment.histogram.edge(i + 1)) - left, bar);
  }
  for (int power = static_cast<int>(low); power <= high; power += static_cast<int>((high - low) / 10) + 1) {
    svg +=
        fmt::format(R"(<text x="{:.1f}" y="{}">1e{}</text>)", x(std::pow(10.0, power)), height + 15, power);
  }
  return svg +
         fmt::format(
             R"svg(<path d="M{0:.1f} 0V{1}" stroke="#cf222e"/><text x="{0:.1f}" y="-5" fill="#cf222e">rounding limit</text><text x="{2}" y="{3}">Size of the difference. Counts are on a log scale, up to {4}.</text></svg>)svg",
             x(limit), height, width / 2, height + 34, std::ranges::max(counts));
}

std::string environments_section(const Comparison& comparison) {
  std::set<std::string> keys;
  std::string html = "<h2>Environments</h2>\n<table><tr><th></th>";
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    html += "<th>" + html_escaped(comparison.names[run]) + "</th>";
    for (const auto& [key, value] : without_private_names(comparison.runs[run].provenance)) keys.insert(key);
  }
  html += "</tr>\n<tr><th>source</th>";
  for (const Run& run : comparison.runs) html += "<td>" + html_escaped(run.engine) + "</td>";
  for (const std::string& key : keys) {
    html += "</tr>\n<tr><th>" + html_escaped(key) + "</th>";
    for (const Run& run : comparison.runs)
      html += "<td>" + html_escaped(run.provenance.contains(key) ? run.provenance.at(key) : "") + "</td>";
  }
  return html + "</tr></table>\n";
}

std::string whole_page(const Comparison& comparison, const std::string& html, const std::string& command) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>fftscope: "
      "{}</title></head><body>\n"
      "{}{}{}<h2>To reproduce</h2>\n<pre>{}</pre>\n<footer>fftscope " FFTSCOPE_VERSION
      "</footer></div></body></html>\n",
      html_escaped(headline(comparison)), html, environments_section(comparison),
      checksums_section(comparison), html_escaped(command));
}

}  // namespace

std::string measures_html(const std::string& truth_name, const Array& truth,
                          const std::vector<MeasuredResult>& results) {
  std::string html = fmt::format(
      "<h2>Measures</h2>\n<p>Of each whole array against {}, with complex values by their magnitude. The "
      "verdict and the pictures "
      "are of the results as they are, with no fit "
      "undone.</p>\n<table><tr><th>Result</th><th>NRMSE</th><th>SSIM</th><th>PSNR, dB</th><th>Fitted and "
      "undone</th></tr>\n",
      html_escaped(truth_name));
  for (const auto& [name, fit] : results) {
    const Similarity similarity = similarity_of(truth, fit.aligned);
    html +=
        fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n", html_escaped(name),
                    format_number(similarity.nrmse, 4), format_number(similarity.ssim, 4),
                    format_number(similarity.psnr, 4), html_escaped(fit.description()));
  }
  return html + "</table>\n";
}

std::string html_report(const Comparison& comparison, const std::string& command,
                        const ReportOptions& options) {
  std::string html = fmt::format(
      "<style>{}</style><div class=\"fftscope\">\n<header class=\"{}\"><h1>{}</h1><p>{}</p></header>\n",
      report_style, name_of(comparison.verdict()), html_escaped(headline(comparison)),
      html_escaped(explanation(comparison)));
  if (!options.note.empty()) html += "<h2>Note</h2><pre>" + html_escaped(options.note) + "</pre>\n";
  html += options.opening_html;
  if (const Timeline& timeline = comparison.timeline; !timeline.steps.empty()) {
    html += timeline_html(timeline);
    if (comparison.steps)
      html += fmt::format("<pre>{}</pre>\n<p>The rest of this page is about {}.</p>\n",
                          html_escaped(fmt::format("{}", fmt::join(step_lines(comparison), "\n"))),
                          html_escaped(shown_step_text(comparison)));
    if (comparison.kind != Comparison::Kind::arrays)
      html += fmt::format("<p>The rest of this page is about the {} {}.</p>\n", timeline.noun,
                          html_escaped(timeline.deciding_step().name));
  }
  if (!comparison.assumed.empty()) html += "<p>" + html_escaped(assumptions(comparison)) + "</p>\n";
  const std::vector<std::string> found = findings(comparison.causes);
  for (std::size_t i = 0; i < found.size(); ++i) {
    html += fmt::format("<h2>Cause: {}</h2><p>{}</p><p>{}</p>\n", comparison.causes[i].name,
                        html_escaped(found[i]), html_escaped(comparison.causes[i].advice));
    html += panels_section("The factor", {comparison.causes[i].multiplier}, {"Factor", ""}, {});
  }
  if (const auto& lockstep = comparison.calls.lockstep)
    html += panels_section("What each multiplies by", {lockstep->multipliers[0], lockstep->multipliers[1]},
                           {"A", "B"}, {});
  for (const std::string& remark : remarks(comparison)) html += "<p>" + html_escaped(remark) + "</p>\n";
  for (const std::string& line : group_lines(comparison)) html += "<p>" + html_escaped(line) + "</p>\n";
  if (comparison.stages.size() > 1) {
    std::vector<std::string> stages;
    for (const StageResult& result : comparison.stages)
      stages.push_back(fmt::format("{}: <b>{}</b>", name_of(result.stage), name_of(result.verdict())));
    html += fmt::format("<h2>Stages</h2><p>{}</p>\n", fmt::join(stages, " → "));
  }
  if (const StageResult* result = comparison.deciding()) {
    html += pictures_section(comparison, *result, options.slice);
    if (const auto& assessment = reported_assessment(comparison, *result))
      html += histogram_section(*assessment);
  }
  html = options.is_excerpt ? html + "</div>\n" : whole_page(comparison, html, command);
  return without_private_names(html, comparison, options.sources);
}

}  // namespace fftscope
