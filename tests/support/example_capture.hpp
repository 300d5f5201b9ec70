#pragma once

#include <string_view>

namespace fftscope::test {

/// The bytes of resources/examples/gpu.h5, built in so that the tests run away from the source tree.
std::string_view example_capture();

}  // namespace fftscope::test
