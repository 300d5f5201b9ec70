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

/// The whole numbers in "[1][2]", "(1, 2)" or "3". Empty if it holds anything else.
Shape position_in(std::string_view subscripts) {
  Shape position;
  while (!subscripts.empty()) {
    const std::size_t end = length_before_any(subscripts, "[](), ");
    if (end > 0) {
      const auto index = to_integer(subscripts.substr(0, end));
      if (!index || *index < -max_elements || *index > max_elements) return {};
      position.push_back(*index);
    }
    subscripts.remove_prefix(std::min(end + 1, subscripts.size()));
  }
  return position;
}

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
Shape filled_shape(const std::vector<Shape>& positions, Index step) {
  Shape shape;
  double count = 1;
  for (std::size_t axis = 0; axis < positions.front().size(); ++axis) {
    const Index first = positions.front()[axis];
    const Index last = positions.back()[axis];
    const Index stride = axis + 1 == positions.front().size() ? step : 1;
    const auto is_on_grid = [&](const Shape& at) {
      return at[axis] >= first && at[axis] <= last && (at[axis] - first) % stride == 0;
    };
    if (!std::ranges::all_of(positions, is_on_grid)) return {};
    shape.push_back((last - first) / stride + 1);
    count *= static_cast<double>(shape.back());
  }
  return count == static_cast<double>(positions.size()) ? shape : Shape();
}

/// Sorts `rows` by their subscripts, and returns those. Changes nothing, and returns nothing, unless each row
/// has a place of its own.
std::vector<Shape> sort_by_position(const TextTable& table, std::vector<Index>& rows) {
  std::vector<std::pair<Shape, Index>> placed;
  placed.reserve(rows.size());
  for (const Index row : rows) placed.emplace_back(position_in(subscripts_in(table.labels[row])), row);
  if (!std::ranges::is_sorted(placed)) std::ranges::sort(placed);
  const auto clash = [](const auto& a, const auto& b) {
    return a.first == b.first || a.first.size() != b.first.size();
  };
  const Index rank = std::ssize(placed.front().first);
  if (rank == 0 || rank >= max_rank || std::ranges::adjacent_find(placed, clash) != placed.end()) return {};
  std::vector<Shape> positions;
  positions.reserve(rows.size());
  for (auto& [position, row] : placed) {
    rows[positions.size()] = row;
    positions.push_back(std::move(position));
  }
  return positions;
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
  std::vector<Shape> positions;
  if (has_label_on_each_row && are_rows_equal) {
    rows = chosen_rows(source, table);
    positions = sort_by_position(table, rows);
  } else if (!source.variable.empty()) {
    file.refuse(
        fmt::format("has rows without a label, so '::{}' selects nothing: leave it out", source.variable));
  }

  // A label counts rows, or else values, as R's do.
  Shape shape = positions.empty() ? Shape() : filled_shape(positions, 1);
  if (shape.empty() && !positions.empty()) shape = filled_shape(positions, table.width());
  const Array values = are_rows_equal
                           ? values_in_rows(table, rows, shape.empty() ? Shape{std::ssize(rows)} : shape)
                           : array_of_columns(file, source, table);
  if (!shape.empty()) {
    // Languages count from 0 or from 1. Any other start is another part of the array.
    Attribute start{.name = "labels"};
    for (const Index first : positions.front())
      start.text += first == 0 || first == 1 ? "" : fmt::format("{} ", first);
    return with_attribute(values, std::move(start));
  }

  std::string subscripts;
  for (const Index row : rows) {
    const std::string_view own = subscripts_in(table.labels[row]);
    const Shape position = position_in(own);
    subscripts += (position.empty() ? std::string(own) : format_shape(position)) + ";";
  }
  return with_warning(
      with_attribute(values, {.name = "labels", .text = digest_of(std::as_bytes(std::span(subscripts)))}),
      fmt::format(
          "The labels in {} do not count through a whole array once, so its rows are read as a plain list.",
          short_name(file.name())));
}

}  // namespace fftscope
