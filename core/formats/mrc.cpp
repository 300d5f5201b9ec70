#include <fmt/format.h>

#include <bit>
#include <cstring>

#include "core/array/precision.hpp"
#include "core/array/rearrange.hpp"
#include "core/array/statistics.hpp"
#include "core/formats/byte_order.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/sample_decoder.hpp"

/// MRC2014 and CCP4 maps, whose header is 256 words of four bytes.
namespace fftscope {
namespace {

constexpr Index mrc_header_bytes = 1024;

/// The first word of each field, counted from 0. Those up to `axis_order` have three, and so has `origin`.
enum Word {
  lengths = 0,
  mode = 3,
  starts = 4,
  cell_samples = 7,
  cell_lengths = 10,
  cell_angles = 13,
  axis_order = 16,
  least_value = 19,
  largest_value = 20,
  mean_value = 21,
  space_group = 22,
  extended_bytes = 23,
  version = 27,
  imod_stamp = 38,
  imod_flags = 39,
  origin = 49,
  map_stamp = 52,
  machine_stamp = 53,
  rms_deviation = 54,
  label_count = 55,
  labels = 56
};

/// The fields that place a map in its cell. They are attributes, from which the writer restores them.
struct MrcGeometryField {
  const char* name;
  Word word;
  bool is_real;
  /// What three zeros stand for.
  std::array<double, 3> usual;
};
constexpr MrcGeometryField mrc_axis_order{"order of axes", axis_order, false, {1, 2, 3}};
constexpr std::array<MrcGeometryField, 4> mrc_geometry{{mrc_axis_order,
                                                        {"first indices", starts, false, {}},
                                                        {"origin", origin, true, {}},
                                                        {"cell angles", cell_angles, true, {90, 90, 90}}}};
constexpr const char* space_group_name = "space group";

class MrcHeader {
 public:
  /// Some programs write a wrong machine stamp, so the byte order is the one in which the header makes sense.
  explicit MrcHeader(const InputFile& file) : bytes_(file.head()) {
    is_big_endian_ = bytes_.size() >= mrc_header_bytes && (bytes_[std::size_t{4} * machine_stamp] == 0x11);
    if (!makes_sense()) is_big_endian_ = !is_big_endian_;
  }

  [[nodiscard]] bool makes_sense() const {
    const auto is_length = [&](int word) { return whole(word) > 0 && whole(word) < 1 << 24; };
    return bytes_.size() >= mrc_header_bytes && is_length(0) && is_length(1) && is_length(2) &&
           whole(mode) >= 0 && whole(mode) <= 101 && whole(axis_order) >= 0 && whole(axis_order) <= 3;
  }

  [[nodiscard]] Index whole(int word) const { return static_cast<std::int32_t>(bits(word)); }
  [[nodiscard]] double real(int word) const { return std::bit_cast<float>(bits(word)); }

  [[nodiscard]] std::optional<SampleType> sample_type() const {
    using enum SampleType::Kind;
    // IMOD marks its files, and says in one bit whether their bytes are signed.
    const bool has_unsigned_bytes = whole(imod_stamp) == 1146047817 && whole(imod_flags) % 2 == 0;
    switch (whole(mode)) {
      case 0: return {{has_unsigned_bytes ? unsigned_integer : signed_integer, 1}};
      case 1: return {{signed_integer, 2, Field::real, is_big_endian_}};
      case 2: return {{floating, 4, Field::real, is_big_endian_}};
      case 3: return {{signed_integer, 2, Field::complex, is_big_endian_}};
      case 4: return {{floating, 4, Field::complex, is_big_endian_}};
      case 6: return {{unsigned_integer, 2, Field::real, is_big_endian_}};
      case 12: return {{floating, 2, Field::real, is_big_endian_}};
      default: return std::nullopt;
    }
  }

