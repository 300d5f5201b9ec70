#pragma once

#include "core/array/array.hpp"
#include "core/formats/text_lines.hpp"
#include "core/formats/text_row.hpp"

namespace fftscope {

/// The rows of numbers in a text, in the order of the file.
struct TextTable {
  [[nodiscard]] Index width() const { return std::ssize(values) % rows == 0 ? std::ssize(values) / rows : 1; }
  [[nodiscard]] ElementType type() const { return is_complex ? complex128 : float64; }
  [[nodiscard]] ArrayMetadata metadata() const { return {.stored_as = "text", .printed = digits.printed()}; }

  std::vector<Complex> values;
  Index rows = 0;
  bool is_complex = false;
  DigitTally digits;
  /// Of the first `most_table_columns` columns.
  std::vector<DigitTally> column_digits;
  /// The lines of words before the numbers.
  std::vector<std::string_view> headings;
  /// Those, the comments among the numbers, and the lines of words after them.
  std::vector<std::string_view> remarks;
  std::string_view first_line;
  /// What stands before each row, such as "out[3]". Empty if no row has a label.
  std::vector<std::string_view> labels;
};

enum class RowWidths { equal, any };

/// Lines of words are passed over before and after the numbers, unless they may hold values. Throws
/// InputError.
TextTable read_table(const InputFile& file, TextLines lines, char decimal_mark, RowWidths widths);

/// The rows of the array that `source` names, each at the place that its label gives.
Array labelled_array(const InputFile& file, const Source& source, const TextTable& table);

/// The table, the column that `source` names, or the columns that are headed as real and imaginary parts.
Array array_of_columns(const InputFile& file, const Source& source, const TextTable& table);

/// `table` with each column moved to where `model` has the one of that heading. Nothing if none has to move.
std::optional<Array> with_columns_in_order_of(const Array& table, const Array& model);

/// Whether the lines are what Octave's `save` writes by default, and one variable of those.
bool is_octave_text(TextLines lines);
Array read_octave_text(const InputFile& file, const Source& source, TextLines lines);

}  // namespace fftscope
