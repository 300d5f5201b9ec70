#include "core/compare/file_attributes.hpp"

#include <fmt/format.h>

#include "core/formats/file_remarks.hpp"
#include "core/formats/source.hpp"
#include "core/formats/text_table.hpp"

namespace fftscope {
namespace {

struct NamedValues {
  std::string name;
  Array values;
};

/// Headers keep numbers in float32, or print them with six digits.
constexpr double header_rounding = 1e-5;

bool are_close(std::span<const double> a, std::span<const double> b, double allowance) {
  double peak = 0;
  for (const double number : a) peak = std::isfinite(number) ? std::max(peak, std::abs(number)) : peak;
  return std::ranges::equal(a, b, [&](double x, double y) {
    return x == y || (std::isnan(x) && std::isnan(y)) ||
           std::abs(x - y) <= header_rounding * peak + allowance;
  });
}

/// In metres, seconds, or else the label's own unit.
std::pair<double, std::string> standard_spacing(double spacing, const std::string& unit) {
  if (const auto count = units_per_metre(unit)) return {spacing / *count, "m"};
  if (const auto count = units_per_second(unit)) return {spacing / *count, "s"};
  return {spacing, unit};
}

bool differ_in_spacing(const AxisLabel& a, const AxisLabel& b) {
  if (!a.spacing || !b.spacing || a.unit.empty() != b.unit.empty()) return false;
  const auto [step_a, unit_a] = standard_spacing(*a.spacing, a.unit);
  const auto [step_b, unit_b] = standard_spacing(*b.spacing, b.unit);
  return unit_a != unit_b || !are_close({&step_a, 1}, {&step_b, 1}, 0);
}

/// Whether any voxel lies a hundredth of a voxel or more from its partner.
bool differ_in_place(const Affine& a, const Affine& b, const Shape& shape) {
  const auto length_of = [&](std::size_t column) {
    return std::hypot(a[0][column], a[1][column], a[2][column]);
  };
  const double allowed = 0.01 * std::min(length_of(0), length_of(1));
  for (std::size_t row = 0; row < a.size(); ++row) {
    double distance = std::abs(a[row][3] - b[row][3]);
    for (std::size_t column = 0; column < std::min<std::size_t>(3, shape.size()); ++column)
      distance += std::abs(a[row][column] - b[row][column]) * static_cast<double>(shape.rbegin()[column] - 1);
    if (!(distance <= allowed)) return true;
  }
  return false;
}

/// Only what both files state can differ.
std::vector<std::string> differing_attributes(const Array& a, const Array& b) {
  std::vector<std::string> names;
  for (const Attribute& own : a.metadata().attributes) {
    const Attribute* other = find_attribute(b, own.name);
    if (other != nullptr && (own.text != other->text ||
                             !are_close(own.numbers, other->numbers, own.allowance + other->allowance)))
      names.push_back(own.name);
  }
  const ArrayMetadata& first = a.metadata();
  const ArrayMetadata& second = b.metadata();
  // Axes are matched from the last, since one file may have further ones of length 1 in front.
  for (int back = 1; back <= std::min(a.rank(), b.rank()); ++back) {
    const AxisLabel label = first.label(a.rank() - back);
    const Index length = a.shape()[a.rank() - back];
    if (length > 1 && length == b.shape()[b.rank() - back] &&
        differ_in_spacing(label, second.label(b.rank() - back)))
      names.push_back(label.unit == "s" ? "sample rate" : "spacing along " + label.name);
  }
  if (first.affine && second.affine && differ_in_place(*first.affine, *second.affine, a.shape()))
    names.emplace_back("orientation or position");
  return names;
}

std::vector<std::string> unmatched_results(const Array& own, const Array& other) {
  std::vector<std::string> names;
  for (const Attribute& attribute : own.metadata().attributes) {
    if (attribute.is_result && find_attribute(other, attribute.name) == nullptr)
      names.push_back(attribute.name);
  }
  return names;
}

std::vector<NamedValues> files_of(const ArrayRequest& request) {
  std::vector<NamedValues> files;
  for (const Side& side : request.sides) {
    if (const Run* run = std::get_if<Run>(&side); run != nullptr && !run->stages.empty())
      files.push_back({run->label, run->stages.rbegin()->second.values});
  }
  if (!request.reference.values.empty())
    files.push_back({short_name(request.reference.source), request.reference.values});
  return files;
}

/// How far two tables are apart, with each value on its own scale.
double distance_between_tables(const Array& a, const Array& b) {
  double sum = 0;
  for (Index i = 0; i < a.size(); ++i) {
    const double share = modulus(a[i] - b[i]) / (modulus(a[i]) + modulus(b[i]));
    sum += std::isfinite(share) ? share : 0;
  }
  return sum;
}

}  // namespace

std::vector<std::string> left_out_of_files(const ArrayRequest& request) {
  const std::vector<NamedValues> files = files_of(request);
  std::vector<std::string> left_out;
  for (const NamedValues& file : files) {
    std::ranges::copy(file.values.metadata().left_out, std::back_inserter(left_out));
    for (const NamedValues& other : files) {
      if (const auto names = unmatched_results(file.values, other.values); !names.empty())
        left_out.push_back(
            fmt::format("{} has nothing to set against the {} of {}.", other.name, listed(names), file.name));
      if (&other <= &file) continue;
      if (const auto names = differing_attributes(file.values, other.values); !names.empty())
        left_out.push_back(
            fmt::format("{} and {} differ in their {}.", file.name, other.name, listed(names)));
    }
  }
  const auto ends_unwritten = [](const NamedValues& file) {
    return find_attribute(file.values, unwritten_end_name) != nullptr;
  };
  if (files.size() > 1 && std::ranges::all_of(files, ends_unwritten))
    left_out.emplace_back(
        "The end of the array was never written on any side, as if the programs had stopped early.");
  if (!left_out.empty()) left_out.emplace_back("To judge the values alone, add ::only=values to each file.");
  return left_out;
}

void pair_columns_by_name(ArrayRequest& request) {
  const std::vector<NamedValues> files = files_of(request);
  if (files.empty()) return;
  const NamedValues& first = files.front();
  const auto pair_with_first = [&](const std::string& name, Array& table) {
    const std::optional<Array> moved = with_columns_in_order_of(table, first.values);
    // A title can look like headings, and must not be the cause of a mismatch.
    if (!moved ||
        distance_between_tables(first.values, *moved) > distance_between_tables(first.values, table))
      return;
    table = *moved;
    request.notes.push_back(fmt::format(
        "The columns of {} were put in the order of those of {}, by their headings.", name, first.name));
  };
  for (Side& side : request.sides) {
    if (Run* run = std::get_if<Run>(&side); run != nullptr && !run->stages.empty())
      pair_with_first(run->label, run->stages.rbegin()->second.values);
  }
  if (!request.reference.values.empty())
    pair_with_first(short_name(request.reference.source), request.reference.values);
}

}  // namespace fftscope
