#include "core/io/hdf5_file.hpp"

#include <hdf5.h>

#include "core/io/formats.hpp"

namespace fftscope {

static_assert(std::is_same_v<hid_t, std::int64_t>);

std::unique_lock<std::mutex> lock_hdf5() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  H5PLset_loading_state(0);
  return lock;
}

Hdf5Id::~Hdf5Id() {
  if (id_ > 0) H5Idec_ref(id_);
}

Array read_hdf5(const InputFile& file, const Source& source) {
  const Hdf5Reader reader(file);
  return reader.array(chosen_variable(source, reader.datasets()).name);
}

void write_hdf5(const std::string& path, const Array& array) {
  Hdf5Writer writer;
  writer.add_array("data", array);
  writer.save(path);
}

}  // namespace fftscope
