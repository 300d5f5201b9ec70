#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/formats/file_axes.hpp"
#include "core/formats/text_table.hpp"

namespace fftscope {
namespace {

std::string_view name_in_label(std::string_view label) {
  const std::size_t end = length_before_any(label, "[(");
  return end == label.size() && to_integer(label) ? "" : trimmed(label.substr(0, end));
}

std::string_view subscripts_in(std::string_view label) { return label.substr(name_in_label(label).size()); }

/// Appends the whole numbers in "[1][2]", "(1, 2)" or "3", and returns how many. Zero if it holds anything
/// else.
Index append_position(std::string_view subscripts, std::vector<Index>& numbers) {
  Index rank = 0;
  while (!subscripts.empty()) {
    const std::size_t end = length_before_any(subscripts, "[](), ");
    if (end > 0) {
      const auto index = to_integer(subscripts.substr(0, end));
      if (!index || *index < -max_elements || *index > max_elements) return 0;
      numbers.push_back(*index);
      ++rank;
    }
    subscripts.remove_prefix(std::min(end + 1, subscripts.size()));
  }
  return rank;
}

/// The subscripts of many rows, in one block, since a vector for each would take longer than reading them.
struct Positions {
  [[nodiscard]] Index count() const { return std::ssize(numbers) / rank; }
  [[nodiscard]] std::span<const Index> operator[](Index row) const {
    return std::span(numbers).subspan(row * rank, rank);
  }

  Index rank = 0;
  std::vector<Index> numbers;
};

/// The rows that bear the name that the user chose, or the only one.
std::vector<Index> chosen_rows(const Source& source, const TextTable& table) {
  std::map<std::string_view, std::vector<Index>> rows;
  for (Index row = 0; row < table.rows; ++row) rows[name_in_label(table.labels[row])].push_back(row);
  std::vector<Variable> variables;
  variables.reserve(rows.size());
  for (const auto& [name, own] : rows)
    variables.push_back({name.empty() ? "unnamed" : std::string(name), {std::ssize(own)}, "text"});
  const auto choice = &chosen_variable(source, variables) - variables.data();
  return std::move(std::next(rows.begin(), choice)->second);
}

/// The shape that sorted, distinct positions fill; empty if they leave gaps. `step` is how far the last
/// subscript may advance from row to row.
Shape filled_shape(const Positions& positions, Index step) {
  const Index rows = positions.count();
  Shape shape;
  double count = 1;
  for (Index axis = 0; axis < positions.rank; ++axis) {
    const Index first = positions[0][axis];
    const Index last = positions[rows - 1][axis];
    const Index stride = axis + 1 == positions.rank ? step : 1;
    for (Index row = 0; row < rows; ++row) {
      const Index at = positions[row][axis];
      if (at < first || at > last || (at - first) % stride != 0) return {};
    }
    shape.push_back((last - first) / stride + 1);
    count *= static_cast<double>(shape.back());
  }
  return count == static_cast<double>(rows) ? shape : Shape();
}

/// Sorts `rows` by their subscripts, and returns those. Changes nothing, and returns nothing, unless each row
/// has a place of its own.
std::optional<Positions> sort_by_position(const TextTable& table, std::vector<Index>& rows) {
  Positions stated;
  stated.numbers.reserve(rows.size());
  for (const Index row : rows) {
    const Index rank = append_position(subscripts_in(table.labels[row]), stated.numbers);
    if (row == rows.front()) stated.rank = rank;
    if (rank == 0 || rank >= max_rank || rank != stated.rank) return std::nullopt;
  }
  const auto precedes = [&](Index a, Index b) {
    return std::ranges::lexicographical_compare(stated[a], stated[b]);
  };
  std::vector<Index> order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  const auto ascends = [&] {
    return std::ranges::adjacent_find(order, std::not_fn(precedes)) == order.end();
  };
  if (ascends()) return stated;
  std::ranges::sort(order, precedes);
  if (!ascends()) return std::nullopt;
  Positions sorted{.rank = stated.rank};
  for (Index& place : order) {
    std::ranges::copy(stated[place], std::back_inserter(sorted.numbers));
    place = rows[place];
  }
  rows = std::move(order);
  return sorted;
}

Array values_in_rows(const TextTable& table, const std::vector<Index>& rows, Shape shape) {
  const Index width = table.width();
  if (width > 1) shape.push_back(width);
  if (shape.size() == 2 && shape.front() == 1) shape.erase(shape.begin());
  return Array::generate(shape, table.type(),
                         [&](Index i) { return table.values[rows[i / width] * width + i % width]; })
      .with_metadata(table.metadata());
}

}  // namespace

Array labelled_array(const InputFile& file, const Source& source, const TextTable& table) {
  const bool has_label_on_each_row = std::ranges::count(table.labels, "") == 0;
  const bool are_rows_equal = table.width() * table.rows == std::ssize(table.values);
  std::vector<Index> rows(table.rows);
  std::iota(rows.begin(), rows.end(), 0);
  std::optional<Positions> positions;
  if (has_label_on_each_row && are_rows_equal) {
    rows = chosen_rows(source, table);
    positions = sort_by_position(table, rows);
  } else if (!source.variable.empty()) {
    file.refuse(
        fmt::format("has rows without a label, so '::{}' selects nothing: leave it out", source.variable));
  }

  // A label counts rows, or else values, as R's do.
  Shape shape = positions ? filled_shape(*positions, 1) : Shape();
  if (shape.empty() && positions) shape = filled_shape(*positions, table.width());
  const Array values = are_rows_equal
                           ? values_in_rows(table, rows, shape.empty() ? Shape{std::ssize(rows)} : shape)
                           : array_of_columns(file, source, table);
  if (!shape.empty()) {
    // Languages count from 0 or from 1. Any other start is another part of the array.
    Attribute start{.name = "labels"};
    for (const Index first : (*positions)[0])
      start.text += first == 0 || first == 1 ? "" : fmt::format("{} ", first);
    return with_attribute(values, std::move(start));
  }

  std::string subscripts;
  for (const Index row : rows) {
    const std::string_view own = subscripts_in(table.labels[row]);
    Shape position;
    subscripts += (append_position(own, position) == 0 ? std::string(own) : format_shape(position)) + ";";
  }
  return with_warning(
      with_attribute(values, {.name = "labels", .text = digest_of(subscripts)}),
      fmt::format(
          "The labels in {} do not count through a whole array once, so its rows are read as a plain list.",
          short_name(file.name())));
}

}  // namespace fftscope
