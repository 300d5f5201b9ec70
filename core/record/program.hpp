#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "core/record/protocol.hpp"
#include "core/system/process.hpp"

namespace fftscope {

/// How to run the user's program.
struct Launch {
  /// The program, found on the path, and its arguments. No shell reads them.
  std::vector<std::string> words;
  bool redirects_stdout_to_stderr = false;
  /// Is told the process while it runs, and zero afterwards, so that signals can be passed on.
  std::function<void(pid_t)> announce = [](pid_t /*process*/) {};

  [[nodiscard]] std::string text() const;
};

/// A board, and the recorder that a program needs in order to use it.
class RecorderBoard {
 public:
  /// Throws Error.
  RecorderBoard();
  RecorderBoard(const RecorderBoard&) = delete;
  RecorderBoard& operator=(const RecorderBoard&) = delete;
  ~RecorderBoard();

  [[nodiscard]] record::Board& operator*() const { return *board_; }
  [[nodiscard]] record::Board* operator->() const { return board_; }

  /// Runs the program with the recorder in it. Returns its status as a shell gives it. Throws InputError if
  /// it cannot be started.
  [[nodiscard]] int run(const Launch& launch) const;

 private:
  std::string library_;
  Descriptor library_file_;
  Descriptor board_file_;
  record::Board* board_ = nullptr;
};

/// "solver.cu:88, in step" for the call that returns to `offset` in `module`, or as near as its symbols
/// allow.
std::string source_place(const std::string& module, std::uint64_t offset);

/// "The program ended with status 3." Empty for zero.
std::string failure_text(int program_status);

}  // namespace fftscope
