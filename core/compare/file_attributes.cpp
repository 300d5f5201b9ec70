#include "core/compare/file_attributes.hpp"

#include <fmt/format.h>

#include "core/formats/file_axes.hpp"
#include "core/formats/source.hpp"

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

const Attribute* attribute_named(const Array& values, const std::string& name) {
  const std::vector<Attribute>& all = values.metadata().attributes;
  const auto found = std::ranges::find(all, name, &Attribute::name);
  return found != all.end() ? &*found : nullptr;
}

/// Only what both files state can differ.
std::vector<std::string> differing_attributes(const Array& a, const Array& b) {
  std::vector<std::string> names;
  for (const Attribute& own : a.metadata().attributes) {
    const Attribute* other = attribute_named(b, own.name);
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
    if (attribute.is_result && attribute_named(other, attribute.name) == nullptr)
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
  if (!left_out.empty()) left_out.emplace_back("To judge the values alone, add ::only=values to each file.");
  return left_out;
}

}  // namespace fftscope
