#include "core/formats/text_table.hpp"
#include "core/array/parallel.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace fftscope {
namespace {

/// What spreadsheets, languages and libraries write in place of a value that is missing or too wide.
bool marks_missing_value(std::string_view word) {
  constexpr auto markers = name_list("na", "n/a", "<na>", "nat", "nanq", "nans", "qnan", "snan", "none",
                                     "null", "nil", "missing", "undefined", "--", "?", "...");
  const auto first = word.find_first_not_of("+-\"'[");
  const std::string_view bare =
      first == std::string_view::npos ? word : word.substr(first, word.find_last_not_of("\"']") + 1 - first);
  return std::ranges::count(markers, bare) > 0 || word.starts_with('#') || word.starts_with('*');
}

/// Whether a line of words is more likely a row with a bad value than a title. `model` is a valid row, if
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

/// MATLAB and Octave display a matrix under a factor such as "1.0e+03 *".
bool is_common_factor(std::string_view line) {
  return line.starts_with("Common scale factor") ||
         (line.ends_with('*') && to_number(trimmed(line.substr(0, line.size() - 1))));
}

/// Scans lines on all cores, a batch ahead of a reader that takes them in order.
class RowsAhead {
 public:
  RowsAhead(TextLines lines, char mark) : unscanned_(lines), mark_(mark) {}

  /// The row on the next line. For a comment it is not filled in.
  const TextRow& next() {
    if (taken_ == scanned_) scan_batch();
    return rows_[taken_++];
  }

 private:
  void scan_batch() {
    constexpr std::size_t batch_bytes = 1 << 18;
    constexpr std::size_t most_rows = 4096;
    constexpr Index pieces = 16;
    taken_ = scanned_ = 0;
    for (std::size_t bytes = 0; scanned_ < std::min(most_rows, unscanned_.size()) && bytes < batch_bytes;)
      bytes += unscanned_[scanned_++].text.size();
    rows_.resize(std::max(rows_.size(), scanned_));
    parallel_for(static_cast<Index>(scanned_), divide_up(static_cast<Index>(scanned_), pieces),
                 [&](Index begin, Index end) {
                   for (Index i = begin; i < end; ++i) {
                     if (!unscanned_[i].is_comment) scan_row(unscanned_[i].text, mark_, rows_[i]);
                   }
                 });
    unscanned_ = unscanned_.subspan(scanned_);
  }

  TextLines unscanned_;
  char mark_;
  std::vector<TextRow> rows_;
  std::size_t scanned_ = 0;
  std::size_t taken_ = 0;
};

class TableReader {
 public:
  TableReader(const InputFile& file, char mark, RowWidths widths)
      : file_(file), mark_(mark), widths_(widths) {}

  TextTable read(TextLines lines) && {
    RowsAhead rows(lines, mark_);
    const TextLine* lone_empty_cell = nullptr;
    for (const TextLine& line : lines) {
      const TextRow& row = rows.next();
      if (line.is_comment || !row.fault.empty()) {
        if (first_ == nullptr) table_.headings.push_back(line.text);
        table_.remarks.push_back(line.text);
        if (!line.is_comment) title_lines_.push_back(&line);
        if (!line.is_comment && first_ == nullptr) lone_empty_cell = nullptr;
      } else if (!row.values.empty()) {
        if (first_ == nullptr) begin_at(line, row, lines);
        add(line, row);
      } else if (line.text == "\"\"") {
        lone_empty_cell = &line;
      }
    }
    // That is no blank line, but how pandas writes a NaN in a table of one column.
    if (lone_empty_cell != nullptr && first_row_.values.size() == 1)
      file_.refuse(fmt::format("has an empty cell on line {}: fill it in, or write NaN there",
                               lone_empty_cell->number));
    for (const TextLine* line : title_lines_) check_title(*line);
    if (first_ == nullptr)
      file_.refuse("holds no numbers: give a file of values, in text or one of the binary formats");
    return std::move(table_);
  }

 private:
  [[noreturn]] void refuse_line(const TextLine& line) const {
    TextRow row;
    scan_row(line.text, mark_, row);
    file_.refuse(fmt::format("has {} on line {}, where a number belongs: correct or remove that line",
                             row.fault, line.number));
  }

  void check_title(const TextLine& line) const {
    if (is_common_factor(line.text)) {
      file_.refuse(fmt::format(
          "has a factor for all its values on line {}: save the matrix, and not its display", line.number));
    }
    if (is_spoilt_row(line.text, first_ != nullptr ? first_->text : "", separators()) ||
        is_row_among_words(line))
      refuse_line(line);
  }

  [[nodiscard]] std::string_view separators() const { return mark_ == ',' ? ";|\t" : ",;|\t"; }

