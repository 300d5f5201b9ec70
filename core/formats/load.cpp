#include "core/formats/load.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/array/rearrange.hpp"
#include "core/formats/file_pairs.hpp"
#include "core/formats/folder.hpp"
#include "core/formats/format_table.hpp"
#include "core/formats/isolation/isolated_reading.hpp"
#include "core/formats/samples.hpp"
#include "core/run/kernels.hpp"
#include "core/run/patterns.hpp"

namespace fftscope {
namespace {

Array pattern_of(const Source& source) {
  const auto pattern = from_name<Pattern>(source.path.substr(Source::pattern_prefix.size()));
  const ElementType type = source.dtype.empty() ? float32 : SampleType::named(source.dtype).element_type();
  Array plain = make_pattern(pattern, source.shape.value_or(Shape{512, 512}), type, source.seed);
  if (source.gain == 1) return plain;
  return Array::generate(plain.shape(), plain.type(), [&](Index i) { return plain[i] * source.gain; })
      .with_metadata(plain.metadata());
}

Array paired(const Source& source, const Array& array) {
  if (array.is_complex()) return array;
  if (array.shape().back() % 2 != 0) {
    throw InputError(fmt::format("{} has rows of {}, which cannot be pairs: leave out ::complex.",
                                 source.path, counted(array.shape().back(), "value")));
  }
  return as_complex_pairs(array);
}

Array load_file(Source source, Access access) {
  const InputFile file(existing_path(source.path), access);
  const Format& format = format_to_read(file, source);
  if (format.is(Format::Trait::rescaled)) source.keeps_stored_values = source.take_flag("raw");
  if (!format.is(Format::Trait::container) && !source.variable.empty())
    file.refuse(fmt::format("holds a single unnamed array, so '::{}' selects nothing: leave it out",
                            source.variable));
  if (source.dtype.empty() && (source.offset != 0 || source.big_endian))
    file.refuse("has offset= or endian= without dtype=: add that, or leave them out");
  try {
    Array array = read_safely(format, file, source);
    file.refuse_if_changed();
    return array;
  } catch (const InputError& error) {
    if (std::string_view(error.what()).find(source.path) != std::string_view::npos || source.path == "-")
      throw;
    throw InputError(fmt::format("{}: {}", file.name(), error.what()));
  }
}

Array load_one(const Source& source, Access access) {
  if (source.is_pattern()) return pattern_of(source);
  std::error_code ignored;
  if (std::filesystem::is_directory(source.path, ignored)) {
    // Its other items describe each slice.
    return read_folder(source, [](Source slice) {
      // Each file of an OME set would otherwise bring all the others with it.
      if (lower_case(short_name(slice.path)).find(".ome.tif") != std::string::npos) slice.variable = "alone";
      return load_one(slice, Access::copy);
    });
  }
  Array array = load_file(source, access);
  if (source.pairs) array = paired(source, array);
  if (source.shape && element_count(*source.shape) != array.size()) {
    throw InputError(fmt::format("{} holds {}, and a shape of {} needs {}: correct shape=.", source.path,
                                 counted(array.size(), "value"), format_shape(*source.shape),
                                 element_count(*source.shape)));
  }
  return source.shape ? array.reshaped(*source.shape) : array;
}

/// Another variable of the same container, or another file, which is laid out like this one unless it says
/// otherwise.
Source imaginary_source(const Source& real) {
  if (real.imaginary.find("::") != std::string::npos) return Source::parse(real.imaginary);
  Source source = real;
  std::error_code ignored;
  const bool is_variable = !real.variable.empty() && !std::filesystem::exists(real.imaginary, ignored);
  (is_variable ? source.variable : source.path) = real.imaginary;
  if (Source named = real; is_variable && named.take_flag("raw") && !named.variable.empty())
    source.variable += ",raw";
  return source;
}

Array load_parts(const Source& parsed, Access access) {
  Array real = load_one(parsed, access);
  if (parsed.imaginary.empty()) return real;
  const Array imaginary = load_one(imaginary_source(parsed), access);
  if (real.is_complex() || imaginary.is_complex()) {
    throw InputError(fmt::format("{} is already complex: leave out imag=.",
                                 real.is_complex() ? parsed.path : parsed.imaginary));
  }
  if (real.shape() != imaginary.shape()) {
    throw InputError(fmt::format("{} is {} and {} is {}: real and imaginary parts need one shape.",
                                 parsed.path, format_shape(real.shape()), parsed.imaginary,
                                 format_shape(imaginary.shape())));
  }
  return joined_parts(real, imaginary);
}

Array load_kernel_file(const std::string& kernel, Access access) {
  std::error_code ignored;
  const Source source = Source::parse(kernel);
  if (!source.is_pattern() && !std::filesystem::exists(existing_path(source.path), ignored)) {
    const auto& names = Names<NamedKernel::Kind>::values;
    throw InputError(fmt::format("The kernel '{}' is neither a file nor one of {}.", kernel,
                                 listed({names.begin(), names.end()})));
  }
  return load_array(kernel, access);
}

Array only_values(const Array& array) {
  ArrayMetadata metadata = array.metadata();
  metadata.warnings = metadata.notices();
  metadata.left_out.clear();
  metadata.attributes.clear();
  if (metadata.affine) metadata.warnings.emplace_back("With ::only=values, the orientation is not kept.");
  metadata.affine.reset();
  for (AxisLabel& label : metadata.labels) label = {.name = label.name};
  return array.with_metadata(std::move(metadata));
}

}  // namespace

Array load_array(std::string_view source, Access access) {
  const Source parsed = Source::parse(source);
  const Array array = load_parts(parsed, access);
  return parsed.is_only_values ? only_values(array) : array;
}

Array load_first_slab(std::string_view source) {
  constexpr Index large = Index{1} << 27;
  const std::string path = existing_path(std::string(source));
  if (path.ends_with(".gz") || FileStamp::of(path).size < large) return {};
  const InputFile file(path);
  const Format* format = recognised_format(file);
  const Array slab =
      format != nullptr && format->read_first_slab != nullptr ? format->read_first_slab(file) : Array();
  return slab.rank() > 2 ? slab : Array();
}

Array load_kernel(const Experiment& experiment, Access access) {
  const bool convolves = experiment.steps.empty() && experiment.operation == Operation::convolve;
  return convolves && !NamedKernel::parse(experiment.kernel) ? load_kernel_file(experiment.kernel, access)
                                                             : Array();
}

void load_step_operands(const Experiment& experiment, Operands& operands, Access access) {
  for (const ExperimentStep& step : experiment.steps) {
    if (step.names_source() && !operands.of_steps.contains(step.operand))
      operands.of_steps.emplace(step.operand, step.has_kernel() ? load_kernel_file(step.operand, access)
                                                                : load_array(step.operand, access));
  }
}

Operands load_operands(const Experiment& experiment, Access access) {
  Operands operands{load_array(experiment.input, access), load_kernel(experiment, access)};
  load_step_operands(experiment, operands, access);
  return operands;
}

void save_array(const std::string& path, const Array& array) { format_to_write(path).write(path, array); }

void check_array_path(const std::string& path) { format_to_write(path); }

}  // namespace fftscope
