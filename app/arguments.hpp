#pragma once

#include "core/diagnosis/cause_kind.hpp"
#include "core/engine/remote/machines.hpp"
#include "core/run/experiment.hpp"
#include "core/run/run.hpp"
#include "core/view/measure/fit.hpp"

namespace fftscope {

enum class Program { window, command_line };
enum class Command {
  run,
  compare,
  replay,
  sweep,
  bench,
  info,
  convert,
  devices,
  record,
  spread,
  lockstep,
  serve
};

/// What was typed. docs/command-line.md describes each option.
struct Arguments {
  /// Whether a file is written to standard output, in which case nothing else may be printed there.
  [[nodiscard]] bool writes_to_standard_output() const {
    return capture == "-" || report == "-" || csv == "-";
  }

  Command command = Command::run;
  std::vector<std::string> sources;
  /// The experiment file with the options laid over it.
  Experiment experiment;
  /// Whether anything was said about the operation.
  bool has_operation = false;
  std::vector<std::string> engines;
  std::vector<Machine> machines;
  double timeout_seconds = Machines::default_timeout.count();
  std::optional<int> executions;
  bool json = false;
  bool raw_order = false;
  std::string output;
  std::string capture;
  std::string report;
  std::string csv;
  std::string at;
  std::string sizes;
  std::vector<Transform> transforms;
  std::vector<Precision> precisions;
  int runs = 9;
  std::optional<Stage> stage;
  std::string screenshot;
  std::string example;
  std::vector<CauseKind> accepted;
  bool metrics = false;
  FitChoice fit;
  std::string note;
  std::string reference;
  std::string spread;
  /// The program to record, with its arguments.
  std::vector<std::string> program;
  Index sample = 1;
  double budget_mib = 256;
  Index keep_from = 1;
  /// The call of a recording to replay. Zero means the call that decided its verdict.
  Index call = 0;
  std::string source_file;
  std::string result;
  int spread_runs = 6;
  /// Of a lockstep: its two commands, and what each writes.
  std::vector<std::string> commands;
  std::vector<std::string> results;
  Index most_calls = 0;
  /// The file through which the window follows a run.
  std::string call_feed;
};

/// Nothing if the help or the version was asked for, and printed. Throws InputError.
std::optional<Arguments> parse_arguments(Program program, int argc, const char* const* argv);

/// Defines the machines of --machine, and connects to those that --engines names. Throws InputError.
void set_up_machines(const Arguments& arguments, Machines& machines);

}  // namespace fftscope
