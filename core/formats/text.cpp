#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/named_numbers.hpp"
#include "core/formats/text_table.hpp"

namespace fftscope {
namespace {

/// A name has no path, date or time of day in it.
bool is_plain_name(std::string_view name) {
  constexpr std::size_t longest = 60;
  return name.size() <= longest && length_before_any(name, "/\\@") == name.size() &&
         std::ranges::none_of(words_of(name, ""), starts_like_number);
}

/// Adds each "scale = 1024" or "rate: 8 kHz" on a line, and passes over what has no plain number after its
/// sign.
void add_named_numbers(std::string_view line, char mark, NamedNumbers& numbers) {
  const auto take_word = [&] {
    line = trimmed(line);
    // A pair in brackets is one complex value.
    const std::size_t end = line.starts_with('(') ? line.substr(0, 80).find(')') + 1
                                                  : length_before_any(line, mark == ',' ? " \t;" : " \t;,");
    return std::exchange(line, line.substr(end)).substr(0, end);
  };
  constexpr std::size_t longest_line = 2000;
  if (line.size() > longest_line) return;
  TextRow row;
  line.remove_prefix(std::min(line.find_first_not_of("#%/"), line.size()));
  for (std::size_t sign = 0; (sign = length_before_any(line, "=:")) < line.size();) {
    std::string_view name = line.substr(0, sign);
    name = trimmed(name.substr(name.find_last_of(",;") + 1));
    line.remove_prefix(sign + 1);
    const std::string_view before_value = line;
    const std::string_view word = take_word();
    scan_row(word, mark, row);
    if (!row.fault.empty() || row.values.size() != 1 || !row.label.empty()) {
      if (length_before_any(word, "=:") < word.size() && !starts_like_number(word)) line = before_value;
      continue;
    }
    const std::string_view after_value = line;
    std::string unit = unit_spelling(take_word());
    // A short word before a sign is the next name.
    if (unit.empty() || trimmed(line).find_first_of("=:") == 0) {
      unit.clear();
      line = after_value;
    }
    if (!is_plain_name(name)) continue;
    const Complex value = row.values.front();
    const double size = is_finite(value) ? modulus(value) : 0;
    const auto printed = row.digits.printed();
    const double allowance = printed ? std::min(printed->half_unit(size), coarsest_printing * size) : 0;
    numbers.add(name, value.real(), allowance, unit);
    if (row.is_complex) numbers.add(name, value.imag(), allowance, unit);
  }
}

}  // namespace

Array read_text(const InputFile& file, const Source& source) {
  const std::string text = file.text();
  if (text.starts_with("%%MatrixMarket"))
    file.refuse("is a Matrix Market file, which fftscope does not read: save the full matrix as .npy");
  const std::vector<TextLine> lines = lines_of(file, text);
  if (is_octave_text(lines)) return read_octave_text(file, source, lines);

  char mark = source.decimal == DecimalMark::comma ? ',' : '.';
  if (source.decimal == DecimalMark::unknown) mark = decimal_mark(file, lines);
  const TextTable table = read_table(file, lines, mark, source.shape ? RowWidths::any : RowWidths::equal);
  NamedNumbers numbers;
  for (const std::string_view remark : table.remarks) add_named_numbers(remark, mark, numbers);
  return with_attributes(
      table.labels.empty() ? array_of_columns(file, source, table) : labelled_array(file, source, table),
      numbers.attributes);
}

}  // namespace fftscope
