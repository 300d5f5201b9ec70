#include <fmt/format.h>

#include <algorithm>

#include "core/formats/file_axes.hpp"
#include "core/formats/text_table.hpp"

namespace fftscope {
namespace {

using Headings = std::vector<std::string>;

/// One heading for each column, in lower case; empty if the line has another number of them.
Headings headings_in(std::string_view line, const TextTable& table) {
  const Index width = table.width();
  line = trimmed(line.substr(std::min(line.find_first_not_of("#%/"), line.size())));
  // Cells may hold several words, such as "real part (V)".
  for (const char separator : {',', ';', '\t', '|'}) {
    const Headings cells = split(lower_case(line), separator);
    if (cells.size() < 2) continue;
    const std::vector<std::string> values = split(table.first_line, separator);
    Headings headings;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const bool is_empty_column = cell < values.size() ? values[cell].empty() : cells[cell].empty();
      if (!is_empty_column) std::erase(headings.emplace_back(cells[cell]), '"');
    }
    if (std::ssize(headings) == width) return headings;
  }
  Headings words = words_of(line, ",;|\t\"");
  std::erase(words, "part");
  return std::ssize(words) == width ? words : Headings();
}

/// The only column whose heading has one of these words.
std::optional<Index> column_headed(const Headings& headings, std::span<const std::string_view> names) {
  const auto matches = [&](const std::string& heading) {
    return std::ranges::any_of(words_of(heading, "_()[]./"),
                               [&](const std::string& word) { return std::ranges::count(names, word) > 0; });
  };
  if (std::ranges::count_if(headings, matches) != 1) return std::nullopt;
  return std::ranges::find_if(headings, matches) - headings.begin();
}

std::optional<std::pair<Index, Index>> part_columns(const Headings& headings) {
  const auto real = column_headed(headings, name_list("re", "real"));
  const auto imaginary = column_headed(headings, name_list("im", "imag", "imaginary"));
  return real && imaginary && real != imaginary ? std::optional(std::pair(*real, *imaginary)) : std::nullopt;
}

class Columns {
 public:
  explicit Columns(const TextTable& table) : table_(table), width_(table.width()) {
    // A line of units may follow the names, and a title may have as many words as there are columns.
    for (const std::string_view line : table.headings) {
      Headings own = headings_in(line, table);
      if (!own.empty() && !part_columns(headings_)) headings_ = std::move(own);
    }
  }

  [[nodiscard]] Array named(const InputFile& file, const Source& source) const {
    if (headings_.empty())
      file.refuse(fmt::format("holds a single unnamed array, so '::{}' selects nothing: leave it out",
                              source.variable));
    std::vector<Variable> variables;
    for (const std::string& heading : headings_) variables.push_back({heading, {table_.rows}, "text"});
    Source wanted = source;
    wanted.variable = lower_case(source.variable);
    const Index column = &chosen_variable(wanted, variables) - variables.data();
    return Array::generate({table_.rows}, table_.type(), [&](Index row) { return at(row, column); })
        .with_metadata({.stored_as = "text", .printed = digits_of({column})});
  }

  [[nodiscard]] Array all() const {
    if (const auto parts = table_.is_complex ? std::nullopt : part_columns(headings_))
      return joined(parts->first, parts->second);
    const bool is_list = width_ == 1 || table_.rows == 1;
    ArrayMetadata metadata = table_.metadata();
    if (!is_list && width_ <= most_table_columns && (!headings_.empty() || is_coordinate(0))) {
      for (Index column = 0; column < width_; ++column) {
        metadata.columns.push_back(digits_of({column}));
        if (!headings_.empty() && std::ranges::count(headings_, headings_[column]) == 1)
          metadata.attributes.push_back(
              {fmt::format("place for the column '{}'", headings_[column]), std::to_string(column)});
      }
    }
    return Array::generate(is_list ? Shape{std::ssize(table_.values)} : Shape{table_.rows, width_},
                           table_.type(), [&](Index i) { return table_.values[i]; })
        .with_metadata(std::move(metadata));
  }

 private:
  [[nodiscard]] Complex at(Index row, Index column) const { return table_.values[row * width_ + column]; }

  /// A column with only a few short numbers says little of its format, and takes that of the file.
  [[nodiscard]] std::optional<PrintedDigits> digits_of(std::initializer_list<Index> columns) const {
    DigitTally own;
    for (const Index column : columns)
      own.add(column < std::ssize(table_.column_digits) ? table_.column_digits[column] : table_.digits);
    return !own.printed() || own.shows_its_format() ? own.printed() : table_.digits.printed();
  }

  /// Whether it counts the rows, or gives their time or frequency. Frequencies start again below zero, and
  /// the slower index of a grid repeats itself.
  [[nodiscard]] bool is_coordinate(Index column) const {
    Index rises = 0;
    Index falls = 0;
    Index uneven = 0;
    for (Index row = 1; row < table_.rows; ++row) {
      const double step = at(row, column).real() - at(row - 1, column).real();
      rises += step > 0 ? 1 : 0;
      falls += step < 0 ? 1 : 0;
      uneven += std::abs(step / (at(1, column) - at(0, column)).real() - 1) < 0.02 ? 0 : 1;
    }
    constexpr Index fewest_to_wrap = 6;
    if (rises + falls == 0) return false;
    if (!digits_of({column}) && table_.digits.printed()) return true;
    // The edge of a smooth picture rises too, but not in equal steps.
    constexpr Index narrow = 16;
    return std::min(rises, falls) <= (rises + falls >= fewest_to_wrap ? 1 : 0) &&
           (width_ <= narrow || uneven <= 1);
  }

  /// The other columns go along as attributes.
  [[nodiscard]] Array joined(Index real, Index imaginary) const {
    ArrayMetadata metadata{.stored_as = "text", .printed = digits_of({real, imaginary})};
    for (Index column = 0; column < width_; ++column) {
      if (column == real || column == imaginary) continue;
      const bool is_before = column < std::min(real, imaginary);
      Attribute beside{.name = fmt::format("column '{}'", headings_[column]),
                       .is_result = !(is_before && is_coordinate(column))};
      double peak = 0;
      for (Index row = 0; row < table_.rows; ++row) {
        beside.numbers.push_back(at(row, column).real());
        peak = std::fmax(peak, std::abs(beside.numbers.back()));
      }
      if (const auto printed = digits_of({column}))
        beside.allowance = std::min(printed->half_unit(peak), coarsest_printing * peak);
      metadata.attributes.push_back(std::move(beside));
    }
    return Array::generate(
               {table_.rows}, complex128,
               [&](Index row) { return Complex(at(row, real).real(), at(row, imaginary).real()); })
        .with_metadata(std::move(metadata));
  }

  const TextTable& table_;
  Index width_;
  Headings headings_;
};

}  // namespace

Array array_of_columns(const InputFile& file, const Source& source, const TextTable& table) {
  const Columns columns(table);
  return source.variable.empty() ? columns.all() : columns.named(file, source);
}

}  // namespace fftscope