  [[nodiscard]] bool is_printed_like_the_rows(const DigitTally& digits) const {
    const auto own = digits.printed();
    const auto next = first_row_.digits.printed();
    return own && next &&
           (own->decimals == next->decimals || digits.significant() == first_row_.digits.significant());
  }

  /// Whether it adjoins the rows, and would be one of them without its words, as "about 1.250" would.
  [[nodiscard]] bool is_row_among_words(const TextLine& line) const {
    if (first_ == nullptr || (line.number != first_->number - 1 && line.number != last_->number + 1) ||
        line.text.find_first_of(":=") != std::string_view::npos)
      return false;
    std::vector<std::string> words = words_of(line.text, separators());
    const bool ends_with_number = !words.empty() && starts_like_number(words.back());
    std::erase_if(words, std::not_fn(starts_like_number));
    TextRow row;
    scan_row(fmt::format("{}", fmt::join(words, " ")), mark_, row);
    return ends_with_number && row.values.size() == first_row_.values.size() &&
           is_printed_like_the_rows(row.digits);
  }

  void begin_at(const TextLine& line, const TextRow& row, TextLines lines) {
    first_ = &line;
    first_row_ = row;
    table_.first_line = line.text;

    table_.values.reserve(row.values.size() * (&lines.back() - &line + 2));
    if (title_lines_.empty() || title_lines_.back()->number != line.number - 1 || !row.label.empty()) return;
    if (const auto opening = row_after_title(*title_lines_.back())) {
      title_lines_.pop_back();
      table_.remarks.pop_back();
      add(line, *opening);
    }
  }

  /// The values after "result:", if they are the first row and no part of a title such as "N = 8".
  [[nodiscard]] std::optional<TextRow> row_after_title(const TextLine& title) const {
    const auto end = title.text.find_last_of(":=");
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view rest = trimmed(title.text.substr(end + 1));
    TextRow row;
    scan_row(rest, mark_, row);
    const std::size_t width = row.values.size();
    if (!row.fault.empty() || width == 0) return std::nullopt;
    if (rest.starts_with('[') && !rest.ends_with(']')) return row;
    if ((width != first_row_.values.size() && widths_ == RowWidths::equal) ||
        row.is_complex != first_row_.is_complex)
      return std::nullopt;
    const bool has_fractions = row.digits.printed().has_value();
    if (has_fractions != first_row_.digits.printed().has_value()) return std::nullopt;
    if (row.is_complex || width > (has_fractions ? 1 : longest_shape)) return row;
    if (!is_printed_like_the_rows(row.digits) && width < 2) return std::nullopt;
    file_.refuse(
        fmt::format("has '{}' on line {}, which can be a title or the first row: remove the words, or start "
                    "the line with #",
                    title.text.substr(0, 40), title.number));
  }

  void add(const TextLine& line, const TextRow& row) {
    if (!title_lines_.empty() && title_lines_.back() > first_)
      refuse_line(**std::ranges::upper_bound(title_lines_, first_));
    if (row.indent != first_row_.indent) {
      file_.refuse(
          fmt::format("has an empty first cell on line {} or {}: fill it in, or remove the row labels",
                      first_->number, line.number));
    }
    if (row.values.size() != first_row_.values.size() && widths_ == RowWidths::equal) {
      file_.refuse(fmt::format(
          "has {} on line {} and {} on line {}: make the rows equal, or give ::shape= to read them as one "
          "list",
          counted(std::ssize(first_row_.values), "value"), first_->number, row.values.size(), line.number));
    }
    if (!row.label.empty() || !table_.labels.empty()) {
      table_.labels.resize(table_.rows);
      table_.labels.push_back(row.label);
    }
    table_.values.insert(table_.values.end(), row.values.begin(), row.values.end());
    table_.is_complex |= row.is_complex;
    table_.digits.add(row.digits);
    table_.column_digits.resize(std::max(table_.column_digits.size(), row.cell_digits.size()));
    for (std::size_t column = 0; column < row.cell_digits.size(); ++column)
      table_.column_digits[column].add(row.cell_digits[column]);
    ++table_.rows;
    last_ = &line;
  }

  /// A title such as "size: 4 4 4" has at most so many whole numbers.
  static constexpr std::size_t longest_shape = 3;

  const InputFile& file_;
  char mark_;
  RowWidths widths_;
  TextTable table_;
  const TextLine* first_ = nullptr;
  const TextLine* last_ = nullptr;
  TextRow first_row_;

  /// The lines that are neither rows nor comments.
  std::vector<const TextLine*> title_lines_;
};

}  // namespace

TextTable read_table(const InputFile& file, TextLines lines, char decimal_mark, RowWidths widths) {
  return TableReader(file, decimal_mark, widths).read(lines);
}

}  // namespace fftscope
