#include <fmt/format.h>

#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"
#include "core/formats/file_pairs.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/sample_decoder.hpp"

namespace fftscope {
namespace {

constexpr std::size_t bart_coil_dimension = 3;
constexpr std::size_t bart_time_dimension = 10;

}  // namespace

std::pair<Shape, std::vector<AxisRole>> parse_cfl_header(const InputFile& file, std::string_view text) {
  Shape shape;
  std::vector<AxisRole> roles;
  bool in_dimensions = true;
  for (std::string line : split(text, '\n')) {
    if (line.starts_with('#')) in_dimensions = lower_case(line).find("dimensions") != std::string::npos;
    if (line.empty() || line.starts_with('#') || !in_dimensions) continue;
    std::ranges::replace(line, '\t', ' ');
    std::vector<std::string> lengths = split(line, ' ');
    std::erase(lengths, "");
    for (std::size_t dimension = 0; dimension < lengths.size(); ++dimension) {
      const auto length = to_integer(lengths[dimension]);
      if (!length || *length < 1) file.refuse_damaged("its dimensions are not lengths");
      if (*length == 1) continue;
      shape.insert(shape.begin(), *length);
      const AxisRole other = dimension == bart_time_dimension ? AxisRole::time : AxisRole::none;
      roles.insert(roles.begin(), dimension == bart_coil_dimension ? AxisRole::coil : other);
    }
    return {shape, roles};
  }
  file.refuse_damaged("it has no dimensions");
}

bool is_half_of_bart_pair(const InputFile& file) {
  return file.extension() == ".hdr" && file.head().find('\0') == std::string_view::npos;
}

Array read_first_slab_of_cfl(const InputFile& file) {
  const InputFile header(sibling_file(file.name(), ".hdr"));
  auto [shape, roles] = parse_cfl_header(header, header.text());
  if (shape.empty()) return {};
  shape.front() = 1;
  return read_samples(InputFile(sibling_file(file.name(), ".cfl")), 0, shape, SampleType::named("complex64"))
      .with_metadata({.roles = roles});
}

Array read_cfl(const InputFile& file, const Source& /*source*/) {
  const InputFile header(sibling_file(file.name(), ".hdr"));
  const InputFile data(sibling_file(file.name(), ".cfl"));
  const auto [shape, roles] = parse_cfl_header(header, header.text());
  if (const Index needed = element_count(shape) * complex64.bytes(); needed != data.size()) {
    data.refuse_damaged(fmt::format("the {} in its header needs {} bytes, and it has {}", format_shape(shape),
                                    needed, data.size()));
  }
  return {shape, complex64, file.extension() == ".cfl" ? file.bytes() : data.bytes(), {.roles = roles}};
}

void write_cfl(const std::string& path, const Array& array) {
  if (array.empty() || !fits_float32_exactly(array)) {
    throw InputError(
        path + " could not hold these values, as .cfl is complex64 and never empty: write .npy or .h5.");
  }
  Shape dimensions;
  for (int axis = array.rank(); axis-- > 0;) {
    const AxisRole role = array.metadata().role(axis);
    if (role == AxisRole::coil) dimensions.resize(std::max(dimensions.size(), bart_coil_dimension), 1);
    if (role == AxisRole::time) dimensions.resize(std::max(dimensions.size(), bart_time_dimension), 1);
    dimensions.push_back(array.shape()[axis]);
  }
  OutputFile data(sibling_file(path, ".cfl"));
  OutputFile header(sibling_file(path, ".hdr"));
  data.append(converted(array, complex64).bytes());
  header.append(fmt::format("# Dimensions\n{}\n", fmt::join(dimensions, " ")));
  header.flush();
  data.commit();
  header.commit();
}

}  // namespace fftscope
