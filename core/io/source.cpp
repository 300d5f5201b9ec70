#include "core/io/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/array/words.hpp"

namespace fftscope {
namespace {

enum class Key { shape, dtype, offset, endian, decimal, seed, gain, imag };
constexpr auto source_keys =
    name_list("shape", "dtype", "offset", "endian", "decimal", "seed", "gain", "imag");

Index count_in(std::string_view key, std::string_view value) {
  const auto number = to_integer(value);
  if (!number || *number < 0)
    throw InputError(fmt::format("{}= needs a whole number of zero or more, not '{}'.", key, value));
  return *number;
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
      if (!source.is_pattern() || !to_number(value))
        throw InputError("gain= takes a number, and only for a pattern: a file's values are never rescaled.");
      source.gain = *to_number(value);
      break;
    case Key::imag: source.imaginary = value; break;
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
    // The imaginary parts can be a source with items of its own, or have a comma in their name.
    const bool takes_rest = rest.starts_with("imag=") && (rest.find("::") != std::string_view::npos ||
                                                          std::filesystem::exists(rest.substr(5), ignored));
    const auto end = takes_rest ? rest.size() : std::min(rest.find(','), rest.size());
    const std::string_view item = trimmed(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    if (const auto equals = item.find('='); equals != std::string_view::npos) {
      set_item(source, item.substr(0, equals), trimmed(item.substr(equals + 1)));
    } else if (lower_case(item) == "complex") {
      source.pairs = true;
    } else if (source.shape && to_integer(item)) {
      throw InputError(
          fmt::format("In '{}', join the lengths of the shape with x, as in shape=480x640.", text));
    } else if (!source.variable.empty() && !item.empty()) {
      throw InputError(fmt::format("'{}' names two variables: give one.", text));
    } else if (!item.empty()) {
      source.variable = item;
    }
  }
  return source;
}

std::string with_item(const std::string& source, std::string_view item) {
  return fmt::format("{}{}{}", source, source.find("::") == std::string::npos ? "::" : ",", item);
}

std::string short_name(std::string_view source) {
  const auto mark = std::min(source.find("::"), source.size());
  std::string name = std::filesystem::path(source.substr(0, mark)).filename();
  const std::string_view items = source.substr(mark);
  const auto imaginary = items.find("imag=");
  if (imaginary == std::string_view::npos) return name.append(items);
  return name + " + i·" + short_name(items.substr(imaginary + 5));
}

const Variable& chosen_variable(const Source& source, const std::vector<Variable>& variables) {
  if (variables.empty())
    throw InputError(fmt::format("{} holds no array of numbers: save the values as one.", source.path));
  if (source.variable.empty() && variables.size() == 1) return variables.front();
  std::vector<std::string> names;
  for (const Variable& variable : variables) {
    if (variable.name == source.variable || "/" + variable.name == source.variable) return variable;
    names.push_back(variable.name);
  }
  const std::string problem = source.variable.empty()
                                  ? "holds several arrays"
                                  : fmt::format("has no array named '{}'", source.variable);
  throw WhichVariable(fmt::format("{} {}: choose {}, as in {}::{}.", source.path, problem,
                                  listed(names, "or"), source.path, names.front()),
                      source.path, variables);
}

}  // namespace fftscope
