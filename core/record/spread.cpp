#include "core/record/spread.hpp"

#include <fmt/format.h>

#include <filesystem>

#include <unistd.h>
#include "core/array/error.hpp"
#include "core/compare/run_comparison.hpp"
#include "core/compare/series/dump_folders.hpp"
#include "core/formats/folder.hpp"
#include "core/formats/load.hpp"
#include "core/formats/overwriting.hpp"
#include "core/record/disturbance.hpp"
#include "core/record/throwaway_run.hpp"

namespace fftscope {
namespace {

/// The source of each array that the program wrote, by its name. A lone result has an empty name.
std::map<std::string, std::string> sources_in(const std::string& result) {
  if (!are_dump_folders({result})) return {{"", result}};
  const std::string folder = Source::parse(result).path;
  std::map<std::string, std::string> sources;
  const Timeline dumps = list_dumps({given_sources({result})});
  for (const Step& step : dumps.steps)
    sources[step.name] = (std::filesystem::path(folder) / step.name).string() + result.substr(folder.size());
  return sources;
}

struct DisturbedRun {
  int status = 0;
  Index disturbed_calls = 0;
  Index undisturbed_calls = 0;
};

/// Disturbs every call that waits.
DisturbedRun run_to_end(RecordedProgram& program, std::uint64_t seed, const std::stop_token& stop) {
  DisturbedRun outcome;
  while (!program.is_done() && !stop.stop_requested()) {
    std::optional<ReportedCall> call = program.next();
    if (!call || !call->waiting || call->data.output.empty()) continue;
    call->waiting.replace_output(disturbed(call->data.output, call->site->signature, seed, call->number));
    ++outcome.disturbed_calls;
  }
  if (stop.stop_requested()) program.end_now();
  throw_if_stopped(stop);
  Recording recording;
  program.describe_in(recording);
  outcome.status = recording.program_status;
  outcome.undisturbed_calls = recording.call_count - outcome.disturbed_calls + std::ssize(recording.gaps);
  return outcome;
}

/// The user's own run, which leaves its files and prints what it prints.
void run_in_place(Launch launch, StartingPoint& start, const std::string& result,
                  const std::stop_token& stop) {
  const auto before = stamps_of(result);
  const RepeatedInput::Feed input(start.input);
  launch.streams.emplace_back(input.descriptor(), STDIN_FILENO);
  RecordedProgram program(launch);
  if (const int status = run_to_end(program, 0, stop).status; status != 0)
    throw InputError(failure_text(status) + " Its spread cannot be measured.");
  if (stamps_of(result) == before)
    throw InputError(fmt::format("The program did not write {}: name its result with --result.", result));
}

}  // namespace

void widen_spread(EnginePool& pool, MeasuredSpread& spread, const std::string& name, const Array& first,
                  const Array& later, bool was_disturbed) {
  spread.is_reproducible = spread.is_reproducible && (was_disturbed || same_bits(first, later));
  const Comparison comparison = run_comparison(pool, {.experiment = {.operation = Operation::unknown},
                                                      .sides = {file_run("a", first), file_run("b", later)},
                                                      .history = History{.grew_gradually = true}});
  const auto& assessment = comparison.deciding()->pair.assessment;
  StepSpread& own = spread.steps[name];
  own.shape = first.shape();
  if (!own.fingerprint && magnitude_of(first).non_finite == 0) own.fingerprint = fingerprint_of(first);
  own.excess = std::max(own.excess, assessment && std::isfinite(assessment->excess) ? assessment->excess : 0);
  own.relative_l2 = std::max(own.relative_l2, assessment && assessment->difference.one_sided == 0
                                                  ? assessment->difference.relative_l2()
                                                  : 1);
}

MeasuredSpread measure_spread(EnginePool& pool, const Launch& launch, const std::string& result, int runs,
                              const std::function<void(const std::string&)>& status,
                              const std::stop_token& stop) {
  if (runs < 2) throw InputError("A spread needs --runs 2 or more.");
  StartingPoint start({launch.words}, {result}, stop);
  Launch copied = launch;
  // The calls of an undisturbed run are of no interest.
  copied.sample = std::numeric_limits<Index>::max();
  status("The first undisturbed run");
  run_in_place(copied, start, result, stop);
  std::map<std::string, Array> first;
  for (const auto& [name, source] : sources_in(result)) first[name] = load_array(source);

  MeasuredSpread spread{.command = launch.text(), .runs = runs};
  // The undisturbed run comes first, to show that the result is written in the copy.
  for (int seed = 0; seed <= runs; ++seed) {
    status(seed == 0 ? "The second undisturbed run" : fmt::format("Disturbed run {} of {}", seed, runs));
    if (seed > 0) std::tie(copied.sample, copied.has_replies) = std::pair(1, true);
    ThrowawayRun run(start, copied, result, stop);
    const DisturbedRun outcome = run_to_end(run.program, seed, stop);
    start.input.require_whole();
    if (outcome.status != 0)
      throw InputError(
          sentences({failure_text(outcome.status, seed == 0 ? "In a copy of this folder, the program"
                                                            : "With disturbed transforms, the program"),
                     run.last_words(), seed == 0 ? outside_files_advice : "Its spread cannot be measured."}));
    if (!run.has_written_result())
      throw InputError(fmt::format(
          "In a copy of this folder, the program did not write {}. Have it write that by a relative path.",
          result));
    if (seed > 0 && outcome.disturbed_calls == 0)
      throw InputError(
          "The program made no FFT call that could be disturbed, so its spread cannot be measured. `record` "
          "says why.");
    if (seed > 0) spread.undisturbed_calls = std::max(spread.undisturbed_calls, outcome.undisturbed_calls);
    const auto sources = sources_in(run.result());
    for (const auto& [name, values] : first)
      widen_spread(pool, spread, name, values,
                   sources.contains(name) ? load_array(sources.at(name)) : Array(), seed > 0);
    for (const std::string& file : files_behind(run.result())) forget_reading(file);
  }
  return spread;
}

}  // namespace fftscope
