#include "core/formats/text_row.hpp"

#include <algorithm>
#include <charconv>

namespace fftscope {
namespace {

constexpr std::string_view text_blanks = " \t";
/// What may stand round a cell without meaning anything.
constexpr std::string_view text_wrapping = " \"'[]{}";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

class RowScanner {
 public:
  RowScanner(std::string_view line, char decimal_mark, TextRow& row)
      : rest_(line), mark_(decimal_mark), separators_(decimal_mark == ',' ? ";|\t" : ",;|\t"), row_(row) {}

  void scan() {
    for (;;) {
      const int empty_cells = skip_gap() - (row_.values.empty() ? 0 : 1);
      if (rest_.empty()) return;
      if (row_.values.empty()) row_.indent = empty_cells;
      const std::string_view start = rest_;
      cell_digits_ = {};
      const auto value = cell();
      const bool ends = rest_.empty() || rest_.front() == '(' || starts_with_any(text_wrapping) ||
                        starts_with_any(separators_) || runs_on(start);
      if (!value || !ends || (empty_cells > 0 && !row_.values.empty())) {
        row_.fault = value && ends ? "an empty cell"
                                   : "'" +
                                         std::string(start.substr(
                                             0, std::min<std::size_t>(start.find_first_of(" \t;", 1), 24))) +
                                         "'";
        return;
      }
      row_.values.push_back(*value);
      row_.digits.add(cell_digits_);
      if (std::ssize(row_.values) <= most_table_columns) row_.cell_digits.push_back(cell_digits_);
    }
  }

 private:
  [[nodiscard]] bool starts_with_any(std::string_view set) const {
    return !rest_.empty() && length_before_any(rest_.substr(0, 1), set) == 0;
  }

  bool take_any(std::string_view set) {
    const bool found = starts_with_any(set);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  bool take(std::string_view word) {
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  void skip(std::string_view set) {
    while (take_any(set)) continue;
  }

  /// Fixed-width output leaves no space before a minus sign: 1.5E+00-2.5E+00.
  [[nodiscard]] bool runs_on(std::string_view start) const {
    return rest_.starts_with('-') &&
           start.substr(0, start.size() - rest_.size()).find(mark_) != std::string_view::npos;
  }

  /// Returns how many separators the gap has. Tabs are often repeated for alignment, so they do not count.
  int skip_gap() {
    int count = 0;
    for (;;) {
      if (take("\",")) {
        ++count;
        continue;
      }
      if (take_any(text_wrapping) || take("\t") || take("\u00A0")) continue;
      if (!take_any(separators_)) return count;
      ++count;
    }
  }

  double sign() {
    if (take("-") || take("\u2212")) return -1;
    take("+");
    return 1;
  }

  bool imaginary_unit() { return take("im") || take("*I") || take("*i") || take_any("ijIJ"); }

  std::optional<double> non_finite() {
    if (rest_.empty() || is_digit(rest_.front())) return std::nullopt;
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc() || std::isfinite(value)) return std::nullopt;
    rest_.remove_prefix(end - rest_.begin());
    return value;
  }

  std::optional<double> number() {
    const double factor = sign();
    if (const auto special = non_finite()) return factor * *special;
    digits_.clear();
    const auto take_digits = [&] {
      const auto count = std::ranges::find_if_not(rest_, is_digit) - rest_.begin();
      digits_.append(rest_.substr(0, count));
      rest_.remove_prefix(count);
      return static_cast<int>(std::min<Index>(count, 100000));
    };
    take_digits();
    const bool has_mark = take({&mark_, 1});
    int decimals = has_mark ? take_digits() : 0;
    if (digits_.empty()) return std::nullopt;
    const auto significant = static_cast<int>(std::min<std::size_t>(
        digits_.size() - std::min(digits_.find_first_not_of('0'), digits_.size()), 400));

    const bool has_exponent = take_any("eEdD");
    if (has_exponent) {
      take("+");
      std::int16_t exponent = 0;
      const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), exponent);
      if (error != std::errc()) return std::nullopt;
      rest_.remove_prefix(end - rest_.begin());
      decimals -= exponent;
    }
    digits_.append("e").append(std::to_string(-decimals));
    double value = 0;
    if (std::from_chars(digits_.data(), digits_.data() + digits_.size(), value).ec != std::errc() &&
        significant > decimals)
      return std::nullopt;
    cell_digits_.add(significant, decimals, has_exponent ? significant == 0 : !has_mark);
    return factor * value;
  }

