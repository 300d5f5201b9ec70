#include "core/engine/remote/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "core/array/error.hpp"
#include "core/engine/engine_name.hpp"
#include "core/engine/remote/name_ranges.hpp"
#include "core/system/module.hpp"
#include "core/system/output_file.hpp"

namespace fftscope {
namespace {

std::vector<std::string> settings_lines() {
  std::vector<std::string> lines;
  std::ifstream file(machines_path());
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

std::string_view name_in(std::string_view line) { return trimmed(line.substr(0, line.find('='))); }

void replace_settings_line(const std::string& name, const std::string& replacement) {
  std::string text;
  for (const std::string& line : settings_lines()) text += name_in(line) == name ? "" : line + "\n";
  std::error_code ignored;  // Writing the file then says what is wrong.
  std::filesystem::create_directories(std::filesystem::path(machines_path()).parent_path(), ignored);
  write_file(machines_path(), text + replacement);
}

}  // namespace

Machine Machine::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  Machine machine{std::string(name_in(text)),
                  equals == std::string_view::npos ? "" : std::string(trimmed(text.substr(equals + 1)))};
  if (!std::ranges::all_of(expand_ranges(machine.name), is_machine_name) ||
      text.find('\n') != std::string_view::npos ||
      (equals != std::string_view::npos && machine.command.empty())) {
    throw InputError(fmt::format(
        "'{}' is not a machine: give an ssh host, or a name and its command, as in a100=srun --gpus=1 "
        "fftscope-cli serve.",
        text));
  }
  return machine;
}

Machine Machine::own_process(const std::string& engine, std::chrono::seconds limit_of_calls) {
  module_path("opencl", "The OpenCL engine");
  return {engine, {}, {path_beside_core("fftscope-engine"), std::to_string(limit_of_calls.count())}};
}

std::string Machine::text() const { return command.empty() ? name : name + "=" + command; }

std::vector<std::string> Machine::words() const {
  if (is_own_process()) return program;
  if (command.empty()) return {"ssh", "-T", "-o", "BatchMode=yes", "--", name, "fftscope-cli", "serve"};
  // A name has no character that means anything to a shell.
  std::string line = command;
  for (std::size_t at = 0; (at = line.find("{}", at)) != std::string::npos;) line.replace(at, 2, name);
  return {"/bin/sh", "-c", line};
}

std::string machines_path() {
  const char* settings = std::getenv("XDG_CONFIG_HOME");
  const char* home = std::getenv("HOME");
  return (settings != nullptr && *settings != 0 ? settings
                                                : fmt::format("{}/.config", home != nullptr ? home : "")) +
         "/fftscope/machines";
}

std::vector<Machine> saved_machines() {
  std::vector<Machine> machines;
  for (const std::string& line : settings_lines()) {
    try {
      if (!trimmed(line).empty() && !trimmed(line).starts_with('#')) machines.push_back(Machine::parse(line));
    } catch (const InputError& error) {
      throw InputError(fmt::format("In {}, {}", machines_path(), error.what()));
    }
  }
  return machines;
}

void save_machine(const Machine& machine) { replace_settings_line(machine.name, machine.text() + "\n"); }

void forget_machine(const std::string& name) { replace_settings_line(name, ""); }

Machine machine_named(const std::string& name, const std::vector<Machine>& given) {
  const auto command_among = [&](const std::vector<Machine>& machines) {
    std::optional<std::string> command;
    for (const Machine& machine : machines) {
      if (std::ranges::count(expand_ranges(machine.name), name) > 0) command = machine.command;
    }
    return command;
  };
  if (!is_machine_name(name))
    throw InputError(fmt::format("'{}' is not the name of a machine or an ssh host.", name));
  const auto command = command_among(given);
  return {name, command ? *command : command_among(saved_machines()).value_or("")};
}

}  // namespace fftscope
