#include "core/system/reading_crashes.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <list>
#include <mutex>
#include <vector>

namespace fftscope {
namespace {

struct CrashWatch {
  CrashEnding ending;
  std::array<struct sigaction, NSIG> earlier_actions{};
  /// Nothing that can crash is done under this lock, so the handler may take it.
  std::mutex mutex;
  /// The latest first.
  std::list<const ReadingMark*> marks;
};

/// Null unless the process has asked for an ending. Never destroyed.
CrashWatch* crash_watch = nullptr;

/// Lets the handler run on a thread whose own stack has overflowed.
class SignalStack {
 public:
  SignalStack() {
    const stack_t stack{.ss_sp = bytes_.data(), .ss_flags = 0, .ss_size = bytes_.size()};
    sigaltstack(&stack, &earlier_);
  }
  SignalStack(const SignalStack&) = delete;
  SignalStack& operator=(const SignalStack&) = delete;
  ~SignalStack() { sigaltstack(&earlier_, nullptr); }

 private:
  std::vector<std::byte> bytes_ = std::vector<std::byte>(std::size_t{1} << 16U);
  stack_t earlier_{};
};

void on_fatal_signal(int number) {
  const std::scoped_lock lock(crash_watch->mutex);
  const auto& marks = crash_watch->marks;
  if (marks.empty()) {
    sigaction(number, &crash_watch->earlier_actions[number], nullptr);
    std::raise(number);
    return;
  }
  // A thread that has opened no file itself works for one that has.
  const auto own = std::ranges::find(marks, std::this_thread::get_id(), &ReadingMark::thread);
  exit_with_message((own != marks.end() ? *own : marks.front())->exit_message);
}

}  // namespace

void end_on_crash_in_reading(CrashEnding ending) {
  crash_watch = new CrashWatch{std::move(ending)};
  struct sigaction action {};
  action.sa_handler = on_fatal_signal;
  action.sa_flags = SA_ONSTACK;
  for (const int number : {SIGABRT, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    sigaction(number, &action, &crash_watch->earlier_actions.at(number));
}

std::string complaint_of_crash(const std::string& name) {
  return name + " is damaged (the library that reads it crashed): copy or save it again.";
}

std::string exit_message_for(const std::string& complaint) {
  return crash_watch != nullptr ? crash_watch->ending.words(complaint) : "";
}

void exit_with_message(const std::string& exit_message) {
  [[maybe_unused]] const ssize_t written =
      write(crash_watch->ending.descriptor, exit_message.data(), exit_message.size());
  _exit(crash_watch->ending.status);
}

ReadingMark::ReadingMark(const std::string& name) : exit_message(exit_message_for(complaint_of_crash(name))) {
  if (crash_watch == nullptr) return;
  thread_local const SignalStack stack;
  std::list<const ReadingMark*> own{this};
  const std::scoped_lock lock(crash_watch->mutex);
  crash_watch->marks.splice(crash_watch->marks.begin(), own);
}

ReadingMark::~ReadingMark() {
  if (exit_message.empty()) return;
  std::list<const ReadingMark*> own;
  const std::scoped_lock lock(crash_watch->mutex);
  own.splice(own.begin(), crash_watch->marks, std::ranges::find(crash_watch->marks, this));
}

}  // namespace fftscope
