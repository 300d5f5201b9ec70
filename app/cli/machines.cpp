#include <fmt/format.h>
#include <unistd.h>
#include <set>

#include <iostream>
#include <thread>

#include "app/cli/commands.hpp"
#include "core/array/error.hpp"
#include "core/compare/fleet.hpp"
#include "core/engine/remote/machines.hpp"
#include "core/engine/remote/server.hpp"
#include "core/system/terminal_text.hpp"

namespace fftscope::cli {
namespace {

/// A job can wait for hours, so the user is told once, in the scheduler's words.
void tell_of_queues(const std::shared_ptr<Machines>& machines) {
  for (std::set<std::string> told;; std::this_thread::sleep_for(std::chrono::milliseconds(200))) {
    for (const auto& [name, status] : machines->statuses()) {
      if (status.state != LinkState::queued || !told.insert(name).second) continue;
      show_progress("");
      std::cerr << terminal_text(fmt::format("{} is queued ({}). Ctrl+C cancels.\n", name, status.detail));
    }
  }
}

}  // namespace

void connect_machines(const Arguments& arguments) {
  const std::shared_ptr<Machines>& machines = shared_lab().machines();
  introduce_machines(arguments, *machines);
  if (arguments.command == Command::devices && !arguments.sources.empty())
    machines->connect(arguments.sources.front());
  if (!machines->statuses().empty()) std::thread(tell_of_queues, machines).detach();
}

Outcome serve(const Arguments& /*arguments*/) {
  if (isatty(STDIN_FILENO) != 0 || isatty(STDOUT_FILENO) != 0) {
    throw InputError(
        "serve talks to another fftscope, and not through a terminal: name this machine there, as in "
        "--engines "
        "HOST/cuda:0, and leave out ssh -t and srun --pty.");
  }
  serve_engines_on_standard_streams();
  return {};
}

}  // namespace fftscope::cli
