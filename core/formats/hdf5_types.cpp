#include "core/formats/hdf5_types.hpp"

#include <hdf5.h>

#include <bit>

#include "core/array/number_format.hpp"
#include "core/formats/byte_order.hpp"

namespace fftscope {
namespace {

std::string member_name(hid_t compound, unsigned member) {
  const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(compound, member), H5free_memory);
  return name ? name.get() : "";
}

std::optional<Hdf5Element> integer_element(hid_t type) {
  if (H5Tget_precision(type) > 64) return std::nullopt;
  const auto kind = H5Tget_sign(type) == H5T_SGN_NONE ? SampleType::Kind::unsigned_integer
                                                      : SampleType::Kind::signed_integer;
  Hdf5Id native(H5Tget_native_type(type, H5T_DIR_ASCEND));
  // Between two byte orders of one size, HDF5 only swaps bytes, and an n-bit number would lose its sign.
  const bool is_big_endian = H5Tget_order(type) == H5T_ORDER_BE;
  H5Tset_order(native, is_big_endian ? H5T_ORDER_BE : H5T_ORDER_LE);
  const SampleType sample{kind, static_cast<int>(H5Tget_size(native)), Field::real, is_big_endian};
  if (!sample.is_supported()) return std::nullopt;
  return Hdf5Element{sample, std::move(native), sample.name()};
}

std::optional<Hdf5Element> float_element(hid_t type) {
  std::size_t exponent_bits = 0;
  std::size_t fraction_bits = 0;
  H5Tget_fields(type, nullptr, nullptr, &exponent_bits, nullptr, &fraction_bits);
  if (exponent_bits > 11 || fraction_bits > 52) return std::nullopt;
  const bool is_single = exponent_bits <= 8 && fraction_bits <= 23;
  const SampleType sample{SampleType::Kind::floating, is_single ? 4 : 8, Field::real, is_big_endian_host};
  const std::string_view short_name = fraction_bits <= 7 ? bfloat16_format.name : float16_format.name;
  return Hdf5Element{sample, Hdf5Id(H5Tcopy(is_single ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE)),
                     fraction_bits <= 10 ? std::string(short_name) : sample.name()};
}

std::optional<Hdf5Element> complex_element(hid_t type) {
  if (H5Tget_nmembers(type) != 2) return std::nullopt;
  const Hdf5Id first(H5Tget_member_type(type, 0));
  const auto part = Hdf5Element::of(first);
  if (!part || !part->lengths.empty() || part->sample.field == Field::complex ||
      H5Tequal(first, Hdf5Id(H5Tget_member_type(type, 1))) <= 0)
    return std::nullopt;
  for (const unsigned real : {0U, 1U}) {
    const std::string names = lower_case(member_name(type, real) + " " + member_name(type, 1 - real));
    if (std::ranges::count(name_list("r i", "re im", "real imag", "real imaginary", "x y"), names) == 0)
      continue;
    SampleType sample = part->sample;
    sample.field = Field::complex;
    Hdf5Id pair(H5Tcreate(H5T_COMPOUND, sample.bytes()));
    H5Tinsert(pair, member_name(type, real).c_str(), 0, part->memory_type);
    H5Tinsert(pair, member_name(type, 1 - real).c_str(), sample.part_bytes, part->memory_type);
    return Hdf5Element{sample, std::move(pair),
                       part->name == part->sample.name() ? sample.name() : part->name};
  }
  return std::nullopt;
}

#if H5_VERSION_GE(2, 0, 0)
std::optional<Hdf5Element> native_complex_element(hid_t type) {
  const auto part = float_element(Hdf5Id(H5Tget_super(type)));
  if (!part) return std::nullopt;
  SampleType sample = part->sample;
  sample.field = Field::complex;
  return Hdf5Element{sample, Hdf5Id(H5Tcomplex_create(part->memory_type)),
                     part->name == part->sample.name() ? sample.name() : part->name};
}
#endif

std::optional<Hdf5Element> array_element(hid_t type) {
  const auto item = Hdf5Element::of(Hdf5Id(H5Tget_super(type)));
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  const int rank = H5Tget_array_dims2(type, lengths.data());
  if (!item || rank < 1) return std::nullopt;
  Shape shape(lengths.begin(), lengths.begin() + rank);
  shape.insert(shape.end(), item->lengths.begin(), item->lengths.end());
  return Hdf5Element{item->sample, Hdf5Id(H5Tarray_create2(item->memory_type, rank, lengths.data())),
                     item->name, shape};
}

}  // namespace

std::optional<Hdf5Element> Hdf5Element::of(hid_t stored_type) {
  switch (H5Tget_class(stored_type)) {
    case H5T_INTEGER: return integer_element(stored_type);
    case H5T_FLOAT: return float_element(stored_type);
    case H5T_ENUM: return of(Hdf5Id(H5Tget_super(stored_type)));  // h5py's bool
    case H5T_COMPOUND: return complex_element(stored_type);
    case H5T_ARRAY: return array_element(stored_type);
#if H5_VERSION_GE(2, 0, 0)
    case H5T_COMPLEX: return native_complex_element(stored_type);
#endif
    default: return std::nullopt;
  }
}

std::string obstacle_in_type(hid_t stored_type) {
  switch (H5Tget_class(stored_type)) {
    case H5T_STRING: return {};
    case H5T_INTEGER:
    case H5T_FLOAT: return "its numbers have more digits than float64 holds, so save them as that";
    case H5T_COMPOUND:
      return "it is a table, or complex of a type that is too wide, so save it as a plain array";
    case H5T_VLEN: return "its rows have different lengths, so pad them to one";
    case H5T_REFERENCE: return "it holds references, so name the array that one leads to";
    default: return "its type is not one of numbers, so save it as float32";
  }
}

bool has_members(hid_t stored_type, std::initializer_list<const char*> names) {
  return H5Tget_class(stored_type) == H5T_COMPOUND && std::ranges::all_of(names, [&](const char* name) {
           return H5Tget_member_index(stored_type, name) >= 0;
         });
}

}  // namespace fftscope
