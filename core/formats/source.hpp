#pragma once

#include <optional>
#include <string>

#include "core/array/error.hpp"
#include "core/array/shape.hpp"

namespace fftscope {

enum class DecimalMark { unknown, point, comma };

/// Where an array is and how to read it: `PATH` or `PATH::item,item`.
struct Source {
  /// Throws InputError. A text that is the name of a file is taken as it is.
  static Source parse(std::string_view text);

  [[nodiscard]] bool is_pattern() const { return path.starts_with(pattern_prefix); }

  /// Takes a word such as `raw` off the variable's name, for the formats in which it is no name.
  bool take_flag(std::string_view word);

  static constexpr std::string_view pattern_prefix = "pattern:";

  std::string path;
  /// A variable or dataset in a container.
  std::string variable;
  std::optional<Shape> shape;
  /// Of a raw dump or a pattern, as numpy names it.
  std::string dtype;
  Index offset = 0;
  bool big_endian = false;
  /// Neighbouring real values are the two parts of one complex value.
  bool pairs = false;
  DecimalMark decimal = DecimalMark::unknown;
  std::uint64_t seed = 0;
  /// What a pattern is multiplied by.
  double gain = 1;
  /// The source of the imaginary parts.
  std::string imaginary;
  /// A slope and an intercept in the file are not applied.
  bool keeps_stored_values = false;
  /// The user wants the values that can be read, whatever else the file holds, lacks or says about them.
  bool is_only_values = false;
};

/// `source` with one more item.
std::string with_item(const std::string& source, std::string_view item);
/// `source` without its folder, for labels.
std::string short_name(std::string_view source);

/// Something in a container that could be the data.
struct Variable {
  std::string name;
  Shape shape;
  std::string type;
  /// Why it cannot be read and what to do, as a clause: "it is sparse, so save it as full". Empty if it can.
  std::string obstacle;
};

/// The item that names a variable in a source, whatever its name.
std::string item_naming(const std::string& variable);

/// A container has several arrays, and none was named.
class WhichVariable : public InputError {
 public:
  WhichVariable(const std::string& message, std::string file, std::vector<Variable> found)
      : InputError(message), path(std::move(file)), variables(std::move(found)) {}
  std::string path;
  std::vector<Variable> variables;
};

/// A file has no header, and its shape and type were not given.
class WhichLayout : public InputError {
 public:
  WhichLayout(const std::string& message, std::string file, Index size)
      : InputError(message), path(std::move(file)), file_bytes(size) {}
  std::string path;
  Index file_bytes;
};

/// The variable that `source` names, or the only one there is. Throws InputError if that cannot be read.
const Variable& chosen_variable(const Source& source, const std::vector<Variable>& variables);

}  // namespace fftscope
