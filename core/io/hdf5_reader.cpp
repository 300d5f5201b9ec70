#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>

#include "core/io/hdf5_file.hpp"
#include "core/io/meaning_json.hpp"
#include "core/io/samples.hpp"

namespace fftscope {
namespace {

/// The innermost reason on HDF5's error stack.
std::string hdf5_complaint() {
  std::string reason = "HDF5 cannot read it";
  H5Ewalk2(
      H5E_DEFAULT, H5E_WALK_DOWNWARD,
      [](unsigned /*depth*/, const H5E_error2_t* error, void* text) {
        *static_cast<std::string*>(text) = error->desc;
        return 0;
      },
      &reason);
  return reason;
}

hid_t refusing_external_links() {
  const hid_t access = H5Pcreate(H5P_DATASET_ACCESS);
  H5Pset_elink_cb(
      access, [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) { return -1; },
      nullptr);
  return access;
}

/// Cluster file systems often have no locks, and a file that is only read needs none.
hid_t open_unlocked(const std::string& path) {
  const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);
  return H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
}

std::optional<SampleType> real_sample_type(hid_t type) {
  const H5T_class_t kind = H5Tget_class(type);
  if (kind == H5T_ENUM) return real_sample_type(Hdf5Id(H5Tget_super(type)));  // h5py's bool
  if ((kind != H5T_FLOAT && kind != H5T_INTEGER) || H5Tget_size(type) > 8) return std::nullopt;
  SampleType sample{.part_bytes = static_cast<int>(H5Tget_size(type)),
                    .big_endian = H5Tget_order(type) == H5T_ORDER_BE};
  if (kind == H5T_INTEGER)
    sample.kind = H5Tget_sign(type) == H5T_SGN_NONE ? SampleType::Kind::unsigned_integer
                                                    : SampleType::Kind::signed_integer;
  return sample.is_supported() ? std::optional(sample) : std::nullopt;
}

std::string member_name(hid_t compound, unsigned member) {
  const std::unique_ptr<char, herr_t (*)(void*)> name(H5Tget_member_name(compound, member), H5free_memory);
  return name ? name.get() : "";
}

/// A dataset's element, and for a complex one which of its two members is the real part.
struct StoredElement {
  SampleType sample;
  unsigned real_member = 0;
};

std::optional<StoredElement> stored_element(hid_t type) {
  if (H5Tget_class(type) != H5T_COMPOUND) {
    const auto sample = real_sample_type(type);
    return sample ? std::optional(StoredElement{*sample}) : std::nullopt;
  }
  if (H5Tget_nmembers(type) != 2) return std::nullopt;
  auto sample = real_sample_type(Hdf5Id(H5Tget_member_type(type, 0)));
  if (!sample || H5Tequal(Hdf5Id(H5Tget_member_type(type, 0)), Hdf5Id(H5Tget_member_type(type, 1))) <= 0)
    return std::nullopt;
  sample->field = Field::complex;
  for (const unsigned real : {0U, 1U}) {
    const std::string names = lower_case(member_name(type, real) + " " + member_name(type, 1 - real));
    if (std::ranges::count(name_list("r i", "re im", "real imag", "real imaginary", "x y"), names) > 0)
      return StoredElement{*sample, real};
  }
  return std::nullopt;
}

/// A virtual dataset opens its source files as soon as it is asked for its shape.
bool is_stored_elsewhere(hid_t dataset) {
  const Hdf5Id creation(H5Dget_create_plist(dataset));
  return H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0;
}

Shape extent_of(hid_t dataset) {
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  const Hdf5Id space(H5Dget_space(dataset));
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  return {lengths.begin(),
          lengths.begin() + std::max(0, H5Sget_simple_extent_dims(space, lengths.data(), nullptr))};
}

}  // namespace

Hdf5Reader::Hdf5Reader(const InputFile& file)
    : file_(file),
      lock_(lock_hdf5()),
      links_(refusing_external_links()),
      id_(opened(open_unlocked(file.path()))) {}

