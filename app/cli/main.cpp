#include <fmt/format.h>
#include <semaphore.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <thread>

#include "app/cli/commands.hpp"
#include "app/cli/signals.hpp"
#include "core/array/error.hpp"
#include "core/array/json_text.hpp"
#include "core/formats/isolation/isolated_reading.hpp"
#include "core/system/file_changes.hpp"
#include "core/system/output_file.hpp"
#include "core/system/reading_crashes.hpp"
#include "core/system/terminal_text.hpp"

namespace fftscope::cli {
namespace {

Outcome outcome_of_command(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::run: return run(arguments);
    case Command::compare: return compare(arguments);
    case Command::replay: return replay(arguments);
    case Command::sweep: return sweep(arguments);
    case Command::bench: return bench(arguments);
    case Command::info: return info(arguments);
    case Command::convert: return convert(arguments);
    case Command::devices: return devices(arguments);
    case Command::record: return record(arguments);
    case Command::spread: return spread(arguments);
    case Command::lockstep: return lockstep(arguments);
    case Command::serve: break;
  }
  return serve(arguments);
}

std::string json_lines(const Json& json) { return terminal_text(json_text(json, 2)) + "\n"; }

std::string error_line(const std::string& complaint) {
  return "fftscope-cli: " + terminal_text(complaint) + "\n";
}

int print(Outcome outcome, bool json, std::ostream& out) {
  show_progress("");
  if (!outcome.error.empty()) {
    outcome.json["error"] = outcome.error;
    outcome.status = error_status;
  }
  out << (json ? json_lines(outcome.json) : terminal_text(outcome.text)) << std::flush;
  // A reader that has seen enough, such as head, is no error.
  if (!out && errno != EPIPE) {
    std::cerr << error_line(fmt::format("The result cannot be printed: {}.", std::strerror(errno)));
    return error_status;
  }
  if (!outcome.error.empty() && !json) std::cerr << error_line(outcome.error);
  return outcome.status;
}

/// Where and how the outcome is printed.
struct Printing {
  bool json = false;
  std::ostream* out = &std::cout;
} printing;

/// A mapped file that is cut short raises SIGBUS in whichever thread reads it. That thread waits for good,
/// while this one says what happened and ends the process.
void explain_bus_errors() {
  static sem_t raised;
  sem_init(&raised, 0, 0);
  std::signal(SIGBUS, [](int /*number*/) {
    sem_post(&raised);
    for (;;) pause();
  });
  std::thread([] {
    while (sem_wait(&raised) != 0) continue;
    TemporaryFile::remove_all();
    const std::string complaint = changed_file_complaint();
    std::_Exit(
        print({.error = complaint.empty() ? "A file could no longer be read: check its disk or network share."
                                          : complaint},
              printing.json, *printing.out));
  }).detach();
}

/// A command cannot go on without its files, so it reads them in this process, and a crash ends it with a
/// message.
void explain_crashes_in_reading() {
  read_in_this_process();
  end_on_crash_in_reading(
      {.words =
           [](const std::string& complaint) {
             return printing.json ? json_lines({{"error", complaint}}) : error_line(complaint);
           },
       .descriptor = printing.json && printing.out == &std::cout ? STDOUT_FILENO : STDERR_FILENO,
       .status = error_status});
}

/// Ends with the error status after an abort, or after a library has called exit. OpenMP exits with 1, which
/// would read as a mismatch.
[[noreturn]] void end_without_verdict() {
  const std::exception_ptr error = std::current_exception();
  const int status = print({.error = error ? message_of(error) : "A library has ended the program."},
                           printing.json, *printing.out);
  std::cout.flush();
  TemporaryFile::remove_all();
  std::_Exit(status);
}

int execute(int argc, const char* const* argv) {
  printing.json = std::count(argv, argv + argc, std::string_view("--json")) > 0;
  try {
    const auto arguments = parse_arguments(Program::command_line, argc, argv);
    if (!arguments) return 0;
    printing.json = arguments->json;
    if (arguments->writes_to_standard_output()) printing.out = &std::cerr;
    std::set_terminate(end_without_verdict);
    std::atexit(end_without_verdict);
    explain_bus_errors();
    explain_crashes_in_reading();
    connect_machines(*arguments);
    const Outcome outcome = outcome_of_command(*arguments);
    refuse_changed_files();
    return print(outcome, printing.json, *printing.out);
  } catch (const std::exception&) {
    die_if_stopped_by_signal();
    const std::string complaint = changed_file_complaint();
    return print({.error = complaint.empty() ? message_of(std::current_exception()) : complaint},
                 printing.json, *printing.out);
  }
}

}  // namespace

void refuse_changed_files() {
  if (const std::string complaint = changed_file_complaint(); !complaint.empty()) throw InputError(complaint);
}

void show_progress(const std::string& text) {
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\033[K" << terminal_text(text) << std::flush;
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
