#pragma once

#include <cstdint>
#include <string>

/// Noticing that a file changed after it was read, so that no verdict is given on stale or torn values.
namespace fftscope {

/// What changes whenever a file is written or replaced. All zero for a file that does not exist.
struct FileStamp {
  static FileStamp of(const std::string& path);

  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::int64_t modified_ns = 0;

  bool operator==(const FileStamp&) const = default;
};

/// Remembers the stamp that a file has now, just before it is read.
FileStamp note_reading(const std::string& path);
/// Stops watching a file on which no verdict rests, such as one that could not be read.
void forget_reading(const std::string& path);
/// The stamp that it had when it was last read.
FileStamp stamp_when_read(const std::string& path);

std::string complaint_of_change(const std::string& path);
/// The sentence about the first file that has changed since it was last read; empty if none has.
std::string changed_file_complaint();

}  // namespace fftscope
