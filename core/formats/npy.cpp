#include <fmt/ranges.h>

#include <bit>

#include "core/formats/byte_order.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/sample_decoder.hpp"
#include "core/formats/samples.hpp"
#include "core/formats/stated_unit.hpp"

namespace fftscope {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

struct NpyHeader {
  std::string descr;
  std::optional<SampleType> type;
  Shape shape;
  bool column_major = false;
  Index data_offset = 0;
};

std::optional<SampleType> npy_sample_type(std::string_view descr) {
  const auto bytes = descr.size() > 2 && descr.size() < 5 ? to_integer(descr.substr(2)) : std::nullopt;
  if (!bytes) return std::nullopt;
  SampleType type{.part_bytes = static_cast<int>(*bytes), .big_endian = descr[0] == '>'};
  switch (descr[1]) {
    case 'b':
    case 'u': type.kind = SampleType::Kind::unsigned_integer; break;
    case 'i': type.kind = SampleType::Kind::signed_integer; break;
    case 'c':
      type.field = Field::complex;
      type.part_bytes /= 2;
      break;
    case 'f': break;
    default: return std::nullopt;
  }
  return type.is_supported() ? std::optional(type) : std::nullopt;
}

NpyHeader parse_npy_header(const InputFile& file, std::string_view start) {
  if (start.size() < 12 || !start.starts_with(npy_magic)) file.refuse_damaged("it has no .npy header");
  if (start[6] < 1 || start[6] > 3)
    file.refuse(fmt::format("is .npy version {}, which is unknown: save it with numpy.save", int{start[6]}));
  const std::size_t prefix = start[6] == 1 ? 10 : 12;
  const std::size_t length = little_endian_from(start.substr(8, prefix - 8));
  if (prefix + length > start.size()) file.refuse_damaged("its header is incomplete");
  const std::string_view dictionary = start.substr(prefix, length);

  const auto value_of = [&](std::string_view key) {
    const auto colon = dictionary.find(':', dictionary.find(key));
    const std::string_view value =
        colon == std::string_view::npos ? "" : trimmed(dictionary.substr(colon + 1));
    if (value.empty()) file.refuse_damaged(fmt::format("its header has no {}", key));
    return value;
  };
  NpyHeader header{.column_major = value_of("fortran_order").starts_with("True"),
                   .data_offset = static_cast<Index>(prefix + length)};
  const std::string_view descr = value_of("descr");
  header.descr = descr.starts_with('[') ? "record" : descr.substr(1, descr.find(descr.front(), 1) - 1);
  header.type = npy_sample_type(header.descr);

  const std::string_view tuple = value_of("shape");
  for (std::string& item : split(tuple.substr(1, tuple.find(')') - 1), ',')) {
    if (item.ends_with('L')) item.pop_back();  // Python 2
    if (item.empty()) continue;
    const auto number = to_integer(item);
    if (!number || *number < 0) file.refuse_damaged("its shape is not a list of lengths");
    header.shape.push_back(*number);
  }
  return header;
}

}  // namespace

std::optional<Variable> npy_variable(const InputFile& file, std::string_view start) {
  const NpyHeader header = parse_npy_header(file, start);
  if (header.descr.size() > 1 && (header.descr[1] == 'U' || header.descr[1] == 'S')) return std::nullopt;
  if (header.type) return Variable{"", header.shape, header.type->name()};
  return Variable{"", header.shape, header.descr,
                  fmt::format("its type is '{}', so save it as float64 or complex128", header.descr)};
}

std::string npy_text(const InputFile& file, std::string_view start) {
  const NpyHeader header = parse_npy_header(file, start);
  return text_of_characters(start.substr(header.data_offset), header.descr.find('U') == 1 ? 4 : 1,
                            header.descr.starts_with('>'));
}

Array decode_npy(const InputFile& file, const Storage& bytes, Index size) {
  NpyHeader header =
      parse_npy_header(file, {reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)});
  if (!header.type)
    file.refuse(fmt::format("holds values of type '{}': save them as float64 or complex128", header.descr));
  const Index needed = element_count(header.shape) * header.type->bytes();
  if (needed > size - header.data_offset) {
    file.refuse_damaged(fmt::format("{} of {} needs {} bytes, and it has {}", format_shape(header.shape),
                                    header.type->name(), needed, size - header.data_offset));
  }
  const std::string_view rest(reinterpret_cast<const char*>(bytes.get()) + header.data_offset + needed,
                              size - header.data_offset - needed);
  if (rest.starts_with(npy_magic))
    file.refuse(
        "holds several arrays one after another: save each in a file of its own, or all with numpy.savez");
  if (header.column_major) std::ranges::reverse(header.shape);
  const Array stored = decode_samples(bytes, header.data_offset, header.shape, *header.type);
  return with_unread_bytes(header.column_major ? from_column_major(stored) : stored, file, std::ssize(rest));
}

Array read_first_slab_of_npy(const InputFile& file) {
  NpyHeader header = parse_npy_header(file, file.head());
  if (!header.type || header.shape.empty()) return {};
  if (header.column_major) std::ranges::reverse(header.shape);
  header.shape.front() = 1;
  const Array slab = read_samples(file, header.data_offset, header.shape, *header.type);
  return header.column_major ? from_column_major(slab) : slab;
}

Array read_npy(const InputFile& file, const Source& /*source*/) {
  return decode_npy(file, file.bytes(), file.size());
}

void write_npy(const std::string& path, const Array& array) {
  std::string header = fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({},), }}",
                                   is_big_endian_host ? '>' : '<', array.is_complex() ? 'c' : 'f',
                                   array.type().bytes(), fmt::join(array.shape(), ", "));
  header.append(63 - (header.size() + 10) % 64, ' ').push_back('\n');
  OutputFile file(path);
  file.append(npy_magic);
  file.append(
      std::string{1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)});
  file.append(header);
  file.append(array.bytes());
  file.commit();
}

}  // namespace fftscope
