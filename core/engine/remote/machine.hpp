#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

namespace fftscope {

/// Another machine, and how to start `fftscope-cli serve` there.
struct Machine {
  /// `NAME=COMMAND`, or the name of an ssh host alone. Throws InputError.
  static Machine parse(std::string_view text);
  /// A process on this machine for the OpenCL engine of that name. Throws EngineError if this build has none.
  static Machine own_process(const std::string& engine, std::chrono::seconds limit_of_calls);
  [[nodiscard]] bool is_own_process() const { return !program.empty(); }
  [[nodiscard]] std::string text() const;
  /// The program that reaches it, with its arguments.
  [[nodiscard]] std::vector<std::string> words() const;

  std::string name;
  /// The user's own shell command, in which `{}` stands for the name. Empty for an ssh host.
  std::string command;
  /// The program and arguments of a process of our own. Empty for another machine.
  std::vector<std::string> program;
};

/// The user's settings file, which has a line for each machine.
std::string machines_path();
/// Throws InputError for a line that is no machine.
std::vector<Machine> saved_machines();
/// These two leave the other lines of the file as they are.
void save_machine(const Machine& machine);
void forget_machine(const std::string& name);

/// The last of that name among `given`, else the saved one, else the ssh host. Names may hold ranges.
Machine machine_named(const std::string& name, const std::vector<Machine>& given = {});

}  // namespace fftscope
