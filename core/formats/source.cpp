#include "core/formats/source.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "core/array/words.hpp"

namespace fftscope {
namespace {

enum class Key { shape, dtype, offset, endian, decimal, seed, gain, imag, name, only };
constexpr auto source_keys =
    name_list("shape", "dtype", "offset", "endian", "decimal", "seed", "gain", "imag", "name", "only");

Index count_in(std::string_view key, std::string_view value) {
  const auto number = to_integer(value);
  if (!number || *number < 0)
    throw InputError(fmt::format("{}= needs a whole number of zero or more, not '{}'.", key, value));
  return *number;
}

/// Anything else with an equals sign is the name of a variable, such as "run/T=300".
bool is_setting(const Source& source, std::string_view item) {
  const auto equals = item.find('=');
  if (equals == std::string_view::npos) return false;
  const std::string key = lower_case(item.substr(0, equals));
  return source.is_pattern() || (std::ranges::count(source_keys, key) > 0 && key != "seed" && key != "gain");
}

void set_item(Source& source, std::string_view key, std::string_view value) {
  switch (static_cast<Key>(choose_name(key, source_keys, "item of a source"))) {
    case Key::shape: source.shape = parse_shape(value); break;
    case Key::dtype: source.dtype = lower_case(value); break;
    case Key::offset: source.offset = count_in(key, value); break;
    case Key::endian:
      source.big_endian = choose_name(value, name_list("little", "big"), "byte order") == 1;
      break;
    case Key::decimal:
      source.decimal = choose_name(value, name_list("point", "comma"), "decimal mark") == 0
                           ? DecimalMark::point
                           : DecimalMark::comma;
      break;
    case Key::seed: source.seed = count_in(key, value); break;
    case Key::gain:
      if (!to_number(value)) throw InputError(fmt::format("gain= needs a number, not '{}'.", value));
      source.gain = *to_number(value);
      break;
    case Key::imag: source.imaginary = value; break;
    case Key::name: source.variable = value; break;
    case Key::only:
      source.is_only_values = choose_name(value, name_list("values"), "choice for only=") == 0;
      break;
  }
}

}  // namespace

Source Source::parse(std::string_view text) {
  std::error_code ignored;
  const auto mark = std::filesystem::exists(text, ignored) ? std::string_view::npos : text.find("::");
  Source source{.path = std::string(text.substr(0, mark))};
  if (source.path.empty()) throw InputError("The name of a file is missing.");
  if (mark == std::string_view::npos) return source;

  for (std::string_view rest = text.substr(mark + 2); !rest.empty();) {
    // A name, and imaginary parts that are a source with items of its own, may hold anything.
    const bool takes_rest = rest.starts_with("name=") ||
                            (rest.starts_with("imag=") && (rest.find("::") != std::string_view::npos ||
                                                           std::filesystem::exists(rest.substr(5), ignored)));
    const auto end = takes_rest ? rest.size() : std::min(rest.find(','), rest.size());
    const std::string_view whole_item = rest.substr(0, end);
    const std::string_view item = trimmed(whole_item);
    rest.remove_prefix(std::min(end + 1, rest.size()));
    if (is_setting(source, item)) {
      set_item(source, item.substr(0, item.find('=')), trimmed(item.substr(item.find('=') + 1)));
    } else if (lower_case(item) == "complex") {
      source.pairs = true;
    } else if (source.shape && to_integer(item)) {
      throw InputError(
          fmt::format("In '{}', join the lengths of the shape with x, as in shape=480x640.", text));
    } else if (!item.empty()) {
      source.variable =
          source.variable.empty() ? std::string(item) : fmt::format("{},{}", source.variable, whole_item);
    }
  }
  return source;
}

bool Source::take_flag(std::string_view word) {
  std::vector<std::string> items = split(variable, ',');
  if (std::erase_if(items, [&](const std::string& item) { return lower_case(item) == word; }) == 0)
    return false;
  variable = fmt::format("{}", fmt::join(items, ","));
  return true;
}

std::string item_naming(const std::string& variable) {
  const bool is_plain =
      variable.find_first_of("=,") == std::string::npos && lower_case(variable) != "complex";
  return is_plain ? variable : "name=" + variable;
}

std::string with_item(const std::string& source, std::string_view item) {
  return fmt::format("{}{}{}", source, source.find("::") == std::string::npos ? "::" : ",", item);
}

std::string short_name(std::string_view source) {
  const auto mark = std::min(source.find("::"), source.size());
  const std::filesystem::path path = source.substr(0, mark);
  std::string name = (path.has_filename() ? path : path.parent_path()).filename();
  const std::string_view items = source.substr(mark);
  const auto imaginary = items.find("imag=");
  if (imaginary == std::string_view::npos) return name.append(items);
  return name + " + i·" + short_name(items.substr(imaginary + 5));
}

const Variable& chosen_variable(const Source& source, const std::vector<Variable>& variables) {
  if (variables.empty())
    throw InputError(fmt::format("{} holds no array of numbers: save the values as one.", source.path));
  std::vector<std::string> readable;
  std::string obstacles;
  for (const Variable& variable : variables) {
    const bool is_chosen = source.variable.empty()
                               ? variables.size() == 1
                               : variable.name == source.variable || "/" + variable.name == source.variable;
    if (is_chosen && !variable.obstacle.empty())
      throw InputError(
          fmt::format("In {}, {} cannot be read: {}.", source.path, variable.name, variable.obstacle));
    if (is_chosen) return variable;
    if (variable.obstacle.empty()) readable.push_back(variable.name);
    if (!variable.obstacle.empty() && obstacles.size() < 400)
      obstacles += fmt::format(" {} cannot be read: {}.", variable.name, variable.obstacle);
  }
  const std::string problem = source.variable.empty()
                                  ? "holds several arrays"
                                  : fmt::format("has no array named '{}'", source.variable);
  const std::string choice = readable.empty()
                                 ? ""
                                 : fmt::format(": choose {}, as in {}::{}", listed(readable, "or"),
                                               source.path, item_naming(readable.front()));
  throw WhichVariable(fmt::format("{} {}{}.{}", source.path, problem, choice, obstacles), source.path,
                      variables);
}

}  // namespace fftscope
