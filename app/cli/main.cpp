#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "app/cli/commands.hpp"
#include "core/array/error.hpp"
#include "core/io/output_file.hpp"

namespace fftscope::cli {
namespace {

constexpr std::array commands{run, compare, replay, sweep, bench, info, convert, devices};

/// On Ctrl+C or a kill, removes the files that are half written, and then dies of that signal.
void clean_up_on_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (struct sigaction action{}; sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    int number = 0;
    sigwait(&signals, &number);
    TemporaryFile::remove_all();
    show_progress("");
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(number);
  }).detach();
}

int print(Outcome outcome, bool json, std::ostream& out) {
  show_progress("");
  if (!outcome.error.empty()) {
    outcome.json["error"] = outcome.error;
    outcome.status = error_status;
  }
  out << (json ? outcome.json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n" : outcome.text)
      << std::flush;
  // A reader that has seen enough, such as head, is no error.
  if (!out && errno != EPIPE) {
    std::cerr << "fftscope-cli: The result cannot be printed: " << std::strerror(errno) << ".\n";
    return error_status;
  }
  if (!outcome.error.empty() && !json) std::cerr << "fftscope-cli: " << outcome.error << '\n';
  return outcome.status;
}

int execute(int argc, const char* const* argv) {
  const bool json = std::count(argv, argv + argc, std::string_view("--json")) > 0;
  std::ostream* out = &std::cout;
  try {
    const auto arguments = parse_arguments(Program::command_line, argc, argv);
    if (!arguments) return 0;
    if (arguments->capture == "-" || arguments->report == "-" || arguments->csv == "-") out = &std::cerr;
    return print(commands.at(static_cast<std::size_t>(arguments->command))(*arguments), json, *out);
  } catch (const std::exception&) {
    return print({.error = message_of(std::current_exception())}, json, *out);
  }
}

}  // namespace

void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\033[K" << text << std::flush;
}

}  // namespace fftscope::cli

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);

  fftscope::cli::clean_up_on_signals();
  const int status = fftscope::cli::execute(argc, argv);
  std::cout.flush();
  std::_Exit(status);  // Engines may still be tearing down on their own threads.
}
