#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <set>
#include <thread>

#include "app/cli/commands.hpp"
#include "core/array/error.hpp"
#include "core/engine/remote/machines.hpp"
#include "core/engine/remote/remote_engines.hpp"
#include "core/engine/remote/server.hpp"
#include "core/run/devices.hpp"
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
  const std::shared_ptr<Machines>& machines = shared_pool().machines();
  set_up_machines(arguments, *machines);
  if (arguments.command == Command::devices && !arguments.sources.empty())
    machines->connect(arguments.sources.front());
  if (!machines->statuses().empty()) std::thread(tell_of_queues, machines).detach();
}

Outcome devices(const Arguments& arguments) {
  const Devices found = arguments.sources.empty()
                            ? Devices::find()
                            : remote_devices(*shared_pool().machines(), arguments.sources.front());
  Json json{{"cpu", found.cpu},
            {"gpus", Json::array()},
            {"no_gpu", found.gpus.empty() ? Json(found.no_gpu) : Json()},
            {"cufft", Json::array()},
            {"opencl", Json::array()}};
  for (const GpuInfo& gpu : found.gpus) {
    json["gpus"].push_back({{"engine", fmt::format("cuda:{}", gpu.ordinal)},
                            {"name", gpu.name},
                            {"compute_capability", gpu.compute_capability / 10.0},
                            {"memory_bytes", gpu.memory_bytes},
                            {"driver", gpu.driver},
                            {"runtime", gpu.runtime}});
  }
  for (const OpenClDevice& device : found.opencl) {
    json["opencl"].push_back({{"engine", fmt::format("opencl:{}", device.ordinal)},
                              {"name", device.name},
                              {"type", device.kind()},
                              {"platform", device.platform},
                              {"driver", device.driver},
                              {"float64", device.has_float64},
                              {"memory_bytes", device.memory_bytes}});
  }
  for (const CufftBuild& build : found.builds) {
    Json warnings = Json::array();
    for (const KnownDefect& defect : known_defects(build.version)) warnings.push_back(defect.description);
    json["cufft"].push_back(
        {{"version", build.version.text()}, {"path", build.path}, {"warnings", warnings}});
  }
  return {found.text(), json};
}

Outcome serve(const Arguments& /*arguments*/) {
  if (isatty(STDIN_FILENO) != 0 || isatty(STDOUT_FILENO) != 0) {
    throw InputError(
        "serve talks to another fftscope, and not through a terminal: name this machine there, as in "
        "--engines HOST/cuda:0, and leave out ssh -t and srun --pty.");
  }
  serve_engines_on_standard_streams();
  return {};
}

}  // namespace fftscope::cli
