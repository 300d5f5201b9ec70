#include <fmt/format.h>
#include <unistd.h>

#include "app/cli/commands.hpp"
#include "core/analysis/command_line.hpp"
#include "core/analysis/report.hpp"
#include "core/analysis/requests.hpp"
#include "core/analysis/run_study.hpp"
#include "core/analysis/wording.hpp"
#include "core/io/folder.hpp"
#include "core/io/load.hpp"

namespace fftscope::cli {
namespace {

Study diagnosed(const Request& request) {
  // Never destroyed: the process ends sooner than its engines could be torn down.
  static Lab& lab = *new Lab;
  for (const Side& side : request.sides) {
    if (const auto* engine = std::get_if<std::string>(&side)) engine_label(lab, *engine);
  }
  Study study = run_study(lab, request, {}, {.status = show_progress});
  show_progress(headline(study) + " Looking for the cause");
  diagnose_study(lab, study);
  return study;
}

void save_output(const Study& study, const Arguments& arguments) {
  const Run& first = *std::ranges::find(study.runs, Run::Origin::live, &Run::origin);
  const auto stage = first.stages.find(arguments.stage.value_or(Stage::output));
  if (stage == first.stages.end())
    throw InputError(
        fmt::format("{} has no such stage, so {} was not written.", first.engine, arguments.output));
  save_array(arguments.output,
             stage->second.permuted.empty() ? stage->second.values : stage->second.permuted);
}

/// A file that cannot be written does not cost the verdict, nor the other files.
Outcome presented(const Study& study, const Arguments& arguments, const std::vector<std::string>& captures) {
  refuse_changed_files();
  Outcome outcome{study_text(study), study_json(study), status_of(study.verdict), study.error()};
  const auto save = [&](const std::string& path, const std::function<void()>& write) {
    try {
      if (!path.empty()) write();
    } catch (const Error& error) {
      outcome.error += (outcome.error.empty() ? "" : " ") + std::string(error.what());
    }
  };
  save(arguments.output, [&] { save_output(study, arguments); });
  save(arguments.capture, [&] {
    Capture capture = capture_of(study);
    std::erase_if(capture.runs, [](const Run& run) { return run.origin != Run::Origin::live; });
    write_capture(arguments.capture, capture);
  });
  save(arguments.report, [&] {
    write_file(arguments.report, html_report(study, command_line(study, captures), {.note = arguments.note}));
  });
  return outcome;
}

Outcome run_live(Request request, const Arguments& arguments, const std::vector<std::string>& captures) {
  if (!arguments.output.empty()) check_array_path(arguments.output);
  if (arguments.capture == "-" && isatty(STDOUT_FILENO) != 0)
    throw InputError("A capture is binary: redirect standard output to a file.");
  request.executions = arguments.executions;
  request.keeps_stages = !arguments.capture.empty() || arguments.stage;
  request.with_permuted = arguments.raw_order;
  return presented(diagnosed(request), arguments, captures);
}

Request comparison_of(const std::vector<std::string>& sources, const Arguments& arguments) {
  Request request = compare_request(sources, arguments.experiment, Access::map);
  request.accepted = arguments.accepted;
  return request;
}

Outcome compare_folders(const Arguments& arguments) {
  if (!arguments.experiment.input.empty())
    throw InputError("The dumps in a folder have different inputs: leave out --input, or compare two files.");
  if (arguments.metrics)
    throw InputError("--metrics measures files: name two, or add ::stack to folders of slices.");
  const DumpSet dumps = match_dumps(arguments.sources);
  std::optional<Study> deciding;
  std::string deciding_name;
  std::string table;
  Json files = Json::array();
  for (const std::string& name : dumps.names) {
    std::vector<std::string> sources;
    for (const std::string& folder : arguments.sources)
      sources.push_back(std::filesystem::path(folder) / name);
    Study study = diagnosed(comparison_of(sources, arguments));
    table += fmt::format("  {:<13} {}\n", name_of(study.verdict), name);
    files.push_back({{"name", name}, {"verdict", name_of(study.verdict)}});
    if (deciding && study.verdict <= deciding->verdict) continue;
    deciding = std::move(study);
    deciding_name = name;
  }
  Outcome outcome = presented(*deciding, arguments, {});
  const bool all_pass = passes(deciding->verdict);
  const std::string lead =
      all_pass
          ? fmt::format("All {} pass.", counted(std::ssize(dumps.names), "dump"))
          : fmt::format("The first that {} is {}.",
                        deciding->verdict == Verdict::mismatch ? "goes wrong" : "is in doubt", deciding_name);
  outcome.text.insert(headline(*deciding).size(), " " + lead);
  outcome.text += "\n" + table;
  if (!dumps.unmatched.empty())
    outcome.text += fmt::format("\nNot in every folder, and so not compared: {}.\n", listed(dumps.unmatched));
  outcome.json["first_mismatch"] = deciding->verdict == Verdict::mismatch ? Json(deciding_name) : Json();
  outcome.json["files"] = files;
  outcome.json["unmatched"] = dumps.unmatched;
  return outcome;
}

}  // namespace

Outcome run(const Arguments& arguments) {
  const std::string& input = arguments.experiment.input;
  if (input.empty()) throw InputError("run needs an input: name a file, or try pattern:phantom.");
  if (input != "-" && is_capture(input))
    throw InputError(
        fmt::format("{0} is a capture: replay it, or run on its input, {0}::inputs/input.", input));
  return run_live(run_request(arguments.experiment, arguments.engines, Access::map), arguments, {});
}

Outcome replay(const Arguments& arguments) {
  const Capture capture = read_capture(arguments.sources.front());
  if (capture.operands.input.empty())
    throw InputError(arguments.sources.front() + " holds results but no input, so it can only be compared.");
  Request request = capture_request(capture);
  add_engines(request, arguments.engines);
  return run_live(std::move(request), arguments, arguments.sources);
}

Outcome compare(const Arguments& arguments) {
  if (arguments.sources.size() > 1 && std::ranges::all_of(arguments.sources, is_folder_of_dumps))
    return compare_folders(arguments);
  const Request request = comparison_of(arguments.sources, arguments);
  if (request.sides.size() < 2 && request.operands.input.empty())
    throw InputError("compare needs two results, or one and its --input.");
  std::vector<std::string> captures = arguments.sources;
  std::erase_if(captures,
                [&](const std::string& source) { return arguments.report.empty() || !is_capture(source); });
  const Study study = diagnosed(request);
  Outcome outcome = presented(study, arguments, captures);
  if (arguments.metrics) add_metrics(study, arguments.fit, outcome);
  return outcome;
}

}  // namespace fftscope::cli
