#pragma once

#include "core/record/program.hpp"
#include "core/system/file_changes.hpp"
#include "core/system/repeated_input.hpp"
#include "core/system/throwaway_folder.hpp"

namespace fftscope {

/// The stamps of all files that a source is read from.
std::map<std::string, FileStamp> stamps_of(const std::string& source);

/// The advice for a program that fails only in a copy.
inline constexpr const char* outside_files_advice =
    "If it needs files outside this folder, name them in the command or by absolute paths, or start from a "
    "folder that holds them.";

/// What every run of a program must start from: the working folder as it is now, and the standard input.
struct StartingPoint {
  /// `results` are the files or folders that the commands write. Throws InputError if a run could not be kept
  /// from the user's own, or if the folder is too large.
  StartingPoint(const std::vector<std::vector<std::string>>& commands,
                const std::vector<std::string>& results, const std::stop_token& stop);

  ThrowawayFolder folder;
  RepeatedInput input;
};

/// A run whose values may be changed, in a copy of the working folder. What it prints is kept, and not shown.
class ThrowawayRun {
 public:
  /// `result` is the source that it writes, if there is one.
  ThrowawayRun(StartingPoint& start, Launch launch, const std::string& result, const std::stop_token& stop);
  ThrowawayRun(const ThrowawayRun&) = delete;
  ThrowawayRun& operator=(const ThrowawayRun&) = delete;
  ~ThrowawayRun() { program.end_now(); }

  /// The source of its result, in its own folder.
  [[nodiscard]] const std::string& result() const { return result_; }
  [[nodiscard]] bool has_written_result() const;
  /// If its result is a folder, removes the files there that it did not write. They would be judged as its
  /// own.
  void remove_old_dumps() const;
  /// A sentence with the last lines that it printed; empty if there are none.
  [[nodiscard]] std::string last_words() const;
  /// What it has printed since this was last asked.
  std::string new_output();

 private:
  [[nodiscard]] Launch redirected(Launch launch) const;

  ThrowawayFolder folder_;
  std::string result_;
  std::map<std::string, FileStamp> result_before_;
  RepeatedInput::Feed input_;
  TemporaryFile output_{"What the program prints"};
  Descriptor output_end_;
  std::streamoff output_taken_ = 0;

 public:
  RecordedProgram program;
};

}  // namespace fftscope
