#include <unistd.h>

#include "app/cli/call_feed.hpp"
#include "app/cli/commands.hpp"
#include "app/cli/signals.hpp"
#include "core/array/error.hpp"
#include "core/capture/lockstep_file.hpp"
#include "core/capture/recording_file.hpp"
#include "core/capture/spread_file.hpp"
#include "core/record/lockstep/program_sides.hpp"
#include "core/record/record_program.hpp"
#include "core/record/recording_series.hpp"
#include "core/record/spread.hpp"
#include "core/system/output_file.hpp"

namespace fftscope::cli {
namespace {

Launch launch_of(const Arguments& arguments) {
  Launch launch{.words = arguments.program, .sample = arguments.sample};
  if (arguments.json || arguments.writes_to_standard_output())
    launch.streams = {{STDERR_FILENO, STDOUT_FILENO}};
  return launch;
}

/// Whether a file is to be written that lists every call.
bool saves_calls(const Arguments& arguments) {
  return !arguments.capture.empty() || !arguments.report.empty() || !arguments.csv.empty();
}

/// A long run must not be lost to a misspelt folder.
void require_writable(const std::string& path) {
  if (!path.empty()) const OutputFile trial(path);
}

}  // namespace

Outcome record(const Arguments& arguments) {
  if (arguments.sample < 1 || arguments.keep_from < 1 || arguments.budget_mib < 0)
    throw InputError(
        "--sample and --keep-from need a number above zero, and --budget one that is not negative.");
  require_writable(arguments.report);
  require_writable(arguments.csv);
  std::optional<RecordingFile> file;
  if (!arguments.capture.empty()) file.emplace(arguments.capture);
  Launch launch = launch_of(arguments);
  launch.announce = pass_signals_to;
  std::function<void(const Recording&)> save_so_far;
  if (file) save_so_far = std::bind_front(&RecordingFile::save_so_far, &*file);
  const auto recording = std::make_shared<Recording>(
      record_program(shared_pool(), launch,
                     {saves_calls(arguments), file ? arguments.budget_mib * 0x1p20 : 0, arguments.keep_from,
                      thread_count(), call_feed(arguments.call_feed)},
                     save_so_far));
  Outcome outcome;
  try {
    outcome = presented(judge_recording(shared_pool(), recording), arguments);
  } catch (const Error& error) {
    // The program may have run for hours, so its recording is saved all the same.
    outcome.error = error.what();
  }
  save_into(outcome, arguments.capture, [&] {
    if (const std::string loss = file->save(std::move(*recording)); !loss.empty()) throw InputError(loss);
  });
  return outcome;
}

Outcome spread(const Arguments& arguments) {
  require_writable(arguments.capture);
  const MeasuredSpread measured = measure_spread(shared_pool(), launch_of(arguments), arguments.result,
                                                 arguments.spread_runs, show_progress, stop_on_signals());
  Outcome outcome = outcome_of(measured, arguments.result);
  save_into(outcome, arguments.capture, [&] { write_spread(arguments.capture, measured); });
  return outcome;
}

Outcome lockstep(const Arguments& arguments) {
  for (const std::string* path : {&arguments.capture, &arguments.report, &arguments.csv})
    require_writable(*path);
  const std::stop_token stop = stop_on_signals();
  const auto found = std::make_shared<const Lockstep>(
      run_lockstep(shared_pool(),
                   program_sides({arguments.commands[0], arguments.commands[1]}, arguments.results,
                                 arguments.most_calls, stop),
                   {arguments.most_calls, saves_calls(arguments), show_progress,
                    std::max(1, thread_count() / 2), call_feed(arguments.call_feed)},
                   stop));
  Outcome outcome = presented(comparison_of(shared_pool(), found, stop), arguments);
  save_into(outcome, arguments.capture, [&] { write_lockstep(arguments.capture, *found); });
  return outcome;
}

}  // namespace fftscope::cli
