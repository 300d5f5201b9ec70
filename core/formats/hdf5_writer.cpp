#include <hdf5.h>

#include "core/capture/metadata_json.hpp"
#include "core/formats/hdf5_file.hpp"

namespace fftscope {
namespace {

/// More than HDF5's own records of one addition take.
constexpr Index spare_bytes = Index{1} << 18;

Hdf5Id creating_groups() {
  Hdf5Id creation(H5Pcreate(H5P_LINK_CREATE));
  H5Pset_create_intermediate_group(creation, 1);
  return creation;
}

Hdf5Id hdf5_type(ElementType type) {
  const hid_t part = type.precision == Precision::f32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  if (type.field == Field::real) return Hdf5Id(H5Tcopy(part));
  Hdf5Id pair(H5Tcreate(H5T_COMPOUND, type.bytes()));
  H5Tinsert(pair, "r", 0, part);
  H5Tinsert(pair, "i", type.component_bytes(), part);
  return pair;
}

}  // namespace

template <class Status>
Status Hdf5Writer::checked(Status status) const {
  if (status < 0) refuse_write(target_);
  return status;
}

Hdf5Writer::Hdf5Writer(const std::string& target) : target_(target), file_(target) {
  // Only a trial, since HDF5 empties the file first.
  file_.draft().reserve(0, spare_bytes);
  const auto lock = lock_hdf5();
  const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);
  choose_hdf5_driver(access, file_.path());
  id_ = checked(H5Fcreate(file_.path().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

Hdf5Writer::~Hdf5Writer() {
  const auto lock = lock_hdf5();
  if (id_ > 0) H5Fclose(id_);
}

std::unique_lock<std::mutex> Hdf5Writer::begin_adding(Index bytes) {
  auto lock = lock_hdf5();
  hsize_t size = 0;
  checked(H5Fget_filesize(id_, &size));
  if (const Index needed = static_cast<Index>(size) + bytes + spare_bytes; needed > reserved_bytes_) {
    file_.draft().reserve(reserved_bytes_, needed - reserved_bytes_);
    reserved_bytes_ = needed;
  }
  return lock;
}

void Hdf5Writer::reserve(Index bytes) { const auto lock = begin_adding(bytes); }

void Hdf5Writer::add_group(const std::string& path) {
  const auto lock = begin_adding(0);
  if (H5Lexists(id_, path.c_str(), H5P_DEFAULT) > 0) return;
  const Hdf5Id group(checked(H5Gcreate2(id_, path.c_str(), creating_groups(), H5P_DEFAULT, H5P_DEFAULT)));
}

Index Hdf5Writer::place_dataset(const std::string& path, const Array& array) {
  const auto lock = begin_adding(std::ssize(array.bytes()));
  const std::vector<hsize_t> lengths(array.shape().begin(), array.shape().end());
  const Hdf5Id space(H5Screate_simple(array.rank(), lengths.data(), nullptr));
  const Hdf5Id creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
  const Hdf5Id dataset(checked(H5Dcreate2(id_, path.c_str(), hdf5_type(array.type()), space,
                                          creating_groups(), creation, H5P_DEFAULT)));
  return static_cast<Index>(H5Dget_offset(dataset));
}

void Hdf5Writer::add_array(const std::string& path, const Array& array) {
  // HDF5 only lays the values out. So it never meets a failure to write them, and its lock is free meanwhile.
  file_.draft().write_at(place_dataset(path, array), array.bytes());
  add_text(path, metadata_attribute, metadata_to_json(array.metadata()));
}

void Hdf5Writer::add_text(const std::string& path, const char* name, const std::string& value) {
  const auto lock = begin_adding(std::ssize(value));
  const Hdf5Id type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  const Hdf5Id space(H5Screate(H5S_SCALAR));
  const Hdf5Id attribute(checked(
      H5Acreate_by_name(id_, path.c_str(), name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
  const char* characters = value.c_str();
  checked(H5Awrite(attribute, type, &characters));
}

void Hdf5Writer::commit() {
  hsize_t size = 0;
  {
    const auto lock = lock_hdf5();
    checked(H5Fflush(id_, H5F_SCOPE_GLOBAL));
    checked(H5Fget_filesize(id_, &size));
    checked(H5Fclose(std::exchange(id_, -1)));
  }
  file_.draft().truncate(static_cast<Index>(size));
  file_.commit();
}

}  // namespace fftscope