  [[nodiscard]] FileAxes axes() const {
    FileAxes found;
    for (int stored = 2; stored >= 0; --stored) {
      const int in_cell = axis_in_cell(stored);
      found.push_back({whole(lengths + stored), std::string(1, "xyz"[in_cell]),
                       stored == 2 ? AxisRole::slice : AxisRole::none,
                       real(cell_lengths + in_cell) / static_cast<double>(whole(cell_samples + in_cell)),
                       "Å"});
    }
    // Space group 0 is a stack of images.
    const Index sections = found.front().length;
    const Index depth = whole(cell_samples + axis_in_cell(2));
    if (whole(space_group) == 0 && sections == 1) found.erase(found.begin());
    if (whole(space_group) == 0 && sections > 1 && depth != sections)
      found.front() = {sections, "image", AxisRole::slice};
    if (is_stack_of_volumes() && depth > 0 && sections % depth == 0) {
      found.front().length = depth;
      found.insert(found.begin(), {sections / depth, "volume"});
    }
    return found;
  }

  [[nodiscard]] std::vector<Attribute> attributes() const {
    const Index symmetry = whole(space_group) - (is_stack_of_volumes() ? 400 : 0);
    std::vector<Attribute> found{{space_group_name, std::to_string(std::max<Index>(1, symmetry))}};
    for (const MrcGeometryField& field : mrc_geometry) {
      std::vector<double> numbers;
      for (int word = field.word; word < field.word + 3; ++word)
        numbers.push_back(field.is_real ? real(word) : static_cast<double>(whole(word)));
      if (std::ranges::count(numbers, 0) == 3) numbers.assign(field.usual.begin(), field.usual.end());
      found.push_back({field.name, "", numbers});
    }
    return found;
  }

  [[nodiscard]] FileHeader entries() const {
    const auto three = [&](int word, auto read) {
      return fmt::format("{:g} {:g} {:g}", 1.0 * (this->*read)(word), 1.0 * (this->*read)(word + 1),
                         1.0 * (this->*read)(word + 2));
    };
    FileHeader header{{"mode", std::to_string(whole(mode))},
                      {"start", three(starts, &MrcHeader::whole)},
                      {"cell samples", three(cell_samples, &MrcHeader::whole)},
                      {"cell lengths", three(cell_lengths, &MrcHeader::real)},
                      {"cell angles", three(cell_angles, &MrcHeader::real)},
                      {"origin", three(origin, &MrcHeader::real)},
                      {"axis order", three(axis_order, &MrcHeader::whole)},
                      {"space group", std::to_string(whole(space_group))}};
    for (Index i = 0; i < std::min<Index>(whole(label_count), 10); ++i) {
      const std::string_view label = bytes_.substr(Index{4} * labels + 80 * i, 80);
      header.emplace_back(fmt::format("label {}", i + 1), trimmed(label.substr(0, label.find('\0'))));
    }
    return header;
  }

 private:
  [[nodiscard]] int axis_in_cell(int stored) const {
    const Index order = whole(axis_order + stored);
    return order >= 1 && order <= 3 ? static_cast<int>(order) - 1 : stored;
  }

  /// MRC2014 adds 400 to one of the 230 space groups. CCP4 adds thousands, for their other settings.
  [[nodiscard]] bool is_stack_of_volumes() const {
    return whole(space_group) > 400 && whole(space_group) <= 630;
  }

  [[nodiscard]] std::uint32_t bits(int word) const {
    return static_cast<std::uint32_t>(
        unsigned_from(std::string_view(bytes_).substr(std::size_t{4} * word, 4), is_big_endian_));
  }

