#include <fmt/format.h>

#include <algorithm>

#include "core/array/rearrange.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/text_table.hpp"

namespace fftscope {
namespace {

using Headings = std::vector<std::string>;

constexpr std::string_view column_place_prefix = "place for the column ";

std::string column_unit_name(Index column) { return fmt::format("unit of column {}", column + 1); }

/// The unit of a heading that is nothing but a unit, perhaps in brackets. Otherwise empty.
std::string bare_unit(std::string_view heading) {
  if (heading.find_first_of("[(") == 0 && heading.size() > 2) heading = heading.substr(1, heading.size() - 2);
  return unit_spelling(trimmed(heading));
}

/// The unit in a heading such as "f[Hz]", "f (Hz)", "f/Hz" or "f_hz". Empty if it gives none.
std::string unit_in_heading(std::string_view heading) {
  if (heading.ends_with(']') || heading.ends_with(')')) {
    const auto opening = heading.find_last_of("[(");
    return opening == std::string_view::npos ? "" : bare_unit(heading.substr(opening));
  }
  const auto gap = std::min(heading.find_last_of("_ "), heading.find('/'));
  const std::string unit = gap == std::string_view::npos ? "" : unit_spelling(heading.substr(gap + 1));
  // Most single letters, and those with a number, are subscripts or the names of sides.
  const bool is_subscript = unit.find_first_not_of("0123456789", 1) == std::string::npos && unit != "s" &&
                            unit != "m" && unit != "v";
  return is_subscript ? "" : unit;
}

/// One heading for each column; empty if the line has another number of them.
Headings headings_in(std::string_view line, const TextTable& table) {
  const Index width = table.width();
  line = trimmed(line.substr(std::min(line.find_first_not_of("#%/"), line.size())));
  // Cells may hold several words, such as "real part (V)".
  for (const char separator : {',', ';', '\t', '|'}) {
    const Headings cells = split(line, separator);
    if (cells.size() < 2) continue;
    const std::vector<std::string> values = split(table.first_line, separator);
    Headings headings;
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      const bool is_empty_column = cell < values.size() ? values[cell].empty() : cells[cell].empty();
      if (!is_empty_column) std::erase(headings.emplace_back(cells[cell]), '"');
    }
    if (std::ssize(headings) == width) return headings;
  }
  std::string spaced(line);
  std::ranges::replace_if(
      spaced, [](char c) { return std::string_view(",;|\t\"").find(c) != std::string_view::npos; }, ' ');
  Headings words = split(spaced, ' ');
  std::erase_if(words, [](const std::string& word) { return word.empty() || lower_case(word) == "part"; });
  if (std::ssize(words) == width) return words;
  // A unit in brackets belongs to the word before it.
  for (const std::string& word : std::exchange(words, {})) {
    if (!words.empty() && word.find_first_of("[(") == 0 && !bare_unit(word).empty()) {
      words.back() += " " + word;
    } else {
      words.push_back(word);
    }
  }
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
      if (own.empty()) continue;
      const auto is_unit = [](const std::string& cell) { return !bare_unit(cell).empty(); };
      const auto is_blank = [](const std::string& cell) {
        return cell.find_first_not_of("-1[]()") == std::string::npos;
      };
      const bool gives_units =
          !headings_.empty() && std::ranges::any_of(own, is_unit) &&
          std::ranges::all_of(own, [&](const std::string& cell) { return is_unit(cell) || is_blank(cell); });
      if (!gives_units && part_columns(headings_)) continue;
      units_.clear();
      std::ranges::transform(own, std::back_inserter(units_), gives_units ? bare_unit : unit_in_heading);
      if (gives_units) continue;
      headings_.clear();
      std::ranges::transform(own, std::back_inserter(headings_), lower_case);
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
    ArrayMetadata metadata{.stored_as = "text", .printed = digits_of({column})};
    add_unit(column, column_unit_name(0), metadata);
    return Array::generate({table_.rows}, table_.type(), [&](Index row) { return at(row, column); })
        .with_metadata(std::move(metadata));
  }

