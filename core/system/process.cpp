#include "core/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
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

/// The files that a shell would try, in order.
std::vector<std::string> paths_of_program(const std::string& program) {
  if (program.find('/') != std::string::npos) return {program};
  const char* folders = std::getenv("PATH");
  std::vector<std::string> paths = split(folders != nullptr ? folders : "/bin:/usr/bin", ':');
  for (std::string& path : paths) path = std::filesystem::path(path) / program;
  return paths;
}

/// All that the child of a vfork needs, since it shares this process's memory and must not allocate.
struct PreparedStart {
  const ProcessOptions& options;
  std::vector<char*> paths;
  std::vector<char*> words;
  std::vector<char*> environment;
};

/// No handler of this process may run in the child.
void restore_usual_signals() {
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN || number == SIGPIPE || number == SIGXFSZ) signal(number, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

/// Runs in the child. Returns only if the program cannot be started, and then gives errno.
int become_program(const PreparedStart& start) {
  if (start.options.has_own_session) setsid();
  if (!start.options.folder.empty() && chdir(start.options.folder.c_str()) != 0) return errno;
  for (const auto& [here, there] : start.options.descriptors) {
    if (dup2(here, there) < 0 || fcntl(there, F_SETFD, 0) != 0) return errno;
  }
  restore_usual_signals();
  int failure = ENOENT;
  for (char* const* path = start.paths.data(); *path != nullptr; ++path) {
    execve(*path, start.words.data(), start.environment.data());
    if (errno != ENOENT && errno != ENOTDIR) failure = errno;
    if (failure != ENOENT && failure != EACCES) break;
  }
  return failure;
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

// posix_spawn would do, but before glibc 2.29 it lacks sessions or folders, or keeps quiet about a failure.
pid_t start_process(ProcessOptions options) {
  std::vector<std::string> paths = paths_of_program(options.words.front());
  std::vector<std::string> variables = environment_with(options.environment);
  const PreparedStart start{options, pointers_to(paths), pointers_to(options.words), pointers_to(variables)};
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  volatile int failure = 0;
  // NOLINTBEGIN(clang-analyzer-*.vfork, clang-analyzer-unix.Vfork): the child makes only system calls.
  const pid_t process = vfork();
  if (process == 0) {
    failure = become_program(start);
    _exit(EXIT_FAILURE);
  }
  // NOLINTEND(clang-analyzer-*.vfork, clang-analyzer-unix.Vfork)
  if (process < 0) failure = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (failure == 0) return process;
  if (process > 0) waitpid(process, nullptr, 0);
  if (failure == ENOENT && options.folder.empty() &&
      std::ranges::any_of(paths, [](const std::string& path) { return access(path.c_str(), X_OK) == 0; }))
    throw InputError(options.words.front() +
                     " cannot be run, since its interpreter is missing. Check its first line, which must not "
                     "end in a carriage return.");
  throw InputError(fmt::format("{} cannot be run{}: {}.", options.words.front(),
                               options.folder.empty() ? "" : " in " + options.folder,
                               std::strerror(failure)));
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
