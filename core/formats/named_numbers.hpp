#pragma once

#include "core/array/array_metadata.hpp"

namespace fftscope {

/// Collects the numbers that a file names beside its array, such as "scale = 1024", as attributes. Those that
/// describe the run or a person, such as timings, dates and counts of threads, are left out.
class NamedNumbers {
 public:
  /// The numbers of one name form a list. `unit` may be empty.
  void add(std::string_view name, double number, double allowance = 0, std::string_view unit = "");
  [[nodiscard]] static bool is_named_number(const Attribute& attribute);

  std::vector<Attribute> attributes;

 private:
  Attribute& attribute_named(const std::string& name);
};

}  // namespace fftscope