  /// A real number, an imaginary one, or their sum.
  std::optional<Complex> sum() {
    const auto first = number();
    if (!first) return std::nullopt;
    if (imaginary_unit()) {
      row_.is_complex = true;
      return Complex(0, *first);
    }
    const std::string_view after_first = rest_;
    const DigitTally digits = cell_digits_;
    skip(text_blanks);
    if (starts_with_any("+-")) {
      const double factor = sign();
      skip(text_blanks);
      const bool unit_leads = !rest_.starts_with("inf") && take_any("ij");  // a + i*b
      if (unit_leads) skip("* ");
      if (const auto second = number();
          second && (unit_leads || imaginary_unit() || take(" i") || take(" j"))) {
        if (!starts_with_any("n")) {  // "-1 inf" is two cells.
          row_.is_complex = true;
          return Complex(*first, factor * *second);
        }
      }
    }
    rest_ = after_first;
    cell_digits_ = digits;
    return *first;
  }

  std::optional<Complex> cell() {
    if (!take("(")) return sum();
    skip(text_blanks);
    auto value = sum();
    skip(text_blanks);
    // Accountants' (5) is -5, so a bare real number in brackets is not taken either way.
    if (!value || take(")")) return row_.is_complex ? value : std::nullopt;
    take_any(",;");
    skip(text_blanks);
    const auto imaginary = number();
    imaginary_unit();
    skip(text_blanks);
    if (!imaginary || value->imag() != 0 || !take(")")) return std::nullopt;
    row_.is_complex = true;
    return Complex(value->real(), *imaginary);
  }

  std::string_view rest_;
  char mark_;
  std::string_view separators_;
  TextRow& row_;
  std::string digits_;
  DigitTally cell_digits_;
};

/// A leading "out[3] =", "3:" or "[3]" without its sign, and the rest of the line.
std::pair<std::string_view, std::string_view> split_at_label(std::string_view line) {
  const auto end = length_before_any(line, "=:");
  if (end == line.size()) {
    const auto close = line.starts_with('[') ? line.find("] ") : std::string_view::npos;
    const bool is_label = close != std::string_view::npos && to_integer(trimmed(line.substr(1, close - 1))) &&
                          line.find_first_of("[]", close + 1) == std::string_view::npos;
    return {line.substr(0, is_label ? close + 1 : 0), line.substr(is_label ? close + 1 : 0)};
  }
  const std::string_view label = trimmed(line.substr(0, end));
  const bool subscripted =
      label.size() > 2 && (label.back() == ']' || label.back() == ')') && is_digit(label[label.size() - 2]);
  const bool numbered = !subscripted && to_integer(label) && line.substr(end + 1).starts_with(' ');
  if (!subscripted && !numbered) return {{}, line};
  return {label, line.substr(end + 1)};
}

}  // namespace

void DigitTally::add(int significant, int decimals, bool is_exact) {
  DigitTally one;
  one.significant_ = significant;
  one.decimals_ = one.fewest_decimals_ = decimals;
  one.count_ = 1;
  one.non_zero_ = one.with_most_digits_ = significant > 0 ? 1 : 0;
  one.all_exact_ = is_exact;
  add(one);
}

void DigitTally::add(const DigitTally& other) {
  if (other.significant_ > significant_) with_most_digits_ = 0;
  if (other.significant_ >= significant_) with_most_digits_ += other.with_most_digits_;
  significant_ = std::max(significant_, other.significant_);
  decimals_ = std::max(decimals_, other.decimals_);
  fewest_decimals_ = std::min(fewest_decimals_, other.fewest_decimals_);
  count_ += other.count_;
  non_zero_ += other.non_zero_;
  all_exact_ = all_exact_ && other.all_exact_;
}

std::optional<PrintedDigits> DigitTally::printed() const {
  if (all_exact_) return std::nullopt;
  // %g drops trailing zeros, so short numbers show a limit on digits only if most of them reach it.
  constexpr int default_of_printf = 6;
  const bool is_limit = 2 * with_most_digits_ > non_zero_;
  return PrintedDigits{is_limit ? significant_ : std::max(significant_, default_of_printf), decimals_};
}

bool DigitTally::shows_its_format() const {
  constexpr Index fewest_numbers = 4;
  const bool has_fixed_decimals = decimals_ >= 2 && fewest_decimals_ == decimals_;
  return count_ >= fewest_numbers &&
         (has_fixed_decimals || (significant_ >= 3 && 2 * with_most_digits_ > non_zero_));
}

void scan_row(std::string_view line, char decimal_mark, TextRow& row) {
  const auto [label, cells] = split_at_label(line);
  row.values.clear();
  row.cell_digits.clear();
  row = {.values = std::move(row.values), .cell_digits = std::move(row.cell_digits), .label = label};
  RowScanner(cells, decimal_mark, row).scan();
}

}  // namespace fftscope
