#pragma once

#include <map>
#include <span>

#include "core/system/file_changes.hpp"

/// Which files in a folder are dumps. Whatever might hold a result is one, even if it cannot be read.
namespace fftscope {

struct DumpFolder {
  explicit DumpFolder(const std::string& source);

  [[nodiscard]] std::string path_of(const std::string& name) const;
  [[nodiscard]] std::string source_of(const std::string& name) const { return path_of(name) + items; }

  std::string path;
  /// What follows the path in the source, from `::` on.
  std::string items;
};

/// The stamps of a folder's files, by their paths within it.
using FileStamps = std::map<std::string, FileStamp>;

/// Everything in the folder and below it, but for hidden files, half-written ones, and the headers of pairs.
/// Throws InputError if a part cannot be listed.
FileStamps files_in(const DumpFolder& folder);

/// Whether a file is a job's log, a script or a note.
bool is_no_dump(const DumpFolder& folder, const std::string& name);

/// Whether a text that cannot be read may yet be a dump, with lines such as "k=0 re=0.48 im=0.0": it has
/// numbers in like lines, is not named like a log, and is not the same in all `folders`.
bool may_be_a_worded_dump(std::span<const DumpFolder> folders, const std::string& name);

}  // namespace fftscope
