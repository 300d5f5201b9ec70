#include "app/cli/signals.hpp"

#include <atomic>
#include <csignal>
#include <thread>

#include "app/cli/commands.hpp"
#include "core/system/output_file.hpp"

namespace fftscope::cli {
namespace {

/// The user's program, while it runs.
std::atomic<pid_t> running_program = 0;

/// Forwards a signal to the running program, unless the terminal has sent it there too. False if none runs.
bool passed_on(const siginfo_t& received) {
  const pid_t program = running_program;
  if (program != 0 && received.si_code != SI_KERNEL) kill(program, received.si_signo);
  return program != 0;
}

std::stop_source stop_by_signal;
std::atomic<bool> signals_ask_for_stop = false;
std::atomic<int> stopping_signal = 0;

bool asked_for_stop(int number) {
  if (!signals_ask_for_stop.exchange(false)) return false;
  stopping_signal = number;
  return stop_by_signal.request_stop();
}

void die_of(int number) {
  TemporaryFile::remove_all();
  show_progress("");
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, number);
  pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
  std::raise(number);
}

}  // namespace

void clean_up_on_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (struct sigaction action{}; sigaction(number, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&signals, number);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals] {
    siginfo_t received{};
    while (sigwaitinfo(&signals, &received) < 0 || passed_on(received) || asked_for_stop(received.si_signo))
      continue;
    die_of(received.si_signo);
  }).detach();
}

void pass_signals_to(pid_t process) { running_program = process; }

std::stop_token stop_on_signals() {
  signals_ask_for_stop = true;
  return stop_by_signal.get_token();
}

void die_if_stopped_by_signal() {
  if (stopping_signal != 0) die_of(stopping_signal);
}

}  // namespace fftscope::cli
