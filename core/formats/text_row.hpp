#pragma once

#include <algorithm>

#include "core/array/array_metadata.hpp"
#include "core/array/element.hpp"

namespace fftscope {

/// Infers from the numbers in a file how many digits they were printed with.
class DigitTally {
 public:
  /// A number that is exact as it stands is a whole one, or a zero with an exponent.
  void add(int significant, int decimals, bool is_exact);
  void add(const DigitTally& other);
  /// Nothing for plain whole numbers, which are exact.
  [[nodiscard]] std::optional<PrintedDigits> printed() const;
  [[nodiscard]] int significant() const { return significant_; }
  /// Whether enough numbers have the same count of digits, or of decimals, for that to be no chance.
  [[nodiscard]] bool shows_its_format() const;

 private:
  int significant_ = 0;
  int decimals_ = -400;
  int fewest_decimals_ = 400;
  Index count_ = 0;
  Index non_zero_ = 0;
  Index with_most_digits_ = 0;
  bool all_exact_ = true;
};

/// A wider text is a matrix, and no table of separate quantities.
inline constexpr Index most_table_columns = 256;

/// The numbers on one line of text.
struct TextRow {
  std::vector<Complex> values;
  bool is_complex = false;
  /// Empty cells before the first value.
  int indent = 0;
  DigitTally digits;
  /// Of each of the first `most_table_columns` cells.
  std::vector<DigitTally> cell_digits;
  /// What stands before the values: "out[3]" of "out[3] =", "3" of "3:", or "[3]".
  std::string_view label;

  /// The first cell that is not a number; empty if all are.
  std::string fault;
};

/// Where the first of `set` is in `text`, or else its length. string_view's own search calls memchr for each
/// character, which took two fifths of the time to read a table.
inline std::size_t length_before_any(std::string_view text, std::string_view set) {
  return std::ranges::find_first_of(text, set) - text.begin();
}

/// Reads real numbers, `a+bi`, `(a+bj)` and `(re, im)` cells. `row` is passed in to reuse its memory.
void scan_row(std::string_view line, char decimal_mark, TextRow& row);

}  // namespace fftscope
