#include "tests/support/example_capture.hpp"

asm(".pushsection .rodata\n"
    "fftscope_example_begin: .incbin \"" FFTSCOPE_EXAMPLE_CAPTURE
    "\"\n"
    "fftscope_example_end:\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const char fftscope_example_begin[],
    fftscope_example_end[];  // NOLINT(modernize-avoid-c-arrays)

namespace fftscope::test {

std::string_view example_capture() { return {fftscope_example_begin, fftscope_example_end}; }

}  // namespace fftscope::test
