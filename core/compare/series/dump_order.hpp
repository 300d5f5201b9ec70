#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fftscope {

struct DumpName {
  std::string name;
  std::int64_t written_ns = 0;
  /// The name with its counter replaced by #.
  std::string quantity;
};

/// Fills in the quantities, and sorts the dumps as the program made them: by the counters in their names, and
/// where those are equal or missing, by when they were written.
std::vector<DumpName> in_program_order(std::vector<DumpName> dumps);

}  // namespace fftscope
