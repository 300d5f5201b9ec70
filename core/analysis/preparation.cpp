#include "core/analysis/preparation.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/engine/cufft_builds.hpp"
#include "core/engine/engine_name.hpp"
#include "core/experiment/defaults.hpp"

namespace fftscope {
namespace {

/// The coarsest format among the runs that have been made, if there are any.
std::optional<FloatFormat> given_format(const Request& request) {
  std::optional<FloatFormat> format;
  for (const Side& side : request.sides) {
    const Run* run = std::get_if<Run>(&side);
    if (run == nullptr || run->stages.empty()) continue;
    const FloatFormat own =
        run->precision ? format_of(*run->precision) : evident_format(run->stages.rbegin()->second.values);
    format = coarser(format.value_or(own), own);
  }
  return format;
}

/// Fills in what the sides settle of an experiment's open choices.
Experiment suited_to_sides(const Request& request, std::vector<std::string>& notes) {
  Experiment experiment = request.experiment;
  if (experiment.transform || experiment.centered) return experiment;
  const Experiment usual = with_defaults(experiment, request.operands);
  const Array& input = request.operands.input;
  for (const Side& side : request.sides) {
    if (const Run* run = std::get_if<Run>(&side); run != nullptr && run->stages.contains(Stage::output)) {
      const Array& output = run->stages.at(Stage::output).values;
      const bool is_whole = output.size() == input.size();
      if (experiment.operation == Operation::fft && is_whole) experiment.transform = Transform::c2c;
      if (experiment.operation == Operation::ifft && !is_whole && !output.is_complex() &&
          usual.axes.back() == input.rank() - 1) {
        const Index length = output.size() / (input.size() / input.shape().back());
        if (length / 2 + 1 == input.shape().back()) experiment.length = length;
      }
    } else if (run == nullptr && EngineName::parse(std::get<std::string>(side)).gpus.size() > 1 &&
               usual.transform == Transform::r2c &&
               element_count(lengths_along(input.shape(), usual.axes)) == input.size() &&
               usual.axes.size() == 1) {
      notes.emplace_back(
          "cuFFT spreads a single 1-D transform over several GPUs only as c2c, so every engine ran that.");
      experiment.transform = Transform::c2c;
      break;
    }
  }
  return experiment;
}

/// What the host must hold at the peak, in arrays of the spectrum's size.
void require_room(const Problem& problem, const Request& request) {
  constexpr double working_arrays = 3;
  const double kept = request.keeps_stages ? static_cast<double>(problem.stages().size()) : 1;
  double arrays = 2 * working_arrays;  // The reference is twice as wide.
  for (const Side& side : request.sides) {
    if (const auto* engine = std::get_if<std::string>(&side))
      arrays += *engine == reference_engine ? 2 * (kept - 1) : working_arrays + kept;
  }
  const SpectrumGrid grid = problem.grid();
  require_memory(arrays * grid.batch * element_count(grid.bins) * grid.type.bytes(),
                 "Running " + format_shape(problem.operands.input.shape()));
}

/// "cuda" for every GPU engine.
std::string_view kind_of(const Run& run) {
  return std::string_view(run.engine).substr(0, run.engine.find(':'));
}

}  // namespace

Study prepared_study(const Request& request) {
  if (request.sides.empty()) throw InputError("There is nothing to compare: name an engine or a file.");
  if (request.executions < 1)
    throw InputError("A plan must be executed at least once: give --repeat 1 or more.");
  Study study{.obstacle = request.obstacle, .notes = request.notes};
  const bool has_live = std::ranges::any_of(
      request.sides, [](const Side& side) { return std::holds_alternative<std::string>(side); });
  const auto given = given_format(request);
  const auto asked = request.experiment.precision;
  if (request.operands.input.empty() && !has_live) {
    study.format = asked ? format_of(*asked) : given.value_or(float32_format);
    return study;
  }
  Experiment experiment = suited_to_sides(request, study.notes);
  if (!asked && given) experiment.precision = *given == float64_format ? Precision::f64 : Precision::f32;
  study.problem = std::make_shared<Problem>(std::move(experiment), request.operands);
  study.format = format_of(study.problem->precision());
  if (given && (!asked || has_live)) study.format = coarser(study.format, *given);
  require_room(*study.problem, request);
  return study;
}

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
  for (std::size_t b = 0; b < study.runs.size(); ++b) {
    const Run& run = study.runs[b];
    if (!run.error.empty() && run.origin != Run::Origin::live)
      add(fmt::format("{} stopped early: {}", study.names[b], run.error));
    for (const std::string& warning :
         defect_warnings(run.provenance, study.problem ? study.problem->plans() : std::vector<PlanKey>()))
      add(warning);
    const auto a =
        static_cast<std::size_t>(std::ranges::find(study.runs, kind_of(run), kind_of) - study.runs.begin());
    if (a == b || run.origin == Run::Origin::file || run.engine == reference_engine) continue;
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
