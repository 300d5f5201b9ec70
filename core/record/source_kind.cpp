#include "core/record/source_kind.hpp"

#include "core/array/error.hpp"
#include "core/record/recording_file.hpp"
#include "core/series/dump_folders.hpp"

namespace fftscope {

SourceKind kind_of_sources(const std::vector<std::string>& sources, const std::string& reference,
                           bool needs_arrays) {
  const Index recordings = std::ranges::count_if(sources, is_recording);
  if (recordings == 0)
    return !sources.empty() && are_dump_folders(sources, reference) ? SourceKind::dump_folders
                                                                    : SourceKind::arrays;
  if (recordings > 2 || recordings < std::ssize(sources) || !reference.empty() || needs_arrays)
    throw InputError(
        "A recording is compared with one other recording, and with nothing else. To take one of its calls, "
        "name its arrays, as in FILE.h5::kept/13/output.");
  return SourceKind::recordings;
}

}  // namespace fftscope
