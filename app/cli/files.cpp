#include <fmt/ranges.h>

#include "app/cli/commands.hpp"
#include "core/capture/recording_file.hpp"
#include "core/formats/format_table.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/formats/image.hpp"
#include "core/formats/load.hpp"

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
    const bool is_readable = variable.obstacle.empty();
    outcome.text += fmt::format("{:<32} {:<16} {}\n", variable.name, format_shape(variable.shape),
                                is_readable ? variable.type : "cannot be read: " + variable.obstacle);
    outcome.json["variables"].push_back({{"name", variable.name},
                                         {"shape", variable.shape},
                                         {"dtype", variable.type},
                                         {"unreadable", is_readable ? Json() : Json(variable.obstacle)}});
  }
  return outcome;
}

Outcome calls_in(const std::string& path) {
  Outcome outcome = outcome_of_sites(read_recording(path));
  const InputFile file(path);
  outcome.json.update(variables_of(Hdf5Reader(file).datasets()).json);
  return outcome;
}

void add_axes(const Array& array, Outcome& outcome) {
  const ArrayMetadata& metadata = array.metadata();
  std::vector<std::string> texts;
  for (const int axis : all_axes(array.rank())) {
    const AxisLabel label = metadata.label(axis);
    const AxisRole role = metadata.role(axis);
    const std::string unnamed = role == AxisRole::none ? fmt::format("axis {}", axis) : name_of(role);
    texts.push_back(label.name.empty() ? unnamed : label.name);
    outcome.json["axes"].push_back(texts.back());
    outcome.json["roles"].push_back(role == AxisRole::none ? Json() : Json(name_of(role)));
    outcome.json["spacing"].push_back(label.spacing ? Json(*label.spacing) : Json());
    outcome.json["units"].push_back(label.unit.empty() ? Json() : Json(label.unit));
    if (label.spacing)
      texts.back() += fmt::format(" ({})", trimmed(format_number(*label.spacing, 6) + " " + label.unit));
  }
  if (!metadata.labels.empty() || !metadata.roles.empty())
    outcome.text += fmt::format("axes   {}\n", fmt::join(texts, ", "));
}

void add_warnings(const ArrayMetadata& metadata, Outcome& outcome) {
  outcome.json["warnings"] = metadata.notices();
  for (const std::string& notice : metadata.notices()) outcome.text += notice + "\n";
}

void add_header(const ArrayMetadata& metadata, Outcome& outcome) {
  outcome.json["header"] = Json::array();
  if (!metadata.header) return;
  outcome.text += "\nThe file's own header:\n";
  for (const auto& [key, value] : *metadata.header) {
    outcome.json["header"].push_back({{"key", key}, {"value", value}});
    outcome.text += fmt::format("  {:<28} {}\n", key, value);
  }
}

}  // namespace

Outcome info(const Arguments& arguments) {
  const std::string& source = arguments.sources.front();
  if (is_recording(source) && arguments.at.empty()) return calls_in(source);
  Array array;
  try {
    array = load_array(source, Access::map);
  } catch (const WhichVariable& choice) {
    if (!Source::parse(source).variable.empty() || !arguments.at.empty()) throw;
    return variables_of(choice.variables);
  }
  const ArrayMetadata& metadata = array.metadata();
  const Magnitude size = magnitude_of(array);
  const Complex sum = sum_of(array);
  Outcome outcome{
      fmt::format("shape  {}\ntype   {}{}\nsum    {}\nl2     {}\npeak   {}\n", format_shape(array.shape()),
                  array.type().name(), metadata.stored_as.empty() ? "" : ", stored as " + metadata.stored_as,
                  format_complex(sum, 9), format_number(size.l2, 9), format_number(size.peak, 9)),
      {{"shape", array.shape()},
       {"dtype", array.type().name()},
       {"stored_as", metadata.stored_as.empty() ? array.type().name() : metadata.stored_as},
       {"sum", {sum.real(), sum.imag()}},
       {"l2", size.l2},
       {"max_abs", size.peak},
       {"non_finite", size.non_finite}}};
  add_axes(array, outcome);
  if (size.non_finite > 0)
    outcome.text += fmt::format("These leave out {} with NaN or Inf.\n", counted(size.non_finite, "element"));
  if (!arguments.at.empty()) {
    const Complex value = array[element_at(arguments.at, array.shape())];
    outcome.text +=
        fmt::format("value  {}\n", format_complex(value, array.type().precision == Precision::f32 ? 9 : 17));
    outcome.json["value"] = {value.real(), value.imag()};
  }
  add_warnings(metadata, outcome);
  add_header(metadata, outcome);
  return outcome;
}

Outcome convert(const Arguments& arguments) {
  const std::string& target = arguments.sources.back();
  check_array_path(target);
  // Not mapped, so that what is saved cannot change after it has been checked.
  const Array array = load_array(arguments.sources.front());
  if (const auto& left_out = array.metadata().left_out; !left_out.empty()) {
    throw InputError(fmt::format("{} To convert what can be read all the same, name it as {}.",
                                 sentences(left_out), with_item(arguments.sources.front(), "only=values")));
  }
  save_array(target, array);
  Outcome outcome{
      fmt::format("Wrote {} of {} to {}.\n", format_shape(array.shape()), array.type().name(), target),
      {{"file", target}, {"shape", array.shape()}, {"dtype", array.type().name()}}};
  if (format_to_write(target).is(Format::Trait::writes_a_picture)) {
    outcome.json["picture"] = picture_description(array);
    outcome.text = fmt::format("Wrote {} to {}. To keep the values, write .npy or .h5.\n",
                               picture_description(array), target);
  }
  ArrayMetadata metadata = array.metadata();
  std::ranges::copy(losses_in_writing(format_to_write(target), array), std::back_inserter(metadata.warnings));
  add_warnings(metadata, outcome);
  return outcome;
}

}  // namespace fftscope::cli
