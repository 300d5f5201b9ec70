#include "core/system/stall_limit.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "core/system/host_memory.hpp"
#include "core/system/reading_crashes.hpp"

namespace fftscope {
namespace {

/// The slowest that an undamaged file is read, and that an array is unpacked from it.
constexpr std::int64_t file_bytes_per_second = 200'000;
constexpr std::size_t array_bytes_per_second = 10'000'000;

}  // namespace

StallLimit::StallLimit(const std::string& name, std::int64_t file_bytes, int least_seconds)
    : exit_message_(exit_message_for(
          name + " is damaged (the library that reads it does not come to an end): copy or save it again.")) {
  if (exit_message_.empty()) return;
  struct sigaction action {};
  action.sa_sigaction = [](int /*number*/, siginfo_t* signal, void* /*context*/) {
    if (signal->si_code == SI_TIMER) static_cast<StallLimit*>(signal->si_value.sival_ptr)->count_second();
  };
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGVTALRM, &action, nullptr);
  // The first call sets up the pool, which a signal handler must not.
  mapped_bytes_in_use();
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGVTALRM;
  event.sigev_value.sival_ptr = this;
  event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
  has_timer_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
  const itimerspec times{.it_interval = {1, 0},
                         .it_value = {least_seconds + file_bytes / file_bytes_per_second, 0}};
  if (has_timer_) timer_settime(timer_, 0, &times, nullptr);
}

StallLimit::~StallLimit() {
  if (has_timer_) timer_delete(timer_);
}

void StallLimit::count_second() {
  // A small file can unpack to a huge array.
  if (extra_seconds_++ >= mapped_bytes_in_use() / array_bytes_per_second) exit_with_message(exit_message_);
}

}  // namespace fftscope
