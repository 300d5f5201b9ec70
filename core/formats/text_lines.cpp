#include "core/formats/text_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/formats/text_row.hpp"
#include "core/system/host_memory.hpp"

namespace fftscope {
namespace {

/// How many lines and cells a text has at most, but for numbers that run on without a gap.
struct TextSize {
  /// The memory for the lines, for the values both as they are read and as they are returned, and for a few
  /// rows.
  [[nodiscard]] double bytes_to_read() const {
    return 1.0 * lines * sizeof(TextLine) + cells * sizeof(Complex) * (2 + 3.0 / lines);
  }

  Index lines = 1;
  Index cells = 1;
};

TextSize size_of_text(std::string_view text) {
  // A lookup table spares the loop below branches that would be mispredicted.
  static constexpr auto is_gap = [] {
    std::array<int, 256> table{};
    for (const unsigned char gap : std::string_view(" \n\r\t,;|")) table[gap] = 1;
    return table;
  }();
  TextSize size;
  int before = 0;
  for (const unsigned char c : text) {
    size.cells += before & ~is_gap[c];
    before = is_gap[c];
  }
  size.lines += std::ranges::count(text, text.find('\n') != std::string_view::npos ? '\n' : '\r');
  size.lines = std::min(size.lines, size.cells);
  return size;
}

/// A decimal comma is never followed by a gap or a sign, as in "1, 2" and "1,-2".
bool has_separating_comma(std::string_view text) {
  constexpr auto pairs = name_list(", ", ",-", ",+", ",\u2212");
  return text.ends_with(',') ||
         std::ranges::any_of(pairs, [&](auto pair) { return text.find(pair) != std::string_view::npos; });
}

/// Whether `line` names the cells of `row` with commas between, as "k,power (dB)" does. In a title, a comma
/// has a space after it or lies in a number.
bool heads_commas(std::string_view line, std::string_view row) {
  return line.find_first_of(";\t") == std::string_view::npos && line.find(", ") == std::string_view::npos &&
         std::ranges::count(line, ',') == std::ranges::count(row, ',') &&
         std::ranges::none_of(split(line, ','), starts_like_number);
}

/// unit_spelling for a single unit with no power, such as "kHz".
std::string simple_unit_spelling(std::string_view word) {
  static const std::map<std::string_view, std::string_view> synonyms{
      {"degree", "deg"}, {"degrees", "deg"}, {"°", "deg"},     {"radian", "rad"}, {"radians", "rad"},
      {"sec", "s"},      {"secs", "s"},      {"seconds", "s"}, {"msec", "ms"},    {"milliseconds", "ms"},
      {"usec", "us"},    {"minutes", "min"}, {"volt", "v"},    {"volts", "v"},    {"linear", "lin"}};
  constexpr auto plain = name_list("deg", "db", "dbm", "dbv", "dbfs", "dbc", "lin", "min", "h", "%", "ppm",
                                   "rpm", "px", "samples", "counts", "cycles", "degc", "°c", "å");
  constexpr auto prefixed = name_list("s", "hz", "m", "v", "a", "w", "g", "j", "n", "k", "t", "pa", "rad",
                                      "ev", "jy", "ohm", "bar");
  std::string unit = lower_case(word);
  if (unit.starts_with("µ") || unit.starts_with("μ")) unit.replace(0, 2, "u");
  if (const auto found = synonyms.find(unit); found != synonyms.end()) return std::string(found->second);
  if (std::ranges::count(plain, unit) > 0 || std::ranges::count(prefixed, unit) > 0) return unit;
  if (unit.find_first_of("pnumckgt") != 0 || std::ranges::count(prefixed, unit.substr(1)) == 0) return {};
  // Only its case tells mega from milli, and nobody means millihertz by "mhz".
  if (word.front() == 'M' || word == "mhz") unit.front() = 'M';
  return unit;
}

}  // namespace

std::vector<TextLine> lines_of(const InputFile& file, std::string_view text) {
  const TextSize size = size_of_text(text);
  require_memory(size.bytes_to_read(), "Reading " + file.name());
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<TextLine> lines;
  lines.reserve(size.lines);
  for (Index number = 1; !text.empty(); ++number) {
    const std::size_t end =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    const std::string_view line = trimmed(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    const bool is_comment = line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
    // A spreadsheet's #DIV/0! or #N/A is a bad value, not a comment.
    const bool is_error = line.starts_with("#N/A") || line.starts_with("#DIV") || line.starts_with("#NUM") ||
                          line.starts_with("#VALUE");
    if (!line.empty())
      lines.push_back({is_comment ? line : line.substr(0, line.find(" #")), number, is_comment && !is_error});
  }
  return lines;
}

std::vector<std::string> words_of(std::string_view line, std::string_view separators) {
  std::string spaced = lower_case(line);
  std::ranges::replace_if(
      spaced, [&](char c) { return separators.find(c) != std::string_view::npos; }, ' ');
  std::vector<std::string> words = split(spaced, ' ');
  std::erase(words, "");
  return words;
}

bool starts_like_number(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of("+-.(\"["), word.size()));
  const auto starts_between = [&](std::string_view low, std::string_view high) {
    return word.substr(0, low.size()) >= low && word.substr(0, low.size()) <= high;
  };
  return starts_between("0", "9") || starts_between("－", "９");
}

