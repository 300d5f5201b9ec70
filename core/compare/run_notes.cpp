#include "core/compare/run_notes.hpp"

#include <fmt/format.h>

#include "core/compare/fleet.hpp"
#include "core/engine/cufft_builds.hpp"
#include "core/engine/engine_name.hpp"

namespace fftscope {
namespace {

/// Runs of one kind of engine have environments that are worth comparing.
std::optional<EngineName::Kind> engine_kind_of(const Run& run) {
  return run.origin == Run::Origin::file ? std::nullopt : EngineName::kind_of(run.engine);
}

}  // namespace

void name_runs(Comparison& comparison) {
  comparison.names.clear();
  for (const Run& run : comparison.runs) {
    const auto alike = std::ranges::count(comparison.runs, run.title(), &Run::title);
    const std::string letter(1, static_cast<char>('A' + comparison.names.size() % 26));
    if (run.origin == Run::Origin::file && comparison.runs.size() == 2) {
      comparison.names.push_back(letter);
    } else if (run.origin == Run::Origin::file) {
      comparison.names.push_back(alike > 1 ? run.engine : run.label);
    } else {
      comparison.names.push_back(alike > 1 ? fmt::format("{} ({})", run.title(), letter) : run.title());
    }
  }
}

void note_environments(Comparison& comparison) {
  const auto add = [&](const std::string& note) {
    if (std::ranges::count(comparison.notes, note) == 0) comparison.notes.push_back(note);
  };
  // A fleet's table already shows how its devices differ.
  const bool is_fleet = is_fleet_check(comparison);
  for (std::size_t b = 0; b < comparison.runs.size(); ++b) {
    const Run& run = comparison.runs[b];
    if (!run.error.empty() && run.origin != Run::Origin::live)
      add(fmt::format("{} stopped early: {}", comparison.names[b], run.error));
    for (const std::string& warning : defect_warnings(
             run.provenance, comparison.problem ? comparison.problem->plans() : std::vector<PlanKey>()))
      add(warning);
    const auto a = static_cast<std::size_t>(
        std::ranges::find(comparison.runs, engine_kind_of(run), engine_kind_of) - comparison.runs.begin());
    if (a == b || !engine_kind_of(run) || engine_kind_of(run) == EngineName::Kind::reference || is_fleet ||
        run.provenance.empty() || comparison.runs[a].provenance.empty())
      continue;
    std::vector<std::string> differences;
    for (const auto& [key, value] : comparison.runs[a].provenance) {
      const auto other = run.provenance.find(key);
      if (key == "date" || key == "host" || key == "library file" || other == run.provenance.end() ||
          other->second == value)
        continue;
      differences.push_back(fmt::format("{} ({} against {})", key, value, other->second));
    }
    add(differences.empty() ? fmt::format("{} and {} ran on the same kind of device with the same versions.",
                                          comparison.names[a], comparison.names[b])
                            : fmt::format("{} and {} differ in {}.", comparison.names[a], comparison.names[b],
                                          listed(differences)));
  }
}

}  // namespace fftscope
