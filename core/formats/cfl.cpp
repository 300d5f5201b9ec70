#include <fmt/ranges.h>

#include <filesystem>

#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"
#include "core/formats/file_axes.hpp"
#include "core/formats/file_pairs.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/sample_decoder.hpp"
#include "core/system/file_changes.hpp"

namespace fftscope {
namespace {

constexpr std::size_t bart_coil_dimension = 3;
constexpr std::size_t bart_time_dimension = 10;

/// Two files cannot be replaced in one step. While a pair changes its shape, its header is this line, a
/// digest of the new values, the new dimensions and the old ones. We can tell which hold, and BART refuses
/// it.
constexpr std::string_view interim_heading = "# Unfinished: fftscope-cli convert reads this pair";

/// The lengths in the text of a header, fastest first.
Shape parse_dimensions(const InputFile& file, std::string_view text) {
  bool in_dimensions = true;
  for (std::string line : split(text, '\n')) {
    if (line.starts_with('#')) in_dimensions = lower_case(line).find("dimensions") != std::string::npos;
    if (line.empty() || line.starts_with('#') || !in_dimensions) continue;
    std::ranges::replace(line, '\t', ' ');
    Shape dimensions;
    for (const std::string& word : split(line, ' ')) {
      if (word.empty()) continue;
      dimensions.push_back(to_integer(word).value_or(0));
      if (dimensions.back() < 1) file.refuse_damaged("its dimensions are not lengths");
    }
    return dimensions;
  }
  file.refuse_damaged("it has no dimensions");
}

/// The dimensions of the .cfl beside `header`, even if a write to the pair was interrupted.
Shape dimensions_in(const InputFile& header) {
  const std::string text = header.text();
  const std::vector<std::string> lines = split(text, '\n');
  if (lines.size() < 4 || lines[0] != interim_heading) return parse_dimensions(header, text);
  const InputFile data(sibling_file(header.name(), ".cfl"));
  const Storage bytes = data.bytes();
  const bool is_new = lines[1] == "digest " + digest_of({bytes.get(), static_cast<std::size_t>(data.size())});
  return parse_dimensions(header, lines[is_new ? 2 : 3]);
}

std::pair<Shape, std::vector<AxisRole>> cfl_axes(const InputFile& header) {
  const Shape dimensions = dimensions_in(header);
  Shape shape;
  std::vector<AxisRole> roles;
  for (std::size_t dimension = dimensions.size(); dimension-- > 0;) {
    if (dimensions[dimension] == 1) continue;
    shape.push_back(dimensions[dimension]);
    const AxisRole other = dimension == bart_time_dimension ? AxisRole::time : AxisRole::none;
    roles.push_back(dimension == bart_coil_dimension ? AxisRole::coil : other);
  }
  return {shape, roles};
}

/// The dimensions of the pair that writing to `path` replaces, if there is one. Refuses to replace any other
/// file that was not named, such as the header of a NIfTI.
std::optional<Shape> replaced_dimensions(const std::string& path) {
  const std::string header = sibling_file(path, ".hdr");
  const std::string unnamed = path == header ? sibling_file(path, ".cfl") : header;
  std::error_code ignored;
  try {
    if (std::filesystem::is_regular_file(header, ignored)) return dimensions_in(InputFile(header));
  } catch (const InputError&) {
    // It is some other file.
  }
  if (!std::filesystem::exists(unnamed, ignored)) return std::nullopt;
  throw InputError(fmt::format(
      "Writing {} would replace {}, which is not half of a BART pair: choose another name.", path, unnamed));
}

}  // namespace

bool is_half_of_bart_pair(const InputFile& file) {
  return file.extension() == ".hdr" && file.head().find('\0') == std::string_view::npos;
}

Array read_first_slab_of_cfl(const InputFile& file) {
  const InputFile header(sibling_file(file.name(), ".hdr"));
  auto [shape, roles] = cfl_axes(header);
  if (shape.empty()) return {};
  shape.front() = 1;
  return read_samples(InputFile(sibling_file(file.name(), ".cfl")), 0, shape, SampleType::named("complex64"))
      .with_metadata({.roles = roles});
}

Array read_cfl(const InputFile& file, const Source& /*source*/) {
  const InputFile header(sibling_file(file.name(), ".hdr"));
  const InputFile data(sibling_file(file.name(), ".cfl"));
  const auto [shape, roles] = cfl_axes(header);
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
  // BART keeps the first dimension of non-Cartesian data for a trajectory's coordinates.
  Shape dimensions(array.metadata().trajectory ? 1 : 0, 1);
  for (int axis = array.rank(); axis-- > 0;) {
    const AxisRole role = array.metadata().role(axis);
    if (role == AxisRole::coil) dimensions.resize(std::max(dimensions.size(), bart_coil_dimension), 1);
    if (role == AxisRole::time) dimensions.resize(std::max(dimensions.size(), bart_time_dimension), 1);
    dimensions.push_back(array.shape()[axis]);
  }
  const std::optional<Shape> old_dimensions = replaced_dimensions(path);
  const Array values = converted(array, complex64);
  OutputFile data(sibling_file(path, ".cfl"));
  OutputFile header(sibling_file(path, ".hdr"));
  data.append(values.bytes());
  header.append(fmt::format("# Dimensions\n{}\n", fmt::join(dimensions, " ")));
  data.flush();
  header.flush();
  if (old_dimensions && *old_dimensions != dimensions) {
    write_file(sibling_file(path, ".hdr"),
               fmt::format("{}\ndigest {}\n{}\n{}\n", interim_heading, digest_of(values.bytes()),
                           fmt::join(dimensions, " "), fmt::join(*old_dimensions, " ")));
  }
  data.commit();
  header.commit();
  // The old pair was read only to be replaced.
  for (const char* extension : {".hdr", ".cfl"}) forget_reading(sibling_file(path, extension));
}

}  // namespace fftscope
