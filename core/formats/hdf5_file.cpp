#include "core/formats/hdf5_file.hpp"

#include <hdf5.h>

#include <filesystem>

#include "core/formats/format_module.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/hdf5_conventions.hpp"

namespace fftscope {

static_assert(std::is_same_v<hid_t, std::int64_t>);

std::unique_lock<std::mutex> lock_hdf5() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  H5PLset_loading_state(0);
  return lock;
}

void choose_hdf5_driver(hid_t access, const std::string& path) {
  // The default driver insists on resolving a link such as /proc/self/fd/3 to a name.
  std::error_code is_unnamed;
  if (std::filesystem::canonical(path, is_unnamed).empty()) H5Pset_fapl_stdio(access);
}

Hdf5Id::~Hdf5Id() {
  if (id_ > 0) H5Idec_ref(id_);
}

Array read_hdf5(const InputFile& file, const Source& source) {
  const Hdf5Reader reader(file);
  Source wanted = source;
  // A dataset or a group may itself be called raw.
  const bool is_name = reader.variable(source.variable) || !reader.children(source.variable).empty();
  const bool keeps_stored_values = !is_name && wanted.take_flag("raw");
  const bool wants_trajectory = !is_name && wanted.take_flag("trajectory");
  const auto named = wanted.variable.empty() ? std::nullopt : reader.variable(wanted.variable);
  const Variable chosen = chosen_variable(wanted, named ? std::vector{*named} : reader.datasets());
  Array values = chosen.type != Hdf5Reader::ismrmrd_type
                     ? conventional_values(reader, chosen.name, keeps_stored_values)
                     : ismrmrd_library.open_for(file.name())
                           .read_group(reader, chosen.name.substr(
                                                   0, chosen.name.size() - std::string_view("/data").size()));
  if (wants_trajectory && !values.metadata().trajectory)
    file.refuse("holds no trajectory: leave out ::trajectory");
  return wants_trajectory ? *values.metadata().trajectory : values;
}

void write_hdf5(const std::string& path, const Array& array) {
  Hdf5Writer writer(path);
  writer.add_array("data", array);
  writer.commit();
}

}  // namespace fftscope
