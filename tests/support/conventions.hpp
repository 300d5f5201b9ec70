#pragma once

#include "tests/support/helpers.hpp"

namespace fftscope::test {

/// A transform of a small input, under any of the conventions that programs have.
struct DrawnTransform {
  Array input;
  TransformSpec spec;

  /// For the message of a failing test.
  [[nodiscard]] std::string description() const;
};

DrawnTransform draw_transform(Dice& dice);

}  // namespace fftscope::test
