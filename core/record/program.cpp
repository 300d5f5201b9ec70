#include "core/record/program.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "core/array/error.hpp"
#include "core/record/redirect/redirect.hpp"
#include "core/report/command_line.hpp"
#include "core/system/module.hpp"

namespace fftscope {
namespace {

using namespace std::chrono_literals;

/// How long processes that outlive the program are waited for after the last call. They may be servers.
constexpr auto patience_with_stragglers = 2s;

/// The user's own stay first, where a sanitizer's library must be.
std::string added_to(const char* variable, const std::string& item) {
  const char* given = std::getenv(variable);
  return given != nullptr && *given != '\0' ? fmt::format("{}:{}", given, item) : item;
}

}  // namespace

std::string Launch::text() const {
  std::vector<std::string> quoted;
  std::ranges::transform(words, std::back_inserter(quoted), shell_quoted);
  return sentences(quoted);
}

RecordedProgram::RecordedProgram(const Launch& launch)
    : command_(launch.text()),
      memory_(sizeof(record::Board)),
      board_(new (memory_.bytes().data()) record::Board{.sample = launch.sample,
                                                        .has_replies = launch.has_replies,
                                                        .is_throwaway = !launch.throwaway_root.empty()}),
      variable_(fmt::format("{}={}", record::board_variable, path_of(memory_.descriptor()))),
      listener_(std::make_shared<Listener>(*board_)) {
  path_beside_core("fftscope-python-hooks/preloaded.py")
      .copy(board_->python_hooks.data(), board_->python_hooks.size() - 1);
  std::string libraries = preloadable("recorder");
  if (!launch.throwaway_root.empty()) libraries += ":" + preloadable("redirect");
  std::map<std::string, std::string> environment{
      {"LD_PRELOAD", added_to("LD_PRELOAD", libraries)},
      {"ASAN_OPTIONS", added_to("ASAN_OPTIONS", record::asan_option)},
      {record::board_variable, path_of(memory_.descriptor())}};
  if (!launch.throwaway_root.empty()) environment[record::throwaway_variable] = launch.throwaway_root;
  const pid_t process = start_process({.words = launch.words,
                                       .environment = environment,
                                       .descriptors = launch.streams,
                                       .folder = launch.folder});
  launch.announce(child_ = process);
  ending_ = std::async(std::launch::async,
                       [this, process, announce = launch.announce, listener = std::weak_ptr(listener_)] {
                         Ending ending = wait_for_end(process, announce);
                         if (const auto listening = listener.lock()) listening->finish();
                         return ending;
                       });
}

std::string RecordedProgram::preloadable(std::string_view module) {
  std::string library = module_path(module, "The recorder");
  // LD_PRELOAD has no way to quote these.
  if (library.find_first_of(" :$") == std::string::npos) return library;
  return path_of(library_files_.emplace_back(open(library.c_str(), O_RDONLY | O_CLOEXEC)).number());
}

RecordedProgram::~RecordedProgram() {
  listener_ = nullptr;
  ending_.wait();
}

std::vector<pid_t> RecordedProgram::processes() const { return processes_with_variable(variable_); }

RecordedProgram::Ending RecordedProgram::wait_for_end(pid_t process,
                                                      const std::function<void(pid_t)>& announce) {
  Ending ending{wait_for_process(process, [&] {
    announce(0);
    const std::scoped_lock lock(mutex_);
    child_ = 0;
  })};
  std::vector<pid_t> left;
  auto deadline = std::chrono::steady_clock::now() + patience_with_stragglers;
  for (Index calls = board_->calls; !(left = processes()).empty(); std::this_thread::sleep_for(10ms)) {
    const auto now = std::chrono::steady_clock::now();
    if (calls != board_->calls) deadline = now + patience_with_stragglers;
    calls = board_->calls;
    if (now > deadline) break;
  }
  std::ranges::transform(left, std::back_inserter(ending.left_running), name_of_process);
  return ending;
}

std::optional<ReportedCall> RecordedProgram::next() {
  std::optional<ReportedCall> call = listener_->next(50ms);
  if (call) ++taken_;
  return call;
}

void RecordedProgram::end_now() {
  const auto start = std::chrono::steady_clock::now();
  const auto send = [this](int signal) {
    for (const pid_t process : processes()) kill(process, signal);
    const std::scoped_lock lock(mutex_);
    if (child_ != 0) kill(child_, signal);
  };
  send(SIGTERM);
  while (ending_.wait_for(10ms) != std::future_status::ready) {
    if (std::chrono::steady_clock::now() - start > 300ms) send(SIGKILL);
  }
}

void RecordedProgram::describe_in(Recording& recording) const {
  recording.command = command_;
  recording.was_loaded = board_->processes > 0;
  recording.threads = listener_->threads();
  if (board_->failed_plans > 0)
    recording.notes.push_back(
        fmt::format("cuFFT refused to make {}.", counted(board_->failed_plans, "plan")));
  Index accounted = taken_;
  for (std::size_t reason = 0; reason < board_->unjudged.size(); ++reason) {
    const Index count = board_->unjudged.at(reason);
    recording.count_unjudged(reason_for(static_cast<record::Unjudged>(reason)), count);
    accounted += count;
  }
  recording.call_count = is_done() ? board_->calls.load() : accounted;
  recording.count_unjudged(listener_->has_missed_ranks() ? "some of their MPI ranks ran on another machine"
                                                         : "they did not arrive whole",
                           recording.call_count - accounted);
  if (board_->unseen_processes > 0)
    recording.gaps.emplace_back(
        "A process of the program could not be recorded: it was started by a shell without the recorder's "
        "environment, lost its connection, or runs a Python before 3.9.");
  if (listener_->has_missed_ranks() && recording.call_count == accounted)
    recording.gaps.emplace_back(
        "Calls of FFTW-MPI were not judged, since some of their ranks ran on another machine.");
  if (!is_done()) return;
  const Ending& ending = ending_.get();
  recording.program_status = ending.status;
  if (!ending.left_running.empty())
    recording.gaps.push_back(fmt::format(
        "The program left {} running, whose later calls were not seen: have it wait for its children.",
        listed(ending.left_running)));
}

std::string failure_text(int program_status, std::string_view subject) {
  if (program_status == 0) return {};
  const int number = program_status - signalled_status;
  return number > 0 && number < NSIG
             ? fmt::format("{} was ended by signal {} ({}).", subject, number, strsignal(number))
             : fmt::format("{} ended with status {}.", subject, program_status);
}

}  // namespace fftscope