  [[nodiscard]] Array all() const {
    if (const auto parts = table_.is_complex ? std::nullopt : part_columns(headings_))
      return joined(parts->first, parts->second);
    const bool is_list = width_ == 1 || table_.rows == 1;
    ArrayMetadata metadata = table_.metadata();
    for (Index column = 0; column < std::min(width_, most_table_columns); ++column)
      add_unit(column, column_unit_name(column), metadata);
    if (!is_list && width_ <= most_table_columns && (!headings_.empty() || is_coordinate(0))) {
      for (Index column = 0; column < width_; ++column) {
        metadata.columns.push_back(digits_of({column}));
        if (!headings_.empty() && std::ranges::count(headings_, headings_[column]) == 1)
          metadata.attributes.push_back(
              {fmt::format("{}'{}'", column_place_prefix, headings_[column]), std::to_string(column)});
      }
    }
    return Array::generate(is_list ? Shape{std::ssize(table_.values)} : Shape{table_.rows, width_},
                           table_.type(), [&](Index i) { return table_.values[i]; })
        .with_metadata(std::move(metadata));
  }

 private:
  [[nodiscard]] Complex at(Index row, Index column) const { return table_.values[row * width_ + column]; }

  void add_unit(Index column, const std::string& name, ArrayMetadata& metadata) const {
    if (column < std::ssize(units_) && !units_[column].empty())
      metadata.attributes.push_back({name, units_[column]});
  }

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

  /// Joins two columns into complex values. The other columns become attributes.
  [[nodiscard]] Array joined(Index real, Index imaginary) const {
    ArrayMetadata metadata{.stored_as = "text", .printed = digits_of({real, imaginary})};
    add_unit(real, "unit of the real parts", metadata);
    add_unit(imaginary, "unit of the imaginary parts", metadata);
    for (Index column = 0; column < width_; ++column) {
      if (column == real || column == imaginary) continue;
      add_unit(column, column_unit_name(column), metadata);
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
  /// In lower case.
  Headings headings_;
  /// One for each heading, which may be empty.
  std::vector<std::string> units_;
};

}  // namespace

Array array_of_columns(const InputFile& file, const Source& source, const TextTable& table) {
  const Columns columns(table);
  return source.variable.empty() ? columns.all() : columns.named(file, source);
}

std::optional<Array> with_columns_in_order_of(const Array& table, const Array& model) {
  const ArrayMetadata& own = table.metadata();
  const Index width = std::ssize(own.columns);
  if (width == 0 || table.rank() != 2 || table.shape() != model.shape()) return std::nullopt;
  // The column of `table` that goes to each place. Those without a partner keep their order.
  Shape origins(width, -1);
  for (const Attribute& place : own.attributes) {
    const Attribute* partner =
        place.name.starts_with(column_place_prefix) ? find_attribute(model, place.name) : nullptr;
    const Index from = to_integer(place.text).value_or(-1);
    const Index to = partner != nullptr ? to_integer(partner->text).value_or(-1) : -1;
    if (std::min(from, to) >= 0 && std::max(from, to) < width && std::ranges::count(origins, from) == 0)
      origins[to] = from;
  }
  for (Index column = 0; column < width; ++column) {
    if (std::ranges::count(origins, column) == 0) *std::ranges::find(origins, -1) = column;
  }
  if (std::ranges::is_sorted(origins)) return std::nullopt;

  ArrayMetadata moved = own;
  for (Index to = 0; to < width; ++to) {
    moved.columns[to] = own.columns[origins[to]];
    const std::string unit_name = column_unit_name(origins[to]);
    for (std::size_t i = 0; i < own.attributes.size(); ++i) {
      const Attribute& attribute = own.attributes[i];
      if (attribute.name == unit_name) moved.attributes[i].name = column_unit_name(to);
      if (attribute.name.starts_with(column_place_prefix) && to_integer(attribute.text) == origins[to])
        moved.attributes[i].text = std::to_string(to);
    }
  }
  const IndexMap map(table.shape(), [&](int axis, Index i) { return axis == 0 ? i * width : origins[i]; });
  return map.gather(table).with_metadata(std::move(moved));
}

}  // namespace fftscope
