#pragma once

#include <vector>

#include "core/record/strided.hpp"

/// FFTW's measuring planner leaves zeros in both its arrays. To tell those from zeros that the program writes
/// afterwards, a few of them become negative zeros, which any later filling removes. The manual leaves the
/// content of the arrays undefined at that point, and the two zeros are equal as numbers.
namespace fftscope::record::fftw {

/// An array that is about to be given to the planner.
class PlannedArray {
 public:
  explicit PlannedArray(const Buffer& buffer);

  /// Once the plan has been made.
  void mark_if_wiped() const;

 private:
  /// A few of the numbers that the program has put there.
  std::vector<std::span<std::byte>> filled_;
};

/// Whether an input holds just what a planner left in place of the program's values. Its marks are removed.
bool take_wiping_marks(const Buffer& input);
/// For an array that is about to be written.
void forget_wiping_marks(const Buffer& output);

}  // namespace fftscope::record::fftw
