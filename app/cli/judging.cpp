#include <fmt/format.h>
#include <unistd.h>

#include "app/cli/commands.hpp"
#include "core/capture/capture_writer.hpp"
#include "core/capture/recording_file.hpp"
#include "core/capture/spread_file.hpp"
#include "core/compare/compare.hpp"
#include "core/compare/inference.hpp"
#include "core/compare/request_loading.hpp"
#include "core/compare/run_comparison.hpp"
#include "core/compare/side_place.hpp"
#include "core/engine/engine_name.hpp"
#include "core/engine/opencl_core.hpp"
#include "core/formats/load.hpp"
#include "core/record/reproducer.hpp"
#include "core/report/command_line.hpp"
#include "core/report/report.hpp"
#include "core/report/series_wording.hpp"
#include "core/report/wording.hpp"

namespace fftscope::cli {
namespace {

constexpr const char* csv_without_steps =
    "--csv lists the steps of a series: compare folders of dumps, or add --step or --iterations.";

void save_output(const Comparison& comparison, const Arguments& arguments) {
  const Run& first = *std::ranges::find(comparison.whole_runs(), Run::Origin::live, &Run::origin);
  const auto stage = first.stages.find(arguments.stage.value_or(Stage::output));
  if (stage == first.stages.end()) {
    std::vector<std::string> names;
    for (const auto& [own, values] : first.stages) names.push_back(name_of(own));
    throw InputError(fmt::format("{} has no such stage{}, so {} was not written.{}", first.engine,
                                 comparison.steps ? " in its last step" : "", arguments.output,
                                 names.empty() ? "" : " It has " + listed(names) + "."));
  }
  save_array(arguments.output,
             stage->second.permuted.empty() ? stage->second.values : stage->second.permuted);
}

/// Has `writer` take the stages of the live sides, which follow the others, as they are judged.
void write_while_running(CaptureWriter& writer, ArrayRequest& request, ComparisonObserver& observer) {
  std::vector<std::string> engines;
  for (const Side& side : request.sides) {
    if (is_live(side)) engines.push_back(source_of(side));
  }
  observer.starting = [&writer, engines](const Problem& problem) { writer.reserve(problem, engines); };
  const std::size_t first = request.sides.size() - engines.size();
  observer.dropping = [&writer, first](std::size_t side, Stage stage, const StageValues& values) {
    if (side >= first) writer.add_stage(side - first, stage, values);
  };
  observer.dropping_part = [&writer, first](std::size_t side, std::size_t part, const StageMap& stages) {
    if (side >= first) writer.add_part(side - first, part, stages);
  };
  // Which of the readings that inference tries is the one to save is known only at the end.
  request.keeps_stages = request.keeps_stages || needs_inference(request);
}

Outcome run_live(ArrayRequest request, const Arguments& arguments, const std::vector<std::string>& captures) {
  if (!arguments.output.empty()) check_array_path(arguments.output);
  if (arguments.capture == "-" && isatty(STDOUT_FILENO) != 0)
    throw InputError("A capture is binary: redirect standard output to a file.");
  if (!arguments.csv.empty() && request.experiment.iterations < 2 && request.experiment.steps.empty())
    throw InputError(csv_without_steps);
  request.executions = arguments.executions;
  // The stages of the last of several steps are always kept.
  request.keeps_stages = arguments.stage && request.experiment.steps.empty();
  request.with_permuted = arguments.raw_order;
  for (const Side& side : request.sides) {
    // A local engine that cannot start is an error at once. A remote one is not asked, so that the other
    // sides still run if its machine cannot be reached.
    const auto* engine = std::get_if<std::string>(&side);
    if (engine != nullptr && EngineName::machine_of(*engine).empty()) engine_label(shared_pool(), *engine);
  }
  ComparisonObserver observer{.status = show_progress};
  std::optional<CaptureWriter> writer;
  if (!arguments.capture.empty()) write_while_running(writer.emplace(arguments.capture), request, observer);
  const Comparison comparison = fftscope::compare(shared_pool(), request, {}, observer);

  Outcome outcome = presented(comparison, arguments, captures);
  save_into(outcome, arguments.output, [&] { save_output(comparison, arguments); });
  save_into(outcome, arguments.capture, [&] {
    Capture capture = capture_of(comparison);
    std::erase_if(capture.runs, [](const Run& run) { return run.origin != Run::Origin::live; });
    writer->finish(capture);
  });
  return outcome;
}

/// An OpenCL device on another machine is assumed to be a GPU.
bool is_gpu(const Side& side) {
  if (const Run* run = std::get_if<Run>(&side)) return ran_on_gpu(*run);
  const EngineName name = EngineName::parse(source_of(side));
  if (name.kind != EngineName::Kind::opencl) return name.kind == EngineName::Kind::cuda;
  return !name.machine.empty() ||
         (name.gpus.front() < std::ssize(opencl_devices()) && !opencl_devices()[name.gpus.front()].is_cpu);
}

Outcome replayed(ArrayRequest request, const Arguments& arguments, bool is_call_of_cufft = false) {
  const bool came_from_gpu = is_call_of_cufft || std::ranges::any_of(request.sides, is_gpu);
  const std::size_t recorded = request.sides.size();
  add_engines(request, arguments.engines);
  const bool gpu_ran = std::ranges::any_of(std::span(request.sides).subspan(recorded), is_gpu);
  // The question was whether a GPU here gives the same, unless the user named other engines.
  if (came_from_gpu && !gpu_ran && arguments.engines.empty())
    request.left_out.emplace_back(
        "No GPU ran here, so the capture's GPU result was only checked against the CPU. Add --engines fftw "
        "if that is all you want.");
  Outcome outcome = run_live(std::move(request), arguments, arguments.sources);
  outcome.json["gpu_ran"] = gpu_ran;
  return outcome;
}

Outcome replay_call(const Arguments& arguments) {
  const Recording recording = read_recording(arguments.sources.front());
  const Index number =
      arguments.call == 0 && recording.deciding ? recording.deciding->number : arguments.call;
  if (!arguments.source_file.empty()) {
    write_file(arguments.source_file, reproducer(recording, number));
    const std::string message = fmt::format("Saved call {} as {}.", number, arguments.source_file);
    return {message + "\n", {{"message", message}, {"call", number}}};
  }
  ArrayRequest request = call_request(recording, number);
  if (request.operands.input.empty())
    throw InputError(
        fmt::format("Call {} made no output that could be read, so there is nothing to replay.", number));
  // The question is now whether an engine gives the same for this input, however the program came by it.
  for (const Cause& fault : std::exchange(request.faults, {}))
    request.notes.push_back(
        fmt::format("This replay leaves aside what the recording found, {}: {}", fault.name, fault.detail));
  Arguments of_this_call = arguments;
  of_this_call.call = number;
  const bool is_call_of_cufft = source_of(request.sides.front()).starts_with("cufft");
  Outcome outcome = replayed(std::move(request), of_this_call, is_call_of_cufft);
  outcome.json["call"] = number;
  return outcome;
}

}  // namespace

EnginePool& shared_pool() {
  static EnginePool& pool = *new EnginePool;
  return pool;
}

void save_into(Outcome& outcome, const std::string& path, const std::function<void()>& write) {
  try {
    if (!path.empty()) write();
  } catch (const Error& error) {
    outcome.error = sentences({outcome.error, error.what()});
  }
}

Outcome presented(const Comparison& comparison, const Arguments& arguments,
                  const std::vector<std::string>& captures) {
  refuse_changed_files();
  Outcome outcome = outcome_of(comparison);
  save_into(outcome, arguments.csv, [&] {
    if (comparison.kind == Comparison::Kind::arrays && comparison.timeline.steps.empty())
      throw InputError(csv_without_steps);
    write_file(arguments.csv, timeline_csv(comparison.timeline));
  });
  save_into(outcome, arguments.report, [&] {
    const std::string call = arguments.call != 0 ? fmt::format("--call {}", arguments.call) : "";
    write_file(arguments.report,
               html_report(comparison, sentences({command_line(comparison, captures), call}),
                           {.note = arguments.note, .sources = captures}));
  });
  return outcome;
}

Outcome run(const Arguments& arguments) {
  const std::string& input = arguments.experiment.input;
  if (input.empty()) throw InputError("run needs an input: name a file, or try pattern:phantom.");
  if (input != "-" && is_capture(input))
    throw InputError(
        fmt::format("{0} is a capture: replay it, or run on its input, {0}::inputs/input.", input));
  return run_live(run_request(arguments.experiment, arguments.engines, Access::map), arguments, {});
}

Outcome replay(const Arguments& arguments) {
  if (is_recording(arguments.sources.front())) return replay_call(arguments);
  if (arguments.call != 0 || !arguments.source_file.empty())
    throw InputError(arguments.sources.front() +
                     " is no recording, so it has no calls: leave out --call and --source.");
  const Capture capture = read_capture(arguments.sources.front());
  if (capture.operands.input.empty())
    throw InputError(arguments.sources.front() + " holds results but no input, so it can only be compared.");
  return replayed(capture_request(capture), arguments);
}

Outcome compare(const Arguments& arguments) {
  Request request{
      given_sources(arguments.sources), arguments.experiment, {arguments.reference}, arguments.accepted};
  if (!arguments.spread.empty()) request.spread = read_spread(arguments.spread);
  if (arguments.metrics) request.fit = arguments.fit;
  request.access = Access::map;
  std::vector<std::string> captures = arguments.sources;
  std::erase_if(captures,
                [&](const std::string& source) { return arguments.report.empty() || !is_capture(source); });
  return presented(fftscope::compare(shared_pool(), request, {}, {.status = show_progress}), arguments,
                   captures);
}

}  // namespace fftscope::cli
