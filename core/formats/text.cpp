#include <fmt/format.h>

#include <algorithm>

#include "core/formats/formats.hpp"
#include "core/formats/text_row.hpp"

namespace fftscope {
namespace {

struct Line {
  std::string_view text;
  Index number;
  bool is_comment;
};

/// How many lines and cells a text has at most, but for numbers that run on without a gap.
struct TextSize {
  explicit TextSize(std::string_view text) {
    char before = '\n';
    const auto is_gap = [](char c) {
      return c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == ',' || c == ';' || c == '|';
    };
    for (const char c : text) {
      lines += (before == '\n' || before == '\r') && c != '\n' ? 1 : 0;
      cells += is_gap(before) && !is_gap(c) ? 1 : 0;
      before = c;
    }
  }

  /// The lines, the values as they are read and as they are returned, and a few rows.
  [[nodiscard]] double bytes_to_read() const {
    return 1.0 * lines * sizeof(Line) + cells * sizeof(Complex) * (2 + 3.0 / std::max<Index>(1, lines));
  }

  Index lines = 0;
  Index cells = 0;
};

std::vector<Line> lines_of(std::string_view text, const TextSize& size) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<Line> lines;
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
  const auto first = word.find_first_not_of("+-.(\"[");
  return first != std::string_view::npos && word[first] >= '0' && word[first] <= '9';
}

/// What the first rows of numbers show of their commas.
char decimal_mark(const InputFile& file, const std::vector<Line>& lines) {
  TextRow row;
  const Line* doubtful = nullptr;
  bool separates = false;
  bool marks_decimals = false;
  bool some_row_has_none = false;
  for (const Line& line : std::span(lines).first(std::min<std::size_t>(lines.size(), 2000))) {
    if (line.is_comment) continue;
    const std::string_view text = line.text;
    const bool has_comma = text.find(',') != std::string_view::npos;
    scan_row(text, '.', row);
    const bool reads_with_point = row.fault.empty() && !row.values.empty();
    scan_row(text, ',', row);
    const bool reads_with_comma = row.fault.empty() && !row.values.empty() && !text.ends_with(',') &&
                                  text.find(", ") == std::string_view::npos;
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
      separates |= reads_with_point ||
                   (!starts_like_number(text) && words_of(text, ",;").size() == 2 && &line == lines.data() &&
                    !has_cells && text.find(' ') == std::string_view::npos);
    } else {
      doubtful = doubtful != nullptr ? doubtful : &line;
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

struct Table {
  std::vector<Complex> values;
  Index rows = 0;
  bool is_complex = false;
  DigitTally digits;
  /// The lines of words before the numbers.
  std::vector<std::string_view> headings;
};

/// What spreadsheets, R and Fortran write in place of a value that is missing or too wide.
bool marks_missing_value(std::string_view word) {
  return word == "na" || word == "n/a" || word.starts_with('#') || word.starts_with('*');
}

/// Whether a line of words is more likely a row with a bad value than a title. `model` is a sound row, if
/// there is one.
bool is_spoilt_row(std::string_view line, std::string_view model, std::string_view separators) {
  const auto words = words_of(line, separators);
  const auto numbers = static_cast<std::size_t>(std::ranges::count_if(words, starts_like_number));
  if (numbers == words.size()) return numbers > 0;
  if (numbers == 0) {
    // Stars that are wider than a row of values are a banner.
    constexpr std::size_t slack = 12;
    return !model.empty() && std::ranges::all_of(words, marks_missing_value) &&
           (!line.starts_with('*') ||
            (words.size() == words_of(model, separators).size() && line.size() <= model.size() + slack));
  }
  const auto cells = [&](std::string_view text) {
    return std::ranges::count_if(text, [&](char c) { return separators.find(c) != std::string_view::npos; });
  };
  if (cells(model) > 0 && cells(line) == cells(model)) return 3 * numbers >= words.size();
  const bool as_wide = model.empty() || words.size() == words_of(model, separators).size();
  const bool opens_with_value = starts_like_number(words[0]) || marks_missing_value(words[0]);
  return as_wide && (2 * numbers > words.size() || (2 * numbers == words.size() && opens_with_value));
}

/// Lines of words are passed over before and after the numbers, unless they look like a spoilt row.
Table read_table(const InputFile& file, const Source& source, const std::vector<Line>& lines, char mark,
                 Index cells) {
  const std::string_view separators = mark == ',' ? ";|\t" : ",;|\t";
  const auto refuse_line = [&](const Line& line) {
    TextRow row;
    scan_row(line.text, mark, row);
    file.refuse(fmt::format("has {} on line {}, where a number belongs: correct or remove that line",
                            row.fault, line.number));
  };
  Table table;
  table.values.reserve(cells);
  TextRow row;
  TextRow first_row;
  const Line* first = nullptr;
  std::vector<const Line*> worded;
  for (const Line& line : lines) {
    if (!line.is_comment) scan_row(line.text, mark, row);
    if (line.is_comment || !row.fault.empty()) {
      if (first == nullptr) table.headings.push_back(line.text);
      if (!line.is_comment) worded.push_back(&line);
      continue;
    }
    if (row.values.empty()) continue;
    if (first == nullptr) {
      first = &line;
      first_row = row;
    }
    if (!worded.empty() && worded.back() > first) refuse_line(**std::ranges::upper_bound(worded, first));
    if (row.indent != first_row.indent)
      file.refuse(
          fmt::format("has an empty first cell on line {} or {}: fill it in, or remove the row labels",
                      first->number, line.number));
    if (row.values.size() != first_row.values.size() && !source.shape) {
      file.refuse(fmt::format(
          "has {} on line {} and {} on line {}: make the rows equal, or give ::shape= to read them as one "
          "list",
          counted(std::ssize(first_row.values), "value"), first->number, row.values.size(), line.number));
    }
    table.values.insert(table.values.end(), row.values.begin(), row.values.end());
    table.is_complex |= row.is_complex;
    table.digits.add(row.digits);
    ++table.rows;
  }
  for (const Line* line : worded) {
    if (is_spoilt_row(line->text, first != nullptr ? first->text : "", separators)) refuse_line(*line);
  }
  if (first == nullptr)
    file.refuse("holds no numbers: give a file of values, in text or one of the binary formats");
  return table;
}

/// The columns headed as real and imaginary parts, if the heading has one of each.
std::optional<std::pair<Index, Index>> part_columns(std::string_view heading, Index width) {
  auto words = words_of(heading, ",;|\t\"#%/");
  std::erase(words, "part");
  if (std::ssize(words) != width) return std::nullopt;
  const auto only = [&](std::initializer_list<std::string_view> names) {
    const auto matches = [&](const std::string& word) {
      return std::ranges::any_of(words_of(word, "_()[]."), [&](const std::string& piece) {
        return std::ranges::count(names, piece) > 0;
      });
    };
    return std::ranges::count_if(words, matches) == 1 ? std::ranges::find_if(words, matches) - words.begin()
                                                      : -1;
  };
  const std::pair columns(only({"re", "real"}), only({"im", "imag", "imaginary"}));
  return std::min(columns.first, columns.second) >= 0 ? std::optional(columns) : std::nullopt;
}

}  // namespace

Array read_text(const InputFile& file, const Source& source) {
  const std::string text = file.text();
  const TextSize size(text);
  require_memory(size.bytes_to_read(), "Reading " + file.name());
  const std::vector<Line> lines = lines_of(text, size);
  char mark = source.decimal == DecimalMark::comma ? ',' : '.';
  if (source.decimal == DecimalMark::unknown) mark = decimal_mark(file, lines);
  const Table table = read_table(file, source, lines, mark, size.cells);

  const Index count = std::ssize(table.values);
  const Index width = count % table.rows == 0 ? count / table.rows : 1;
  const ArrayMetadata metadata{.stored_as = "text", .printed = table.digits.printed()};
  for (const std::string_view heading : table.headings) {
    const auto parts = table.is_complex ? std::nullopt : part_columns(heading, width);
    if (!parts) continue;
    const auto value_at = [&](Index row) {
      return Complex(table.values[row * width + parts->first].real(),
                     table.values[row * width + parts->second].real());
    };
    return Array::generate({table.rows}, complex128, value_at).with_metadata(metadata);
  }
  const bool is_list = width == 1 || table.rows == 1 || source.shape;
  return Array::generate(is_list ? Shape{count} : Shape{table.rows, width},
                         table.is_complex ? complex128 : float64, [&](Index i) { return table.values[i]; })
      .with_metadata(metadata);
}

}  // namespace fftscope
