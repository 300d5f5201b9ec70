#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>

#include "core/capture/metadata_json.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/hdf5_types.hpp"
#include "core/formats/nesting.hpp"
#include "core/formats/samples.hpp"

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

/// Cluster file systems often have no locks, and a file that is only read needs none. But if this
/// process has the file open already, as with h5py, HDF5 insists on the locking that it was opened with.
hid_t open_unlocked(const std::string& path) {
  const Hdf5Id access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);
  choose_hdf5_driver(access, path);
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, access);
  const bool is_open_here = file < 0 && hdf5_complaint().find("locking") != std::string::npos;
  return is_open_here ? H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT) : file;
}

/// HDF5 reports a structure of a later release as if it were a damaged one.
bool is_too_new(const std::string& complaint) {
  return complaint.find("version number") != std::string::npos;
}

constexpr const char* too_new_obstacle =
    "it needs a later HDF5 than this build's, so save it with libver='v110', and any complex values as a "
    "pair of fields";

/// A virtual dataset opens its source files as soon as it is asked for its shape.
bool is_stored_elsewhere(hid_t dataset) {
  const Hdf5Id creation(H5Dget_create_plist(dataset));
  return H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0;
}

/// Whether the dataset has no fill value. HDF5 then leaves the memory for unwritten parts uninitialised.
bool is_never_filled(hid_t creation) {
  H5D_fill_time_t time{};
  H5D_fill_value_t value{};
  H5Pget_fill_time(creation, &time);
  H5Pfill_value_defined(creation, &value);
  return time == H5D_FILL_TIME_NEVER || value == H5D_FILL_VALUE_UNDEFINED;
}

Shape extent_of(hid_t dataset) {
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  const Hdf5Id space(H5Dget_space(dataset));
  if (H5Sget_simple_extent_type(space) == H5S_NULL) return {0};
  return {lengths.begin(),
          lengths.begin() + std::max(0, H5Sget_simple_extent_dims(space, lengths.data(), nullptr))};
}

/// How much of a dataset has been written. One that is not in chunks counts as a single one.
struct WrittenChunks {
  Index written = 0;
  Index all = 1;
  /// Those that were written are the first ones, as after a program that stopped. A sparse array has them
  /// anywhere.
  bool is_only_the_start = true;
};

WrittenChunks written_chunks(hid_t dataset, hid_t creation) {
  if (H5Pget_layout(creation) != H5D_CHUNKED) return {H5Dget_storage_size(dataset) > 0 ? 1 : 0};
  std::array<hsize_t, H5S_MAX_RANK> lengths{};
  H5Pget_chunk(creation, H5S_MAX_RANK, lengths.data());
  Shape counts = extent_of(dataset);
  for (std::size_t axis = 0; axis < counts.size(); ++axis)
    counts[axis] = divide_up(counts[axis], std::max<Index>(1, static_cast<Index>(lengths.at(axis))));
  const Index all = element_count(counts);
  hsize_t count = all;
  H5Dget_num_chunks(dataset, Hdf5Id(H5Dget_space(dataset)), &count);
  const auto written = static_cast<Index>(count);
  const auto is_written = [&](Index chunk) {
    const Shape place = unravel(chunk, counts);
    std::array<hsize_t, H5S_MAX_RANK> corner{};
    std::transform(place.begin(), place.end(), lengths.begin(), corner.begin(), std::multiplies<>());
    unsigned filters = 0;
    haddr_t address = HADDR_UNDEF;
    hsize_t bytes = 0;
    H5Dget_chunk_info_by_coord(dataset, corner.data(), &filters, &address, &bytes);
    return address != HADDR_UNDEF;
  };
  if (written == 0 || written >= all) return {written, all};
  // HDF5 1.10 walks through all chunks to find one, so only the ends of both parts are looked at.
  return {written, all,
          is_written(0) && is_written(written - 1) && !is_written(written) && !is_written(all - 1)};
}

/// Warns of chunks that were never written. Such an array may be sparse by design, so it is read, and can be
/// converted.
Array with_unwritten_part(const Array& values, const WrittenChunks& chunks, hid_t creation,
                          const std::string& subject) {
  if (chunks.written >= chunks.all) return values;
  H5D_fill_value_t fill{};
  H5Pfill_value_defined(creation, &fill);
  const bool seems_unfinished = chunks.is_only_the_start && fill != H5D_FILL_VALUE_USER_DEFINED;
  return with_warning(seems_unfinished ? with_attribute(values, {unwritten_end_name}) : values,
                      chunks.written == 0
                          ? subject + " was never written, so it holds only its fill value."
                          : fmt::format("{} has its fill value in {} of {} chunks, which were never written.",
                                        subject, chunks.all - chunks.written, chunks.all));
}

}  // namespace

