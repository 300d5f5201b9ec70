#include "core/analysis/run_notes.hpp"

#include <fmt/format.h>

#include "core/analysis/fleet.hpp"
#include "core/engine/cufft_builds.hpp"
#include "core/engine/engine_name.hpp"

namespace fftscope {
namespace {

/// Runs of one kind of engine have environments that are worth comparing.
std::optional<EngineName::Kind> kind_of(const Run& run) {
  return run.origin == Run::Origin::file ? std::nullopt : EngineName::kind_of(run.engine);
}

}  // namespace

void name_runs(Study& study) {
  study.names.clear();
  for (const Run& run : study.runs) {
    const auto alike = std::ranges::count(study.runs, run.title(), &Run::title);
    const std::string letter(1, static_cast<char>('A' + study.names.size() % 26));
    if (run.origin == Run::Origin::file && study.runs.size() == 2) {
      study.names.push_back(letter);
    } else if (run.origin == Run::Origin::file) {
      study.names.push_back(alike > 1 ? run.engine : run.label);
    } else {
      study.names.push_back(alike > 1 ? fmt::format("{} ({})", run.title(), letter) : run.title());
    }
  }
}

void note_environments(Study& study) {
  const auto add = [&](const std::string& note) {
    if (std::ranges::count(study.notes, note) == 0) study.notes.push_back(note);
  };
  // Its table tells the devices apart.
  const bool is_fleet = is_fleet_check(study);
  for (std::size_t b = 0; b < study.runs.size(); ++b) {
    const Run& run = study.runs[b];
    if (!run.error.empty() && run.origin != Run::Origin::live)
      add(fmt::format("{} stopped early: {}", study.names[b], run.error));
    for (const std::string& warning :
         defect_warnings(run.provenance, study.problem ? study.problem->plans() : std::vector<PlanKey>()))
      add(warning);
    const auto a =
        static_cast<std::size_t>(std::ranges::find(study.runs, kind_of(run), kind_of) - study.runs.begin());
    if (a == b || !kind_of(run) || kind_of(run) == EngineName::Kind::reference || is_fleet ||
        run.provenance.empty() || study.runs[a].provenance.empty())
      continue;
    std::vector<std::string> differences;
    for (const auto& [key, value] : study.runs[a].provenance) {
      const auto other = run.provenance.find(key);
      if (key == "date" || key == "host" || key == "library file" || other == run.provenance.end() ||
          other->second == value)
        continue;
      differences.push_back(fmt::format("{} ({} against {})", key, value, other->second));
    }
    add(differences.empty()
            ? fmt::format("{} and {} ran on the same kind of device with the same versions.", study.names[a],
                          study.names[b])
            : fmt::format("{} and {} differ in {}.", study.names[a], study.names[b], listed(differences)));
  }
}

}  // namespace fftscope
