#pragma once

#include "core/record/recording.hpp"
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

  /// Saves as much as there is room for, and returns a sentence on what was left out, if anything was. Throws
  /// InputError if not even the first calls fit.
  std::string save(Recording recording);

 private:
  std::string path_;
  std::optional<OutputFile> reserve_;
};

}  // namespace fftscope
