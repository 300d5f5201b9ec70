#pragma once

#include <functional>
#include <string>
#include <thread>

/// Some libraries abort, divide by zero or overrun their memory on a damaged file. A process cannot safely go
/// on after that, but it can say which file it was.
namespace fftscope {

struct CrashEnding {
  /// Turns a complaint into the bytes to write on exit. It is called before any crash, since the heap is
  /// suspect after one.
  std::function<std::string(const std::string& complaint)> words;
  int descriptor = 2;
  int status = 2;
};

/// From now on, a crash while a file is being read ends the process like this. Other crashes are as before.
/// Call it once, before any other thread reads.
void end_on_crash_in_reading(CrashEnding ending);

std::string complaint_of_crash(const std::string& name);
/// The bytes that the CrashEnding writes for a complaint; empty if the process has no CrashEnding.
std::string exit_message_for(const std::string& complaint);
/// Writes the message and exits as the CrashEnding says. A signal handler may call it.
[[noreturn]] void exit_with_message(const std::string& exit_message);

/// While it lives, a crash is put down to this file.
class ReadingMark {
 public:
  explicit ReadingMark(const std::string& name);
  ReadingMark(const ReadingMark&) = delete;
  ReadingMark& operator=(const ReadingMark&) = delete;
  ~ReadingMark();

  const std::string exit_message;
  const std::thread::id thread = std::this_thread::get_id();
};

}  // namespace fftscope
