#pragma once

#include "core/series/series.hpp"

namespace fftscope {

/// Folders in which programs have saved arrays under the same names.
struct DumpFolders {
  /// Each is a source, whose items describe every dump in it.
  std::vector<std::string> sides;
  /// The same of a run in a higher precision; empty if there is none.
  std::string reference;
  /// What is known of how every dump was made.
  Experiment experiment{.operation = Operation::unknown};
  std::vector<CauseKind> accepted;

  bool operator==(const DumpFolders&) const = default;
};

/// Whether these sources are folders of dumps, and enough of them to compare.
bool are_dump_folders(const std::vector<std::string>& sources, const std::string& reference);

/// Lists the folders as they are now. Throws InputError if they hold no dump, or none of one name.
Series series_of_dumps(const DumpFolders& folders);

}  // namespace fftscope
