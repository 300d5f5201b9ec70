#pragma once

#include "core/array/array_metadata.hpp"
#include "core/array/element.hpp"

namespace fftscope {

/// Infers from the numbers in a file how many digits they were printed with.
class DigitTally {
 public:
  void add(int significant, int decimals, bool is_whole);
  void add(const DigitTally& other);
  /// Nothing for plain whole numbers, which are exact.
  [[nodiscard]] std::optional<PrintedDigits> printed() const;

 private:
  int significant_ = 0;
  int decimals_ = -400;
  Index non_zero_ = 0;
  Index with_most_digits_ = 0;
  bool all_whole_ = true;
};

/// The numbers on one line of text.
struct TextRow {
  std::vector<Complex> values;
  bool is_complex = false;
  /// Empty cells before the first value.
  int indent = 0;
  DigitTally digits;
  /// The first cell that is not a number; empty if all are.
  std::string fault;
};

/// Reads real numbers, `a+bi`, `(a+bj)` and `(re, im)` cells. `row` is passed in to reuse its memory.
void scan_row(std::string_view line, char decimal_mark, TextRow& row);

}  // namespace fftscope
