#pragma once

#include "core/record/recording.hpp"
#include "core/system/file_changes.hpp"
#include "core/system/output_file.hpp"

/// A recording as a capture. docs/capture-format.md describes the file.
namespace fftscope {

bool is_recording(const std::string& source);
/// Throws InputError.
Recording read_recording(const std::string& path);
void write_recording(const std::string& path, const Recording& recording);

/// Saves a recording that is still being made. It reserves some room on that disk, since the recorded program
/// may fill the rest.
class RecordingFile {
 public:
  /// Throws InputError if nothing can be written there.
  explicit RecordingFile(const std::string& path);

  /// Replaces what was saved before in one step, if there is room for both.
  void save_so_far(const Recording& recording);
  /// Saves as much as there is room for, and returns sentences on what was left out or went elsewhere, if
  /// anything did. Throws InputError if not even the first calls fit.
  std::string save(Recording recording);

 private:
  /// Writes under another name if the recorded program has itself written to `path_`.
  void write(const Recording& recording);
  bool fits(const Recording& recording);
  std::string save_what_fits(Recording& recording);

  std::string asked_;
  std::string path_;
  /// The stamp that the file at `path_` had at the start, or after our last write.
  FileStamp stamp_;
  bool has_room_ = true;
  std::optional<OutputFile> reserve_;
};

}  // namespace fftscope
