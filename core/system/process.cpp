#include "core/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include <sys/wait.h>
#include <filesystem>
#include <fstream>
#include "core/array/error.hpp"
#include "core/array/words.hpp"

namespace fftscope {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

std::vector<std::string> environment_with(const std::map<std::string, std::string>& changes) {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!changes.contains({*variable, std::strcspn(*variable, "=")})) variables.emplace_back(*variable);
  }
  for (const auto& [name, value] : changes) variables.push_back(fmt::format("{}={}", name, value));
  return variables;
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    throw Error(fmt::format("A pipe cannot be made: {}. See ulimit -n.", std::strerror(errno)));
  reading = Descriptor(ends[0]);
  writing = Descriptor(ends[1]);
}

pid_t start_process(ProcessOptions options) {
  // Older C libraries cannot spawn in another folder.
  if (!options.folder.empty())
    options.words.insert(options.words.begin(), {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", options.folder});
  sigset_t none;
  sigset_t ignored;
  sigemptyset(&none);
  sigemptyset(&ignored);
  for (const int number : {SIGPIPE, SIGXFSZ}) sigaddset(&ignored, number);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                            (options.has_own_session ? POSIX_SPAWN_SETSID : 0));
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [here, there] : options.descriptors)
    posix_spawn_file_actions_adddup2(&actions, here, there);
  std::vector<std::string> environment = environment_with(options.environment);
  pid_t process = 0;
  const int failure = posix_spawnp(&process, options.words.front().c_str(), &actions, &attributes,
                                   pointers_to(options.words).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0)
    throw InputError(fmt::format("{} cannot be run: {}.", options.words.front(), std::strerror(failure)));
  return process;
}

int wait_for_process(pid_t process, const std::function<void()>& ended) {
  siginfo_t ending{};
  while (waitid(P_PID, process, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  ended();
  waitpid(process, nullptr, 0);
  return ending.si_status + (ending.si_code == CLD_EXITED ? 0 : signalled_status);
}

std::vector<pid_t> processes_with_variable(const std::string& variable) {
  std::vector<pid_t> found;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto number = to_integer(entry.path().filename().string());
    if (!number) continue;
    // A process that is starting another program has no arguments and no environment for a moment.
    const auto is_starting = [&] {
      return std::filesystem::exists(entry.path() / "exe", ignored) &&
             std::ifstream(entry.path() / "cmdline").peek() == std::ifstream::traits_type::eof();
    };
    std::ifstream environment(entry.path() / "environ");
    if (environment && environment.peek() == std::ifstream::traits_type::eof()) {
      constexpr int most_waits = 1000;
      for (int waits = 0; waits < most_waits && is_starting(); ++waits) usleep(1000);
      environment = std::ifstream(entry.path() / "environ");
    }
    for (std::string one; std::getline(environment, one, '\0');) {
      if (one == variable) found.push_back(static_cast<pid_t>(*number));
    }
  }
  return found;
}

std::string name_of_process(pid_t process) {
  std::string name;
  std::getline(std::ifstream(fmt::format("/proc/{}/comm", process)), name);
  return name;
}

std::string path_of(int descriptor) { return fmt::format("/proc/{}/fd/{}", getpid(), descriptor); }

}  // namespace fftscope
