#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "core/compare/sweep.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/load.hpp"
#include "core/report/wording.hpp"
#include "core/run/bench.hpp"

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

Json points_json(const Sweep& sweep) {
  Json points = Json::array();
  for (const SweepPoint& point : sweep.points) {
    points.push_back({{"size", point.sizes},
                      {"transform", name_of(*point.experiment.transform)},
                      {"precision", name_of(*point.experiment.precision)},
                      {"verdict", point.verdict ? name_of(*point.verdict) : "refused"},
                      {"relative_l2", point.error},
                      {"limit", point.limit},
                      {"remark", point.remark}});
  }
  return points;
}

Outcome one_sweep(const Sweep& result) {
  if (result.points.empty() && !result.error.empty()) throw EngineError(result.error);
  std::string text = result.summary() + "\n";
  for (const std::string& note : result.notes) text += note + "\n";
  Outcome outcome{text + "\n" + sweep_plot(result),
                  {{"verdict", name_of(result.verdict())},
                   {"message", result.summary()},
                   {"left_out", result.left_out()},
                   {"notes", result.notes},
                   {"engine", result.engine},
                   {"points", points_json(result)}},
                  status_of(result.verdict()),
                  result.error};
  constexpr int most_listed = 30;
  int failures = 0;
  for (const SweepPoint& point : result.points) {
    if (point.verdict && !passes(*point.verdict) && ++failures <= most_listed) {
      outcome.text += fmt::format("{}  {:<14} {} {}  {}\n", failures == 1 ? "\n" : "",
                                  format_shape(point.sizes), name_of(*point.experiment.transform),
                                  name_of(*point.experiment.precision), point.remark);
    }
  }
  if (failures > most_listed)
    outcome.text += fmt::format("  and {} more; --csv lists them all.\n", failures - most_listed);
  return outcome;
}

Outcome fleet_sweep(const std::vector<Sweep>& sweeps) {
  Verdict verdict = Verdict::rounding;
  Index passed = 0;
  std::vector<std::string> notes;
  Outcome outcome;
  Json each = Json::array();
  for (const Sweep& sweep : sweeps) {
    const Verdict own = sweep.verdict();
    verdict = std::max(verdict, own);
    passed += passes(own) ? 1 : 0;
    if (outcome.error.empty() && !sweep.error.empty()) outcome.error = sweep.engine + ": " + sweep.error;
    std::ranges::copy_if(sweep.notes, std::back_inserter(notes),
                         [&](const std::string& note) { return std::ranges::count(notes, note) == 0; });
    each.push_back({{"engine", sweep.engine},
                    {"verdict", name_of(own)},
                    {"error", sweep.error.empty() ? Json() : Json(sweep.error)},
                    {"points", points_json(sweep)}});
  }
  const std::string message =
      fmt::format("{} {} of {} engines passed a sweep of {}.", headline(verdict), passed, sweeps.size(),
                  counted(static_cast<Index>(sweeps.front().planned), "transform"));
  const Fleet fleet = fleet_of(sweeps);
  outcome.text = message + "\n";
  for (const std::string& note : notes) outcome.text += note + "\n";
  outcome.text += "\n" + fleet.text();
  outcome.json = {{"verdict", name_of(verdict)}, {"message", message}, {"notes", notes}, {"sweeps", each}};
  add_fleet(outcome.json, fleet);
  outcome.status = status_of(verdict);
  return outcome;
}

}  // namespace

Outcome sweep(const Arguments& arguments) {
  SweepRequest request{.placement = arguments.experiment.placement};
  request.executions = arguments.executions.value_or(request.executions);
  if (!arguments.sizes.empty()) request.sizes = parse_sizes(arguments.sizes);
  if (!arguments.transforms.empty()) request.transforms = arguments.transforms;
  if (!arguments.precisions.empty()) request.precisions = arguments.precisions;
  DefaultEngines engines{arguments.engines};
  if (engines.names.empty()) {
    engines = default_engines();
    engines.names = {engines.note.empty() ? engines.names.back() : engines.names.front()};
  }
  std::vector<Sweep> sweeps = run_sweeps(
      shared_pool(), request, engines.names, {}, [done = 0](const std::vector<Sweep>& so_far) mutable {
        show_progress(fmt::format("{} of {}", ++done, so_far.front().planned));
      });
  sweeps.front().stand_in_reason = engines.note;
  Outcome outcome = sweeps.size() == 1 ? one_sweep(sweeps.front()) : fleet_sweep(sweeps);
  save_into(outcome, arguments.csv, [&] {
    write_file(arguments.csv, sweeps.size() == 1 ? sweeps.front().csv() : sweeps_csv(sweeps));
  });
  return outcome;
}

Outcome bench(const Arguments& arguments) {
  Experiment experiment = arguments.experiment;
  if (experiment.input.empty()) experiment.input = "pattern:noise::shape=2048x2048";
  const Operands operands = load_operands(experiment);
  const auto start = std::chrono::steady_clock::now();
  const Chain chain(experiment, operands);
  const double setup = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  DefaultEngines engines = arguments.engines.empty() ? default_engines() : DefaultEngines{arguments.engines};
  if (!engines.note.empty()) engines.names.pop_back();

  constexpr std::string_view row = "{:<34} {:>11} {:>11} {:>11} {:>11} {:>13}\n";
  Outcome outcome{
      fmt::format("{} of {} {}, median of {}:\n",
                  chain.problem ? name_of(experiment.operation) : counted(std::ssize(chain.steps), "step"),
                  format_shape(operands.input.shape()), name_of(*chain.experiment.precision),
                  counted(arguments.runs, "run")) +
          fmt::format(row, "", "plan", "upload", "execute", "download", "host to host"),
      {{"engines", Json::array()}, {"setup", setup}}};
  for (const std::string& engine : engines.names) {
    show_progress("Planning and timing " + engine);
    BenchResult result;
    try {
      result = run_bench(shared_pool(), engine, chain, arguments.runs);
    } catch (const EngineError& error) {
      outcome.error = sentences({outcome.error, engine + ":", error.what()});
      continue;
    }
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
  if (!chain.problem)
    outcome.text +=
        fmt::format("Their filters and gridding tables were made once, in {}.\n", format_seconds(setup));
  return outcome;
}

}  // namespace fftscope::cli
