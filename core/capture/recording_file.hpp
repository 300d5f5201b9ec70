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

/// The place of a recording that is still being made. It holds back some room on that disk, which the
/// program may fill.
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
  [[nodiscard]] bool is_stream() const;
  /// A file that the program has written there is left alone.
  void write(const Recording& recording);
  bool fits(const Recording& recording);
  std::string save_what_fits(Recording& recording);

  std::string asked_;
  std::string path_;
  /// Of the file at `path_` when it was last ours to replace.
  FileStamp stamp_;
  bool has_room_ = true;
  std::optional<OutputFile> reserve_;
};

}  // namespace fftscope
