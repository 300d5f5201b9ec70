#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "core/array/error.hpp"
#include "core/io/output_file.hpp"
#include "core/record/record_program.hpp"
#include "core/record/recording_file.hpp"
#include "core/record/recording_pair.hpp"
#include "core/record/spread.hpp"
#include "core/record/spread_file.hpp"
#include "core/series/series_report.hpp"
#include "core/series/series_wording.hpp"

namespace fftscope::cli {
namespace {

Launch launch_of(const Arguments& arguments) {
  return {arguments.program, arguments.json || arguments.writes_to_standard_output(), pass_signals_to};
}

/// A long run must not be lost to a misspelt folder.
void require_writable(const std::string& path) {
  if (!path.empty()) const OutputFile trial(path);
}

Outcome with_saved_calls(Outcome outcome, const SeriesStudy& series, const Arguments& arguments,
                         const std::string& command) {
  save_into(outcome, arguments.csv, [&] { write_file(arguments.csv, timeline_csv(series.timeline)); });
  save_into(outcome, arguments.report,
            [&] { write_file(arguments.report, html_report(series, command, {.note = arguments.note})); });
  return outcome;
}

Outcome presented_recording(const Recording& recording, const Arguments& arguments,
                            const std::string& command) {
  const SeriesStudy calls =
      study_recording(shared_lab(), recording, !arguments.csv.empty() || !arguments.report.empty());
  return with_saved_calls(outcome_of(recording, calls), calls, arguments, command);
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
  const bool keeps_calls = !arguments.capture.empty() || !arguments.report.empty() || !arguments.csv.empty();
  Recording recording =
      record_program(shared_lab(), launch_of(arguments),
                     {arguments.sample, keeps_calls,
                      arguments.capture.empty() ? 0 : arguments.budget_mib * 0x1p20, arguments.keep_from});
  Outcome outcome;
  try {
    outcome = presented_recording(recording, arguments, "fftscope-cli record -- " + recording.command);
  } catch (const Error& error) {
    // The program may have run for hours, so its recording is saved all the same.
    outcome.error = error.what();
  }
  save_into(outcome, arguments.capture, [&] {
    if (const std::string loss = file->save(std::move(recording)); !loss.empty()) throw InputError(loss);
  });
  return outcome;
}

Outcome compare_recordings(const Arguments& arguments) {
  const std::vector<std::string>& sources = arguments.sources;
  const auto first = std::make_shared<const Recording>(read_recording(sources.front()));
  const std::string command = command_line(DumpFolders{.sides = sources, .accepted = arguments.accepted});
  if (sources.size() == 1) return presented_recording(*first, arguments, command);
  const RecordingComparison comparison =
      study_pair(shared_lab(), first, std::make_shared<const Recording>(read_recording(sources.back())),
                 arguments.accepted, {}, {.status = show_progress});
  return with_saved_calls(outcome_of(comparison), comparison.series, arguments, command);
}

Outcome spread(const Arguments& arguments) {
  require_writable(arguments.capture);
  const MeasuredSpread measured = measure_spread(shared_lab(), launch_of(arguments), arguments.result,
                                                 arguments.spread_runs, show_progress);
  Outcome outcome = outcome_of(measured, arguments.result);
  save_into(outcome, arguments.capture, [&] { write_spread(arguments.capture, measured); });
  return outcome;
}

}  // namespace fftscope::cli