Hdf5Reader::Hdf5Reader(const InputFile& file)
    : file_(file),
      lock_(lock_hdf5()),
      links_(refusing_external_links()),
      id_(opened(open_unlocked(file.path()))) {}

void Hdf5Reader::check(std::int64_t status) const {
  if (status >= 0) return;
  const std::string complaint = hdf5_complaint();
  if (is_too_new(complaint)) file_.refuse(fmt::format("cannot be read: {}", too_new_obstacle));
  if (complaint.find("already open for write") != std::string::npos)
    file_.refuse(
        "is still open for writing: close it in the program that writes it, or run h5clear -s on it");
  file_.refuse_damaged(complaint);
}

Hdf5Id Hdf5Reader::opened(hid_t id) const {
  check(id);
  return Hdf5Id(id);
}

Hdf5Id Hdf5Reader::dataset(const std::string& path) const {
  Hdf5Id found = opened(H5Dopen2(id_, path.c_str(), links_));
  if (is_stored_elsewhere(found))
    file_.refuse(
        fmt::format("keeps {} in other files, which are never opened: copy it in with h5repack", path));
  return found;
}

std::vector<std::string> Hdf5Reader::all_paths() const {
  std::vector<std::string> paths;
  const auto collect = [](hid_t /*group*/, const char* path, const H5L_info_t* link, void* list) {
    if (link->type != H5L_TYPE_SOFT) static_cast<std::vector<std::string>*>(list)->emplace_back(path);
    return std::ranges::count(std::string_view(path), '/') > max_nesting ? 1 : 0;
  };
  const herr_t stopped = H5Lvisit(id_, H5_INDEX_NAME, H5_ITER_INC, collect, &paths);
  check(stopped);
  if (stopped > 0) file_.refuse(nesting_complaint("groups") + ": name the dataset by its whole path");
  return paths;
}

std::vector<Variable> Hdf5Reader::datasets() const {
  std::vector<Variable> variables;
  for (const std::string& name : all_paths()) {
    if (auto found = variable(name)) variables.push_back(std::move(*found));
  }
  return variables;
}

std::optional<Variable> Hdf5Reader::variable(const std::string& path) const {
  H5L_info_t link{};
  if (H5Lget_info(id_, path.c_str(), &link, links_) < 0) return std::nullopt;
  if (link.type == H5L_TYPE_EXTERNAL)
    return Variable{.name = path,
                    .obstacle = "it is a link to another file, which is never followed, so open that file"};
  const Hdf5Id object(H5Oopen(id_, path.c_str(), links_));
  if (object < 0 && is_too_new(hdf5_complaint())) return Variable{.name = path, .obstacle = too_new_obstacle};
  if (object < 0 && link.type == H5L_TYPE_SOFT) return std::nullopt;
  check(object);
  if (H5Iget_type(object) != H5I_DATASET) return std::nullopt;
  if (is_stored_elsewhere(object))
    return Variable{
        .name = path,
        .obstacle = "its values are in other files, which are never opened, so copy it in with h5repack"};
  const Hdf5Id type = opened(H5Dget_type(object));
  Shape shape = extent_of(object);
  if (path.ends_with("/data") && has_members(type, {"head", "traj", "data"}))
    return Variable{path, shape, std::string(ismrmrd_type)};
  if (const auto element = Hdf5Element::of(type)) {
    shape.insert(shape.end(), element->lengths.begin(), element->lengths.end());
    return Variable{path, shape, element->name};
  }
  const std::string obstacle = obstacle_in_type(type);
  return obstacle.empty() ? std::nullopt : std::optional(Variable{path, shape, "", obstacle});
}