  std::string_view bytes_;
  bool is_big_endian_ = false;
};

std::array<double, 3> geometry_to_write(const Array& array, const MrcGeometryField& field) {
  const Attribute* kept = find_attribute(array, field.name);
  const auto fits = [](double number) { return std::abs(number) < INT32_MAX; };
  if (kept != nullptr && kept->numbers.size() == 3 && std::ranges::all_of(kept->numbers, fits))
    return {kept->numbers[0], kept->numbers[1], kept->numbers[2]};
  if (field.word != origin || !array.metadata().affine) return field.usual;
  // A map can be moved, but neither turned nor mirrored.
  const Affine& affine = *array.metadata().affine;
  for (std::size_t row = 0; row < 3; ++row) {
    if (affine[row][row] != std::hypot(affine[0][row], affine[1][row], affine[2][row])) return field.usual;
  }
  constexpr double angstroms_per_millimetre = 1e7;
  return {affine[0][3] * angstroms_per_millimetre, affine[1][3] * angstroms_per_millimetre,
          affine[2][3] * angstroms_per_millimetre};
}

}  // namespace

bool has_mrc_header(const InputFile& file) {
  // One that is cut inside its header is still worth a message of its own.
  return MrcHeader(file).makes_sense() ||
         (file.size() < mrc_header_bytes && file.head().find('\0') < 16 && file.head().find("MAP ") == 208);
}

Array read_mrc(const InputFile& file, const Source& /*source*/) {
  const MrcHeader header(file);
  if (!header.makes_sense()) file.refuse_damaged("its header is incomplete");
  const auto type = header.sample_type();
  if (!type)
    file.refuse(fmt::format("is an MRC file of mode {}, which fftscope does not read: save it in mode 2",
                            header.whole(mode)));
  if (header.whole(extended_bytes) < 0) file.refuse_damaged("its extended header has a negative size");
  const FileAxes axes = header.axes();
  const Index offset = mrc_header_bytes + header.whole(extended_bytes);
  const Array values = described(read_samples(file, offset, shape_of(axes), *type), axes, header.entries());
  return with_unread_bytes(with_attributes(values, header.attributes()), file,
                           file.size() - offset - values.size() * type->bytes());
}

void write_mrc(const std::string& path, const Array& array) {
  if (array.empty() || array.rank() > 4 || std::ranges::max(array.shape()) >= 1 << 24 ||
      !fits_float32_exactly(array))
    throw InputError(path +
                     " could not hold these values, as MRC is float32 or complex64, with 1 to 4 axes below "
                     "2²⁴: write .npy or .h5.");
  std::array<std::uint32_t, mrc_header_bytes / 4> words{};
  const auto set_real = [&](int word, double value) {
    words.at(word) = std::bit_cast<std::uint32_t>(static_cast<float>(value));
  };
  for (const MrcGeometryField& field : mrc_geometry) {
    int word = field.word;
    for (const double number : geometry_to_write(array, field)) {
      if (field.is_real) set_real(word, number);
      if (!field.is_real) words.at(word) = static_cast<std::int32_t>(number);
      ++word;
    }
  }
  const bool is_reordered =
      std::ranges::is_permutation(geometry_to_write(array, mrc_axis_order), mrc_axis_order.usual);
  for (int stored = 0; stored < 3; ++stored) {
    const int axis = array.rank() - 1 - stored;
    const int in_cell = is_reordered ? static_cast<int>(words.at(axis_order + stored)) - 1 : stored;
    const Index length = axis >= 0 ? array.shape()[axis] : 1;
    const AxisLabel label = axis >= 0 ? array.metadata().label(axis) : AxisLabel();
    words.at(lengths + stored) = words.at(cell_samples + in_cell) = length;
    set_real(cell_lengths + in_cell,
             1e10 * length * label.spacing.value_or(0) / units_per_metre(label.unit).value_or(HUGE_VAL));
  }
  if (array.rank() == 4) words[lengths + 2] *= array.shape().front();
  words[mode] = array.is_complex() ? 4 : 2;
  const Attribute* symmetry = find_attribute(array, space_group_name);
  const Index group = symmetry != nullptr ? to_integer(symmetry->text).value_or(1) : 1;
  words[space_group] =
      array.rank() == 4 ? 400 + (group > 0 && group <= 230 ? group : 1) : (array.rank() == 3 ? group : 0);
  words[version] = 20140;
  // In this order, the statistics say that they were not computed.
  for (const auto& [word, value] :
       {std::pair(least_value, 0), {largest_value, -1}, {mean_value, -2}, {rms_deviation, -1}})
    set_real(word, value);
  std::memcpy(&words[map_stamp], is_big_endian_host ? "MAP \x11\x11" : "MAP DD", 6);
  OutputFile file(path);
  file.append(std::as_bytes(std::span(words)));
  file.append(converted(array, {Precision::f32, array.type().field}).bytes());
  file.commit();
}

}  // namespace fftscope
