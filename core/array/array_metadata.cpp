#include "core/array/array_metadata.hpp"

namespace fftscope {
namespace {

std::string reciprocal_unit(const std::string& unit) {
  if (unit.empty()) return unit;
  if (unit == "s" || unit == "Hz") return unit == "s" ? "Hz" : "s";
  return unit.starts_with("1/") ? unit.substr(2) : "1/" + unit;
}

std::string name_in(Domain domain, const std::string& name) {
  if (name.empty()) return name;
  if (domain == Domain::frequency) return name == "t" ? "f" : "k" + name;
  return name == "f" ? "t" : name.substr(name.starts_with('k') ? 1 : 0);
}

}  // namespace

std::vector<std::string> ArrayMetadata::notices() const {
  std::vector<std::string> all = left_out;
  all.insert(all.end(), warnings.begin(), warnings.end());
  return all;
}

AxisLabel AxisLabel::transformed(Index period, Domain into) const {
  return {name_in(into, name),
          spacing ? std::optional(1 / (*spacing * static_cast<double>(period))) : std::nullopt,
          reciprocal_unit(unit)};
}

}  // namespace fftscope