Array Hdf5Reader::array(const std::string& path) const {
  const Hdf5Id values = dataset(path);
  const Hdf5Id type = opened(H5Dget_type(values));
  const auto element = Hdf5Element::of(type);
  if (!element) file_.refuse(fmt::format("has no numbers in {}: name another dataset", path));

  Shape shape = extent_of(values);
  const double needed = static_cast<double>(element_count(shape)) * static_cast<double>(H5Tget_size(type));
  shape.insert(shape.end(), element->lengths.begin(), element->lengths.end());
  const Hdf5Id creation(H5Dget_create_plist(values));
  const auto stored = std::min(static_cast<Index>(H5Dget_storage_size(values)), file_.size());
  // HDF5 stores nothing for a dataset or a chunk until it is written.
  if (needed > stored && stored > 0 && H5Pget_layout(creation) != H5D_CHUNKED)
    file_.refuse_damaged(fmt::format("{} needs {:.0f} bytes, and it has {}", path, needed, stored));
  const Index bytes = element_count(shape) * element->sample.bytes();
  require_memory(static_cast<double>(bytes), "Reading " + file_.name());
  const Storage samples = allocate_host(bytes);
  if (needed > stored && is_never_filled(creation)) std::fill_n(samples.get(), bytes, std::byte{});
  if (bytes > 0 && H5Dread(values, element->memory_type, H5S_ALL, H5S_ALL, H5P_DEFAULT, samples.get()) < 0)
    file_.refuse(
        fmt::format("cannot be read ({}): save it again, uncompressed or with gzip", hdf5_complaint()));
  Array result = decode_samples(samples, 0, shape, element->sample);
  if (element->name != element->sample.name()) result = result.with_metadata({.stored_as = element->name});
  if (const auto json = text(path, metadata_attribute)) result = with_saved_metadata(result, file_, *json);
  if (bytes == 0) return result;
  return with_unwritten_part(result, written_chunks(values, creation), creation,
                             fmt::format("In {}, {}", short_name(file_.name()), path));
}

bool Hdf5Reader::has_attribute(const std::string& path, const char* name) const {
  return H5Aexists_by_name(id_, path.c_str(), name, links_) > 0;
}

std::string Hdf5Reader::one_string(hid_t type, const std::function<int(void*)>& read) const {
  if (H5Tis_variable_str(type) > 0) {
    char* value = nullptr;
    check(read(static_cast<void*>(&value)));
    const std::unique_ptr<char, herr_t (*)(void*)> owner(value, H5free_memory);
    return value != nullptr ? value : "";
  }
  if (H5Tget_size(type) > static_cast<std::size_t>(file_.size()))
    file_.refuse_damaged("a text is longer than the file");
  std::string value(H5Tget_size(type), '\0');
  check(read(value.data()));
  return value.substr(0, value.find('\0'));
}

std::optional<std::string> Hdf5Reader::text(const std::string& path, const char* name) const {
  if (!has_attribute(path, name)) return std::nullopt;
  const Hdf5Id attribute = opened(H5Aopen_by_name(id_, path.c_str(), name, H5P_DEFAULT, links_));
  const Hdf5Id type = opened(H5Aget_type(attribute));
  if (H5Tget_class(type) != H5T_STRING || H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute))) != 1)
    return std::nullopt;
  return one_string(type, [&](void* target) { return H5Aread(attribute, type, target); });
}

std::string Hdf5Reader::text_dataset(const std::string& path) const {
  const Hdf5Id values = dataset(path);
  const Hdf5Id type = opened(H5Dget_type(values));
  if (H5Tget_class(type) != H5T_STRING || element_count(extent_of(values)) != 1)
    file_.refuse_damaged(path + " is not one text");
  return one_string(
      type, [&](void* target) { return H5Dread(values, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, target); });
}

std::vector<std::string> Hdf5Reader::children(const std::string& path) const {
  std::vector<std::string> names;
  const auto collect = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  const Hdf5Id object(H5Oopen(id_, path.c_str(), links_));
  if (object >= 0 && H5Iget_type(object) == H5I_GROUP)
    check(H5Literate(object, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
  return names;
}

std::vector<std::string> Hdf5Reader::references(const std::string& path) const {
  std::vector<std::string> paths;
  const Hdf5Id object(H5Oopen(id_, path.c_str(), links_));
  if (object < 0 || H5Iget_type(object) != H5I_DATASET || is_stored_elsewhere(object) ||
      H5Tequal(Hdf5Id(H5Dget_type(object)), H5T_STD_REF_OBJ) <= 0)
    return paths;
  if (element_count(extent_of(object)) > file_.size())
    file_.refuse_damaged(path + " has more references than the file has bytes");
  std::vector<hobj_ref_t> targets(element_count(extent_of(object)));
  check(H5Dread(object, H5T_STD_REF_OBJ, H5S_ALL, H5S_ALL, H5P_DEFAULT, targets.data()));
  // H5Rget_name would search the whole file for each.
  for (const std::string& name : path_of_reference_.empty() ? all_paths() : std::vector<std::string>()) {
    H5L_info_t link{};
    check(H5Lget_info(id_, name.c_str(), &link, links_));
    if (hobj_ref_t own{};
        link.type == H5L_TYPE_HARD && H5Rcreate(&own, id_, name.c_str(), H5R_OBJECT, -1) >= 0)
      path_of_reference_.emplace(own, name);
  }
  for (const hobj_ref_t target : targets) {
    if (!path_of_reference_.contains(target))
      file_.refuse_damaged(path + " has a reference that leads nowhere");
    paths.push_back(path_of_reference_.at(target));
  }
  return paths;
}

}  // namespace fftscope
