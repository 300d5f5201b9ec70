#include "core/report/command_line.hpp"

#include <fmt/ranges.h>

#include "core/capture/private_names.hpp"
#include "core/record/recording.hpp"
#include "core/run/options.hpp"

namespace fftscope {
namespace {

using ShellWords = std::vector<std::string>;

/// So that a file's name is never taken for an option.
std::string as_operand(const std::string& source) {
  return source.starts_with('-') && source != "-" ? "./" + source : source;
}

void add_experiment(const Experiment& experiment, ShellWords& words) {
  const auto add = [&](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
  if (!experiment.edits.empty() || !experiment.padded.empty()) {
    std::string json;
    for (const std::string& line : split(experiment_to_json(experiment), '\n')) json += line;
    return add({"--experiment", json});
  }
  for (const Option& option : options_of(experiment)) {
    words.push_back(option.flag);
    if (!option.value.empty())
      words.push_back(option.flag == "--kernel" ? as_operand(option.value) : option.value);
  }
}

void add_accepted(const std::vector<CauseKind>& accepted, ShellWords& words) {
  if (!accepted.empty())
    words.insert(words.end(), {"--accept", fmt::format("{}", fmt::join(names_of(accepted), ","))});
}

std::string joined(ShellWords words) {
  std::ranges::transform(words, words.begin(), shell_quoted);
  return fmt::format("{}", fmt::join(words, " "));
}

std::string compare_command(const std::vector<std::string>& sources, const std::string& reference,
                            Experiment stated, const std::vector<CauseKind>& accepted) {
  ShellWords words{"fftscope-cli", "compare"};
  std::ranges::transform(sources, std::back_inserter(words), as_operand);
  if (!stated.input.empty()) words.insert(words.end(), {"--input", as_operand(stated.input)});
  if (!reference.empty()) words.insert(words.end(), {"--reference", as_operand(reference)});
  // What was inferred is inferred again, and a kernel means nothing without the input.
  if (stated.input.empty() && stated.operation == Operation::convolve) stated.operation = Operation::unknown;
  add_experiment(stated, words);
  add_accepted(accepted, words);
  return joined(words);
}

}  // namespace

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@";
  if (!word.empty() && word.find_first_not_of(safe) == std::string_view::npos) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string command_line(const Comparison& comparison, const std::vector<std::string>& captures) {
  if (comparison.calls.lockstep && !comparison.request)
    return "fftscope-cli lockstep 'COMMAND A' 'COMMAND B'";
  if (comparison.kind != Comparison::Kind::arrays && !comparison.request)
    return fmt::format("fftscope-cli record -- {} ARGUMENTS",
                       shell_quoted(program_name(comparison.calls.recordings.front()->command)));
  if (comparison.kind != Comparison::Kind::arrays)
    return compare_command(comparison.request->sources(), comparison.request->reference.name,
                           comparison.request->stated, comparison.request->accepted);
  ShellWords engines;
  ShellWords files;
  for (const Run& run : comparison.runs) {
    if (run.origin == Run::Origin::live) engines.push_back(run.engine);
    if (run.origin == Run::Origin::file) files.push_back(as_operand(run.engine));
  }

  ShellWords words{"fftscope-cli"};
  if (!captures.empty()) {
    words.emplace_back(engines.empty() ? "compare" : "replay");
    std::ranges::transform(captures, std::back_inserter(words), as_operand);
    if (engines.empty()) words.insert(words.end(), files.begin(), files.end());
  } else if (!files.empty()) {
    // `compare` runs no engine, but judges a lone file against the reference.
    Experiment stated = comparison.stated;
    if (comparison.operands.input.empty()) stated.input.clear();
    return compare_command(files, comparison.reference.source, stated, comparison.acceptable);
  } else {
    const Experiment* experiment = comparison.computed();
    words.insert(words.end(), {"run", as_operand(experiment != nullptr ? experiment->input : "")});
    if (experiment != nullptr) add_experiment(*experiment, words);
  }
  if (engines.empty()) add_accepted(comparison.acceptable, words);
  if (!engines.empty()) words.insert(words.end(), {"--engines", fmt::format("{}", fmt::join(engines, ","))});
  if (!engines.empty() && comparison.executions)
    words.insert(words.end(), {"--repeat", std::to_string(*comparison.executions)});
  return joined(words);
}

}  // namespace fftscope
