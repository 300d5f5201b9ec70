#include <fmt/ranges.h>

#include <algorithm>

#include "core/formats/samples.hpp"
#include "core/formats/text_table.hpp"
#include "core/system/host_memory.hpp"

namespace fftscope {
namespace {

/// The lines from one "# name:" to the next.
struct OctaveVariable {
  [[nodiscard]] std::string_view field(std::string_view key) const {
    for (const TextLine& line : lines) {
      if (line.text.starts_with(key)) return trimmed(line.text.substr(key.size()));
    }
    return {};
  }

  /// Without words such as "global" and "complex", which do not change the layout.
  [[nodiscard]] std::string kind() const {
    std::vector<std::string> words = words_of(field("# type:"), "");
    std::erase_if(words, [](const std::string& word) {
      return word == "global" || word == "float" || word == "complex" || word.starts_with("int") ||
             word.starts_with("uint");
    });
    return fmt::format("{}", fmt::join(words, " "));
  }

  /// Its elements follow as if they were variables of their own.
  [[nodiscard]] bool is_container() const { return kind() == "cell" || kind().ends_with("struct"); }

  TextLines lines;
};

std::vector<OctaveVariable> octave_variables(TextLines lines) {
  const auto begins_one = [](const TextLine& line) { return line.text.starts_with("# name:"); };
  std::vector<OctaveVariable> variables;
  for (auto begin = std::ranges::find_if(lines, begins_one); begin != lines.end();) {
    const auto end = std::find_if(begin + 1, lines.end(), begins_one);
    variables.push_back({{begin, end}});
    begin = end;
  }
  return variables;
}

Array range_of(const InputFile& file, const TextTable& table) {
  // From version 7 on, a fourth number can say that the range runs backwards.
  if (table.values.size() != 3 && (table.values.size() != 4 || table.values[3] != 0.0))
    file.refuse(
        "has a range that is not a base, a limit and an increment: save it as a matrix, as in x = [x]");
  const double base = table.values[0].real();
  const double limit = table.values[1].real();
  const double increment = table.values[2].real();
  const double steps =
      std::floor((limit - base) / increment * (1 + 4 * std::numeric_limits<double>::epsilon()));
  if (!(steps < static_cast<double>(max_elements))) file.refuse_damaged("a range in it has no end");
  const auto count = static_cast<Index>(std::max(0.0, steps + 1));
  require_memory(static_cast<double>(count * float64.bytes()), "Reading " + file.name());
  return Array::generate({count}, float64,
                         [&](Index i) {
                           const double value = base + static_cast<double>(i) * increment;
                           return increment > 0 ? std::min(value, limit) : std::max(value, limit);
                         })
      .with_metadata({.stored_as = "text"});
}

/// The lengths come first, and then the values in column-major order.
Array array_with_dimensions(const InputFile& file, const TextTable& table, std::string_view dimensions) {
  const Index rank = to_integer(dimensions).value_or(0);
  if (rank < 1 || rank > std::min<Index>(max_rank, std::ssize(table.values)))
    file.refuse_damaged("its number of dimensions is wrong");
  Shape reversed;
  double count = 1;
  for (Index axis = rank; axis-- > 0;) {
    const double length = table.values[axis].real();
    if (!(length >= 1 && length <= static_cast<double>(table.values.size())))
      file.refuse_damaged("a length is wrong");
    reversed.push_back(static_cast<Index>(length));
    count *= static_cast<double>(reversed.back());
  }
  if (count != static_cast<double>(std::ssize(table.values) - rank))
    file.refuse_damaged("its values do not fill its dimensions");
  return from_column_major(
             Array::generate(reversed, table.type(), [&](Index i) { return table.values[rank + i]; }))
      .with_metadata(table.metadata());
}

}  // namespace

bool is_octave_text(TextLines lines) {
  const auto first_value = std::ranges::find(lines, false, &TextLine::is_comment);
  const auto declares = [](const TextLine& name, const TextLine& type) {
    return name.text.starts_with("# name:") && type.text.starts_with("# type:");
  };
  return std::adjacent_find(lines.begin(), first_value, declares) != first_value;
}

Array read_octave_text(const InputFile& file, const Source& source, TextLines lines) {
  const std::vector<OctaveVariable> saved = octave_variables(lines);
  if (std::ranges::any_of(saved, &OctaveVariable::is_container))
    file.refuse("holds a cell or a struct in Octave's text format: save it with -v7");
  std::vector<Variable> variables;
  for (const OctaveVariable& variable : saved) {
    constexpr auto plain = name_list("scalar", "matrix", "bool", "bool matrix", "range", "double_range");
    const std::string type(variable.field("# type:"));
    const auto rows = to_integer(variable.field("# rows:"));
    const auto columns = to_integer(variable.field("# columns:"));
    variables.push_back({std::string(variable.field("# name:")),
                         rows && columns ? Shape{*rows, *columns} : Shape(), type,
                         std::ranges::count(plain, variable.kind()) > 0
                             ? ""
                             : fmt::format("it is a {}, so save it as a full matrix of numbers", type)});
  }
  const Variable& chosen = chosen_variable(source, variables);
  const OctaveVariable& variable = saved[&chosen - variables.data()];
  const std::string_view dimensions = variable.field("# ndims:");
  const TextTable table =
      read_table(file, variable.lines, '.', dimensions.empty() ? RowWidths::equal : RowWidths::any);
  if (variable.kind().ends_with("range")) return range_of(file, table);
  if (!dimensions.empty()) return array_with_dimensions(file, table, dimensions);
  if (!chosen.shape.empty() && chosen.shape != Shape{table.rows, table.width()})
    file.refuse_damaged("its values do not fill its rows and columns");
  const bool is_list = table.rows == 1 || table.width() == 1;
  return Array::generate(is_list ? Shape{std::ssize(table.values)} : Shape{table.rows, table.width()},
                         table.type(), [&](Index i) { return table.values[i]; })
      .with_metadata(table.metadata());
}

}  // namespace fftscope
