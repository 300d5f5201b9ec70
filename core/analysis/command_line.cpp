#include "core/analysis/command_line.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

using Words = std::vector<std::string>;

/// So that a file's name is never taken for an option.
std::string as_operand(const std::string& source) {
  return source.starts_with('-') && source != "-" ? "./" + source : source;
}

void add_experiment(const Experiment& experiment, Words& words) {
  const auto add = [&](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
  if (!experiment.edits.empty() || !experiment.padded.empty()) {
    std::string json;
    for (const std::string& line : split(experiment_to_json(experiment), '\n')) json += line;
    return add({"--experiment", json});
  }
  add({"--op", name_of(experiment.operation)});
  if (experiment.operation == Operation::convolve) {
    add({"--kernel", as_operand(experiment.kernel)});
    if (experiment.kernel_domain == Domain::frequency) add({"--kernel-domain", "frequency"});
    if (experiment.mode != Mode::circular) add({"--mode", name_of(experiment.mode)});
  }
  add({"--axes", fmt::format("{}", fmt::join(experiment.axes, ",")), "--precision",
       name_of(*experiment.precision), "--transform", name_of(*experiment.transform)});
  if (experiment.centered) add({"--centered"});
  if (experiment.placement == Placement::in_place) add({"--in-place"});
  if (experiment.length > 0) add({"--length", std::to_string(experiment.length)});
  if (experiment.iterations > 1) add({"--iterations", std::to_string(experiment.iterations)});
}

}  // namespace

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
  if (!word.empty() && word.find_first_not_of(safe) == std::string_view::npos) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string command_line(const Study& study, const std::vector<std::string>& captures) {
  Words engines;
  Words files;
  int executions = 1;
  for (const Run& run : study.runs) {
    if (run.origin == Run::Origin::live) engines.push_back(run.engine);
    if (run.origin == Run::Origin::file) files.push_back(as_operand(run.engine));
    for (const auto& [stage, values] : run.stages) executions = std::max(executions, values.executions);
  }
  Words words{"fftscope-cli"};
  if (!captures.empty()) {
    words.emplace_back(engines.empty() ? "compare" : "replay");
    std::ranges::transform(captures, std::back_inserter(words), as_operand);
    if (engines.empty()) words.insert(words.end(), files.begin(), files.end());
  } else if (!files.empty()) {
    // `compare` runs no engine, but judges a lone file against the reference.
    engines.clear();
    words.emplace_back("compare");
    words.insert(words.end(), files.begin(), files.end());
    if (study.problem) words.insert(words.end(), {"--input", as_operand(study.problem->experiment.input)});
  } else {
    words.insert(words.end(), {"run", as_operand(study.problem ? study.problem->experiment.input : "")});
  }
  if (study.problem && captures.empty()) add_experiment(study.problem->experiment, words);
  if (!study.problem && !study.stages.empty() && !study.stages.back().pair.axes.empty() && captures.empty()) {
    words.insert(words.end(), {"--axes", fmt::format("{}", fmt::join(study.stages.back().pair.axes, ","))});
  }
  if (!engines.empty()) words.insert(words.end(), {"--engines", fmt::format("{}", fmt::join(engines, ","))});
  if (!engines.empty() && executions != Request().executions)
    words.insert(words.end(), {"--repeat", std::to_string(executions)});
  std::ranges::transform(words, words.begin(), shell_quoted);
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace fftscope
