#include "core/record/spread.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/compare/run_comparison.hpp"
#include "core/compare/series/dump_folders.hpp"
#include "core/formats/folder.hpp"
#include "core/formats/load.hpp"
#include "core/system/file_changes.hpp"
#include "core/system/overwriting.hpp"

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

std::map<std::string, FileStamp> stamps_of(const std::string& result) {
  std::map<std::string, FileStamp> stamps;
  for (const std::string& file : files_behind(result)) stamps[file] = FileStamp::of(file);
  return stamps;
}

struct CallCounts {
  Index disturbed = 0;
  Index undisturbed = 0;
};

CallCounts run_once(const Launch& launch, const std::string& result, std::uint64_t disturbance) {
  const auto before = stamps_of(result);
  const RecorderBoard board;
  board->disturbance = disturbance;
  // With no socket to reach, the recorder of an undisturbed run stands down at its first call.
  if (const int status = board.run(launch); status != 0)
    throw InputError(failure_text(status) + " Its spread cannot be measured.");
  if (stamps_of(result) == before)
    throw InputError(fmt::format("The program did not write {}: name its result with --result.", result));
  Index undisturbed = 0;
  for (const auto& count : board->unjudged) undisturbed += count;
  return {board->calls - undisturbed, undisturbed};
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
                              const std::function<void(const std::string&)>& status) {
  if (runs < 2) throw InputError("A spread needs --runs 2 or more.");
  status("The first undisturbed run");
  run_once(launch, result, 0);
  std::map<std::string, Array> first;
  for (const auto& [name, source] : sources_in(result)) first[name] = load_array(source);
  MeasuredSpread spread{.command = launch.text(), .runs = runs};
  const auto measure = [&](bool is_disturbed) {
    const auto sources = sources_in(result);
    for (const auto& [name, values] : first) {
      const Array other = sources.contains(name) ? load_array(sources.at(name)) : Array();
      widen_spread(pool, spread, name, values, other, is_disturbed);
    }
  };
  std::exception_ptr failure;
  try {
    for (int run = 1; run <= runs; ++run) {
      status(fmt::format("Disturbed run {} of {}", run, runs));
      const CallCounts calls = run_once(launch, result, run);
      spread.undisturbed_calls = std::max(spread.undisturbed_calls, calls.undisturbed);
      if (calls.disturbed == 0)
        throw InputError(
            "The program made no call of cuFFT or FFTW that could be disturbed, so its spread cannot be "
            "measured. `record` says why.");
      measure(true);
    }
  } catch (const Error&) {
    failure = std::current_exception();
  }
  // Whatever happened, the user's result must not stay disturbed.
  status("The last undisturbed run");
  run_once(launch, result, 0);
  if (failure) std::rethrow_exception(failure);
  measure(false);
  return spread;
}

}  // namespace fftscope
