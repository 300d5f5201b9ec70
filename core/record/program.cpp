#include "core/record/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>

#include "core/array/error.hpp"
#include "core/report/command_line.hpp"
#include "core/system/module.hpp"
#include "core/system/process.hpp"

namespace fftscope {
namespace {

constexpr int signalled = 128;

std::string path_of_descriptor(const Descriptor& descriptor) {
  return fmt::format("/proc/{}/fd/{}", getpid(), descriptor.number());
}

/// A demangled function without its parameters. A lambda counts as the function that it is written in.
std::string plain_name(std::string name) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(anonymous)) != std::string::npos;)
    name.erase(at, anonymous.size());
  return name.substr(0, std::min(name.find('('), name.find("::{")));
}

}  // namespace

std::string Launch::text() const {
  std::vector<std::string> quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_quoted);
  return sentences(quoted);
}

RecorderBoard::RecorderBoard()
    : library_(module_path("recorder", "The recorder")),
      library_file_(open(library_.c_str(), O_RDONLY | O_CLOEXEC)),
      board_file_(memfd_create("fftscope-board", MFD_CLOEXEC)) {
  void* memory =
      ftruncate(board_file_.number(), sizeof(record::Board)) == 0
          ? mmap(nullptr, sizeof(record::Board), PROT_READ | PROT_WRITE, MAP_SHARED, board_file_.number(), 0)
          : MAP_FAILED;
  if (memory == MAP_FAILED)
    throw Error(fmt::format("The recorder's shared memory cannot be made: {}.", std::strerror(errno)));
  board_ = new (memory) record::Board;
  // LD_PRELOAD has no way to quote these.
  if (library_.find_first_of(" :$") != std::string::npos) library_ = path_of_descriptor(library_file_);
}

RecorderBoard::~RecorderBoard() { munmap(board_, sizeof(record::Board)); }

int RecorderBoard::run(const Launch& launch) const {
  const char* preloaded = std::getenv("LD_PRELOAD");
  // The user's own libraries stay first, where a sanitizer's must be.
  ProcessOptions options{launch.words,
                         {{"LD_PRELOAD", sentences({preloaded != nullptr ? preloaded : "", library_})},
                          {record::board_variable, path_of_descriptor(board_file_)}}};
  if (launch.redirects_stdout_to_stderr) options.descriptors = {{STDERR_FILENO, STDOUT_FILENO}};
  const pid_t process = start_process(std::move(options));
  launch.announce(process);
  // WNOWAIT leaves a zombie, so the process ID cannot be reused while signals are still passed to it.
  siginfo_t ending{};
  while (waitid(P_PID, process, &ending, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
  launch.announce(0);
  waitpid(process, nullptr, 0);
  return ending.si_status + (ending.si_code == CLD_EXITED ? 0 : signalled);
}

std::string source_place(const std::string& module, std::uint64_t offset) {
  if (module.empty()) return {};
  // The call itself lies just before the address that it returns to.
  const std::string command =
      fmt::format("addr2line -C -f -s -e {} {:#x} 2>/dev/null", shell_quoted(module), offset - 1);
  std::string answer(4096, '\0');
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(popen(command.c_str(), "re"), pclose);
  answer.resize(pipe ? std::fread(answer.data(), 1, answer.size(), pipe.get()) : 0);
  const std::vector<std::string> lines = split(answer, '\n');
  const std::string file = std::filesystem::path(module).filename();
  // Without a line, the function is only the nearest one that has a name.
  if (lines.size() < 2 || lines[1].starts_with('?') || lines[1].ends_with('?'))
    return fmt::format("{}+{:#x}", file, offset);
  return fmt::format("{}, in {}", lines[1].substr(0, lines[1].find(" (discriminator")), plain_name(lines[0]));
}

std::string failure_text(int program_status) {
  if (program_status == 0) return {};
  const int number = program_status - signalled;
  return number > 0 && number < NSIG
             ? fmt::format("The program was ended by signal {} ({}).", number, strsignal(number))
             : fmt::format("The program ended with status {}.", program_status);
}

}  // namespace fftscope