std::string unit_spelling(std::string_view word) {
  constexpr std::string_view signs = "/*^-0123456789";
  std::string spelling;
  bool has_unit = false;
  while (!word.empty()) {
    const std::size_t length = length_before_any(word, signs);
    const std::string part =
        length > 0 ? simple_unit_spelling(word.substr(0, length)) : std::string(1, word.front());
    if (part.empty()) return {};
    has_unit |= length > 0;
    spelling += part;
    word.remove_prefix(std::max<std::size_t>(1, length));
  }
  return has_unit ? spelling : "";
}

char decimal_mark(const InputFile& file, TextLines lines) {
  TextRow row;
  const TextLine* doubtful = nullptr;
  bool separates = false;
  bool marks_decimals = false;
  bool some_row_has_none = false;
  for (const TextLine& line : lines.first(std::min<std::size_t>(lines.size(), 2000))) {
    if (line.is_comment) continue;
    scan_row(line.text, '.', row);
    const std::string_view text = trimmed(line.text.substr(row.label.size()));
    const bool has_comma = text.find(',') != std::string_view::npos;
    const bool reads_with_point = row.fault.empty() && !row.values.empty();
    scan_row(line.text, ',', row);
    const bool reads_with_comma = row.fault.empty() && !row.values.empty() && !has_separating_comma(text);
    const bool has_cells = text.find_first_of(";\t\"") != std::string_view::npos;
    if (reads_with_point && has_comma && has_cells && text.find('.') != std::string_view::npos &&
        !text.starts_with('(')) {
      for (const std::string& cell : words_of(text, ";\t\"")) {
        if (cell.find('(') == std::string::npos && std::ranges::count(cell, '.') == 1 &&
            cell.find(',') != std::string::npos && starts_like_number(cell) && !cell.ends_with(',')) {
          file.refuse(
              fmt::format("has '{}' on line {}: save it without thousands separators", cell, line.number));
        }
      }
    }
    if (!has_comma) {
      some_row_has_none |= reads_with_point;
      separates |= reads_with_point && !reads_with_comma;
    } else if (!reads_with_comma) {
      separates |= reads_with_point;
    } else {
      if (doubtful == nullptr) {
        doubtful = &line;
        separates |= reads_with_point && !has_cells &&
                     std::any_of(lines.data(), &line,
                                 [&](const TextLine& above) { return heads_commas(above.text, text); });
      }
      const auto comma = text.find(',');
      const bool zero_follows =
          text.size() > comma + 2 && text[comma + 1] == '0' && starts_like_number(text.substr(comma + 2, 1));
      marks_decimals |= !reads_with_point || has_cells || row.values.size() > 1 || zero_follows ||
                        text.starts_with("-0,") || text.find_first_of("eEdD") != std::string_view::npos;
    }
  }
  if (doubtful == nullptr || separates) return '.';
  if (marks_decimals || some_row_has_none) return ',';
  file.refuse(fmt::format(
      "has '{}' on line {}, which can be one number or two: add ::decimal=comma or ::decimal=point",
      doubtful->text.substr(0, 40), doubtful->number));
}

}  // namespace fftscope
