#pragma once

#include <string>

namespace fftscope::record {

/// The callers of the recorder, the innermost first, with one on each line. A compiled one is its file and
/// the offset that it returns to, and one in Python its file, line and function. Tabs separate those fields.
std::string call_stack();

}  // namespace fftscope::record