Hdf5Id Hdf5Reader::opened(hid_t id) const {
  if (id < 0) file_.refuse_damaged(hdf5_complaint());
  return Hdf5Id(id);
}

std::vector<Variable> Hdf5Reader::datasets() const {
  std::vector<std::string> names;
  const auto collect = [](hid_t /*group*/, const char* name, const H5L_info_t* link, void* list) {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (H5Lvisit(id_, H5_INDEX_NAME, H5_ITER_INC, collect, &names) < 0) file_.refuse_damaged(hdf5_complaint());
  std::vector<Variable> variables;
  for (const std::string& name : names) {
    const Hdf5Id object = opened(H5Oopen(id_, name.c_str(), links_));
    if (H5Iget_type(object) != H5I_DATASET) continue;
    if (const auto element = stored_element(Hdf5Id(H5Dget_type(object)))) {
      variables.push_back(
          {name, is_stored_elsewhere(object) ? Shape() : extent_of(object), element->sample.name()});
    }
  }
  return variables;
}

Array Hdf5Reader::array(const std::string& path) const {
  const Hdf5Id dataset = opened(H5Dopen2(id_, path.c_str(), links_));
  if (is_stored_elsewhere(dataset))
    file_.refuse(
        fmt::format("keeps {} in other files, which are never opened: copy it in with h5repack", path));
  const Hdf5Id type = opened(H5Dget_type(dataset));
  const auto element = stored_element(type);
  if (!element) file_.refuse(fmt::format("has no numbers in {}: name another dataset", path));

  const Shape shape = extent_of(dataset);
  const Index bytes = element_count(shape) * element->sample.bytes();
  const bool chunked = H5Pget_layout(Hdf5Id(H5Dget_create_plist(dataset))) == H5D_CHUNKED;
  const auto stored = std::min(static_cast<Index>(H5Dget_storage_size(dataset)), file_.size());
  if (bytes > stored && (!chunked || stored == 0))
    file_.refuse_damaged(fmt::format("{} needs {} bytes, and it has {}", path, bytes, stored));
  require_memory(static_cast<double>(bytes), "Reading " + file_.name());

  const bool complex = element->sample.field == Field::complex;
  const Hdf5Id layout(complex ? H5Tcreate(H5T_COMPOUND, element->sample.bytes()) : H5Tcopy(type));
  for (unsigned part = 0; complex && part < 2; ++part) {
    H5Tinsert(layout, member_name(type, part ^ element->real_member).c_str(),
              std::size_t{part} * element->sample.part_bytes, Hdf5Id(H5Tget_member_type(type, 0)));
  }
  const Storage values = allocate_host(bytes);
  if (bytes > 0 && H5Dread(dataset, layout, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.get()) < 0) {
    file_.refuse(
        fmt::format("cannot be read ({}): save it again, uncompressed or with gzip", hdf5_complaint()));
  }
  const Array result = decode_samples(values, 0, shape, element->sample);
  const auto meaning = text(path, meaning_attribute);
  return meaning ? result.with_meaning(meaning_from_json(*meaning, result)) : result;
}

std::optional<std::string> Hdf5Reader::text(const std::string& path, const char* name) const {
  if (H5Aexists_by_name(id_, path.c_str(), name, links_) <= 0) return std::nullopt;
  const Hdf5Id attribute = opened(H5Aopen_by_name(id_, path.c_str(), name, H5P_DEFAULT, links_));
  const Hdf5Id type = opened(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute))) != 1)
    return std::nullopt;
  if (H5Tis_variable_str(type) > 0) {
    char* value = nullptr;
    if (H5Aread(attribute, type, &value) < 0) file_.refuse_damaged(hdf5_complaint());
    const std::unique_ptr<char, herr_t (*)(void*)> owner(value, H5free_memory);
    return value != nullptr ? value : "";
  }
  std::string value(std::min<std::size_t>(H5Tget_size(type), file_.size()), '\0');
  if (value.size() != H5Tget_size(type) || H5Aread(attribute, type, value.data()) < 0)
    file_.refuse_damaged(hdf5_complaint());
  return value.substr(0, value.find('\0'));
}

}  // namespace fftscope
