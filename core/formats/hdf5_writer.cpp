#include <hdf5.h>

#include "core/capture/metadata_json.hpp"
#include "core/formats/hdf5_file.hpp"

namespace fftscope {
namespace {

template <class Status>
Status built(Status status) {
  if (status < 0) throw OutOfMemory("HDF5 could not build the file in memory.");
  return status;
}

hid_t creating_groups() {
  const hid_t creation = built(H5Pcreate(H5P_LINK_CREATE));
  built(H5Pset_create_intermediate_group(creation, 1));
  return creation;
}

hid_t create_in_memory() {
  const Hdf5Id access(built(H5Pcreate(H5P_FILE_ACCESS)));
  built(H5Pset_fapl_core(access, std::size_t{1} << 20, false));
  return built(H5Fcreate("/dev/null/fftscope.h5", H5F_ACC_TRUNC, H5P_DEFAULT,
                         access));  // A name that no real file has.
}

Hdf5Id hdf5_type(ElementType type) {
  const hid_t part = type.precision == Precision::f32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  if (type.field == Field::real) return Hdf5Id(built(H5Tcopy(part)));
  Hdf5Id pair(built(H5Tcreate(H5T_COMPOUND, type.bytes())));
  built(H5Tinsert(pair, "r", 0, part));
  built(H5Tinsert(pair, "i", type.component_bytes(), part));
  return pair;
}

}  // namespace

Hdf5Writer::Hdf5Writer() : lock_(lock_hdf5()), links_(creating_groups()), id_(create_in_memory()) {}

void Hdf5Writer::add_group(const std::string& path) {
  const Hdf5Id group(built(H5Gcreate2(id_, path.c_str(), links_, H5P_DEFAULT, H5P_DEFAULT)));
}

void Hdf5Writer::add_array(const std::string& path, const Array& array) {
  require_memory(static_cast<double>(array.bytes().size()), "Writing an HDF5 file");
  const std::vector<hsize_t> lengths(array.shape().begin(), array.shape().end());
  const Hdf5Id space(built(H5Screate_simple(array.rank(), lengths.data(), nullptr)));
  const Hdf5Id type = hdf5_type(array.type());
  const Hdf5Id dataset(built(H5Dcreate2(id_, path.c_str(), type, space, links_, H5P_DEFAULT, H5P_DEFAULT)));
  if (!array.empty()) built(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.bytes().data()));
  add_text(path, metadata_attribute, metadata_to_json(array.metadata()));
}

void Hdf5Writer::add_text(const std::string& path, const char* name, const std::string& value) {
  const Hdf5Id type(built(H5Tcopy(H5T_C_S1)));
  built(H5Tset_size(type, H5T_VARIABLE));
  built(H5Tset_cset(type, H5T_CSET_UTF8));
  const Hdf5Id space(built(H5Screate(H5S_SCALAR)));
  const Hdf5Id attribute(
      built(H5Acreate_by_name(id_, path.c_str(), name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
  const char* characters = value.c_str();
  built(H5Awrite(attribute, type, &characters));
}

void Hdf5Writer::save(const std::string& target) {
  built(H5Fflush(id_, H5F_SCOPE_GLOBAL));
  const auto size = static_cast<std::size_t>(built(H5Fget_file_image(id_, nullptr, 0)));
  const Storage image = allocate_host(size);
  built(H5Fget_file_image(id_, image.get(), size));
  OutputFile file(target);
  file.append({image.get(), size});
  file.commit();
}

}  // namespace fftscope
