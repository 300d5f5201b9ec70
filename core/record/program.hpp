#pragma once

#include <future>

#include "core/record/receive/listener.hpp"

namespace fftscope {

/// How to run the user's program.
struct Launch {
  /// The program, found on the path, and its arguments. No shell reads them.
  std::vector<std::string> words;
  /// Each is a descriptor of this process, and the program's standard stream that it becomes.
  std::vector<std::pair<int, int>> streams;
  /// Is told the process while it runs, and zero afterwards, so that signals can be passed on.
  std::function<void(pid_t)> announce = [](pid_t /*process*/) {};
  /// Empty for the working folder.
  std::string folder;
  /// The root of the ThrowawayFolder that it runs in, if any. Its writes then go there, and it ends if
  /// fftscope does.
  std::string throwaway_root;
  /// After each plan's first calls, one in this many is reported.
  Index sample = 1;
  /// Each call then waits to be told what to go on with.
  bool has_replies = false;

  [[nodiscard]] std::string text() const;
};

/// A program that runs with the recorder in it.
class RecordedProgram {
 public:
  /// Throws InputError if it cannot be started.
  explicit RecordedProgram(const Launch& launch);
  RecordedProgram(const RecordedProgram&) = delete;
  RecordedProgram& operator=(const RecordedProgram&) = delete;
  /// Waits for the program, which goes on unrecorded.
  ~RecordedProgram();

  /// Nothing if no call comes for a moment, so that the caller can see to other things.
  std::optional<ReportedCall> next();
  /// Whether it has ended, and all its calls have been taken.
  [[nodiscard]] bool is_done() const { return listener_->is_done(); }
  /// Ends all its processes.
  void end_now();

  /// Adds what is known of the run so far, and of the calls that were not reported.
  void describe_in(Recording& recording) const;

 private:
  struct Ending {
    int status = 0;
    /// The names of its processes that were still running.
    std::vector<std::string> left_running;
  };

  /// The name by which the program is to load one of our libraries.
  [[nodiscard]] std::string preloadable(std::string_view module);
  Ending wait_for_end(pid_t process, const std::function<void(pid_t)>& announce);
  [[nodiscard]] std::vector<pid_t> processes() const;

  std::string command_;
  SharedMemory memory_;
  record::Board* board_;
  std::vector<Descriptor> library_files_;
  /// What only this program's processes have in their environment.
  std::string variable_;
  std::shared_ptr<Listener> listener_;
  Index taken_ = 0;
  std::mutex mutex_;
  /// Zero once it has ended.
  pid_t child_ = 0;
  std::shared_future<Ending> ending_;
};

/// "The program ended with status 3." Empty for zero.
std::string failure_text(int program_status, std::string_view subject = "The program");

}  // namespace fftscope
