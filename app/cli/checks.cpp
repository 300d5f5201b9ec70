#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "core/analysis/bench.hpp"
#include "core/analysis/devices.hpp"
#include "core/analysis/sweep.hpp"
#include "core/analysis/wording.hpp"
#include "core/engine/engine_name.hpp"
#include "core/io/load.hpp"

namespace fftscope::cli {
namespace {

/// The worst error over its limit, against the number of points. Anything above the line fails.
std::string sweep_plot(const Sweep& sweep) {
  constexpr int width = 66;
  constexpr int rows_below = 6;
  std::vector<std::string> rows(rows_below + 2, std::string(width, ' '));
  rows[1].assign(width, '-');
  Index most = 2;
  for (const SweepPoint& point : sweep.points) most = std::max(most, element_count(point.sizes));
  for (const SweepPoint& point : sweep.points) {
    if (!point.verdict) continue;
    const auto column = std::lround(std::log2(element_count(point.sizes)) / std::log2(most) * (width - 1));
    const double half_decades = point.error > 0 ? -2 * std::log10(point.error / point.limit) : rows_below;
    const bool passed = passes(*point.verdict);
    rows[passed ? 1 + std::lround(std::clamp<double>(half_decades, 1, rows_below)) : 0][column] =
        passed ? 'o' : 'X';
  }
  const auto labels = name_list("fails", "limit", "", "0.1", "", "0.01", "", "0.001");
  std::string text;
  for (std::size_t row = 0; row < rows.size(); ++row)
    text +=
        fmt::format("{:>7} |{}\n", labels.at(row), rows[row].substr(0, rows[row].find_last_not_of(' ') + 1));
  return text + fmt::format("{:>9}1{:^{}}{}\n", "", "error over its limit, by points (log scales)",
                            width - 1 - std::to_string(most).size(), most);
}

}  // namespace

Outcome sweep(const Arguments& arguments) {
  if (arguments.engines.size() > 1)
    throw InputError("A sweep tries one engine against the reference: name one.");
  SweepRequest request{.placement = arguments.experiment.placement, .executions = arguments.executions};
  if (!arguments.sizes.empty()) request.sizes = parse_sizes(arguments.sizes);
  if (!arguments.transforms.empty()) request.transforms = arguments.transforms;
  if (!arguments.precisions.empty()) request.precisions = arguments.precisions;
  const DefaultEngines engines =
      arguments.engines.empty() ? default_engines() : DefaultEngines{arguments.engines};
  request.engine = engines.note.empty() ? engines.names.back() : engines.names.front();

  Lab lab;
  Sweep result = run_sweep(lab, request, {}, [](const Sweep& so_far) {
    show_progress(fmt::format("{} of {}", so_far.points.size(), so_far.planned));
  });
  if (!engines.note.empty()) result.notes.push_back(engines.note);
  std::string text = result.summary() + "\n";
  for (const std::string& note : result.notes) text += note + "\n";
  Outcome outcome{text + "\n" + sweep_plot(result),
                  {{"verdict", name_of(result.verdict())},
                   {"message", result.summary()},
                   {"notes", result.notes},
                   {"engine", request.engine},
                   {"points", Json::array()}},
                  status_of(result.verdict())};
  constexpr int most_listed = 30;
  int failures = 0;
  for (const SweepPoint& point : result.points) {
    const std::string transform = name_of(*point.experiment.transform);
    const std::string precision = name_of(*point.experiment.precision);
    outcome.json["points"].push_back({{"size", point.sizes},
                                      {"transform", transform},
                                      {"precision", precision},
                                      {"verdict", point.verdict ? name_of(*point.verdict) : "refused"},
                                      {"relative_l2", point.error},
                                      {"limit", point.limit},
                                      {"remark", point.remark}});
    if (point.verdict && !passes(*point.verdict) && ++failures <= most_listed) {
      outcome.text += fmt::format("{}  {:<14} {} {}  {}\n", failures == 1 ? "\n" : "",
                                  format_shape(point.sizes), transform, precision, point.remark);
    }
  }
  if (failures > most_listed)
    outcome.text += fmt::format("  and {} more; --csv lists them all.\n", failures - most_listed);
  try {
    if (!arguments.csv.empty()) write_file(arguments.csv, result.csv());
  } catch (const InputError& error) {
    outcome.error = error.what();
  }
  return outcome;
}

Outcome bench(const Arguments& arguments) {
  Experiment experiment = arguments.experiment;
  if (experiment.input.empty()) experiment.input = "pattern:noise::shape=2048x2048";
  const Problem problem(experiment, load_operands(experiment));
  DefaultEngines engines = arguments.engines.empty() ? default_engines() : DefaultEngines{arguments.engines};
  if (!engines.note.empty()) engines.names.pop_back();

  constexpr std::string_view row = "{:<28}{:>11}{:>11}{:>11}{:>11}{:>14}\n";
  Outcome outcome{fmt::format("{} of {} {}, median of {}:\n", name_of(experiment.operation),
                              format_shape(problem.operands.input.shape()), name_of(problem.precision()),
                              counted(arguments.runs, "run")) +
                      fmt::format(row, "", "plan", "upload", "execute", "download", "host to host"),
                  {{"engines", Json::array()}}};
  Lab lab;
  for (const std::string& engine : engines.names) {
    show_progress("Planning and timing " + engine);
    const BenchResult result = run_bench(lab, engine, problem, arguments.runs);
    const Timings& time = result.timings;
    outcome.text += fmt::format(row, result.label, format_seconds(time.plan), format_seconds(time.upload),
                                format_seconds(time.execute), format_seconds(time.download),
                                format_seconds(result.total));
    outcome.json["engines"].push_back({{"name", engine},
                                       {"label", result.label},
                                       {"timings", timings_json(time)},
                                       {"total", result.total},
                                       {"provenance", result.provenance}});
  }
  return outcome;
}

Outcome devices(const Arguments& /*arguments*/) {
  const Devices found = Devices::find();
  Json json{{"cpu", found.cpu},
            {"gpus", Json::array()},
            {"no_gpu", found.gpus.empty() ? Json(found.no_gpu) : Json()},
            {"cufft", Json::array()}};
  for (const GpuInfo& gpu : found.gpus) {
    json["gpus"].push_back({{"engine", fmt::format("cuda:{}", gpu.ordinal)},
                            {"name", gpu.name},
                            {"compute_capability", gpu.compute_capability / 10.0},
                            {"memory_bytes", gpu.memory_bytes},
                            {"driver", gpu.driver},
                            {"runtime", gpu.runtime}});
  }
  for (const CufftBuild& build : found.builds) {
    Json warnings = Json::array();
    for (const KnownDefect& defect : known_defects(build.version)) warnings.push_back(defect.description);
    json["cufft"].push_back(
        {{"version", build.version.text()}, {"path", build.path}, {"warnings", warnings}});
  }
  return {found.text(), json};
}

}  // namespace fftscope::cli
