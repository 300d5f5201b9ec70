#include <fmt/format.h>

#include "app/cli/commands.hpp"
#include "core/io/load.hpp"

namespace fftscope::cli {
namespace {

Index element_at(const std::string& text, const Shape& shape) {
  const auto items = split(text, ',');
  Shape position;
  for (std::size_t axis = 0; axis < shape.size() && items.size() == shape.size(); ++axis) {
    const auto index = to_integer(items[axis]);
    if (index && *index >= -shape[axis] && *index < shape[axis])
      position.push_back(wrapped(*index, shape[axis]));
  }
  if (position.size() != shape.size())
    throw InputError(fmt::format("--at {} is not an element of {}: give one index from 0 for each axis.",
                                 text, format_shape(shape)));
  return ravel(position, shape);
}

Outcome variables_of(const std::vector<Variable>& variables) {
  Outcome outcome{"", {{"variables", Json::array()}}};
  for (const Variable& variable : variables) {
    outcome.text +=
        fmt::format("{:<32} {:<16} {}\n", variable.name, format_shape(variable.shape), variable.type);
    outcome.json["variables"].push_back(
        {{"name", variable.name}, {"shape", variable.shape}, {"dtype", variable.type}});
  }
  return outcome;
}

}  // namespace

Outcome info(const Arguments& arguments) {
  const std::string& source = arguments.sources.front();
  Array array;
  try {
    array = load_array(source, Access::map);
  } catch (const WhichVariable& choice) {
    if (!Source::parse(source).variable.empty() || !arguments.at.empty()) throw;
    return variables_of(choice.variables);
  }
  const Meaning& meaning = array.meaning();
  const Magnitude size = magnitude_of(array);
  const Complex sum = sum_of(array);
  Outcome outcome{
      fmt::format("shape  {}\ntype   {}{}\nsum    {}\nl2     {}\npeak   {}\n", format_shape(array.shape()),
                  array.type().name(), meaning.stored_as.empty() ? "" : ", stored as " + meaning.stored_as,
                  format_complex(sum, 9), format_number(size.l2, 9), format_number(size.peak, 9)),
      {{"shape", array.shape()},
       {"dtype", array.type().name()},
       {"stored_as", meaning.stored_as.empty() ? array.type().name() : meaning.stored_as},
       {"sum", {sum.real(), sum.imag()}},
       {"l2", size.l2},
       {"max_abs", size.peak},
       {"non_finite", size.non_finite}}};
  if (size.non_finite > 0)
    outcome.text += fmt::format("These leave out {} with NaN or Inf.\n", counted(size.non_finite, "element"));
  if (!arguments.at.empty()) {
    const Complex value = array[element_at(arguments.at, array.shape())];
    outcome.text +=
        fmt::format("value  {}\n", format_complex(value, array.type().precision == Precision::f32 ? 9 : 17));
    outcome.json["value"] = {value.real(), value.imag()};
  }
  return outcome;
}

Outcome convert(const Arguments& arguments) {
  const std::string& target = arguments.sources.back();
  check_array_path(target);
  const Array array = load_array(arguments.sources.front(), Access::map);
  save_array(target, array);
  return {fmt::format("Wrote {} of {} to {}.\n", format_shape(array.shape()), array.type().name(), target),
          {{"file", target}, {"shape", array.shape()}, {"dtype", array.type().name()}}};
}

}  // namespace fftscope::cli
