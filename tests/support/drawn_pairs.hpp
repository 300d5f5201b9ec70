#pragma once

#include "core/api/cpp_interface.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {

/// Two results of a transform, one of which may have a fault, or rounding that a later step has magnified.
struct DrawnPair {
  std::string description;
  Array a;
  Array b;
  /// Empty in half of the pairs.
  Array input;
};

DrawnPair draw_pair(Dice& dice);

/// The same values as the C++ interface takes them.
api::Array for_users(const Array& values);

}  // namespace fftscope::test
