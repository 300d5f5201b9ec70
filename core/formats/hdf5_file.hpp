#pragma once

#include <map>
#include <mutex>
#include <utility>

#include "core/array/array.hpp"
#include "core/formats/input_file.hpp"

namespace fftscope {

/// HDF5 is not thread-safe in every build, and matio calls it too.
std::unique_lock<std::mutex> lock_hdf5();

/// Lets HDF5 open `path` with these access properties even if it leads to a file that has no name.
void choose_hdf5_driver(std::int64_t access, const std::string& path);

/// Owns one HDF5 identifier of any kind.
class Hdf5Id {
 public:
  explicit Hdf5Id(std::int64_t id) : id_(id) {}
  Hdf5Id(Hdf5Id&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Hdf5Id& operator=(Hdf5Id&&) = delete;
  ~Hdf5Id();

  operator std::int64_t() const { return id_; }  // NOLINT(google-explicit-constructor)

 private:
  std::int64_t id_;
};

/// Reads a file as data alone: it follows no link, storage or filter plugin outside it.
class Hdf5Reader {
 public:
  explicit Hdf5Reader(const InputFile& file);

  /// Everything that could be the data. A soft link is no second array, but can be named.
  [[nodiscard]] std::vector<Variable> datasets() const;
  /// Nothing for a group, for text, or if there is no such path.
  [[nodiscard]] std::optional<Variable> variable(const std::string& path) const;
  [[nodiscard]] Array array(const std::string& path) const;
  /// An attribute that is one string.
  [[nodiscard]] std::optional<std::string> text(const std::string& path, const char* name) const;
  [[nodiscard]] bool has_attribute(const std::string& path, const char* name) const;
  /// A dataset that is one string.
  [[nodiscard]] std::string text_dataset(const std::string& path) const;
  /// The names in a group; none for anything else.
  [[nodiscard]] std::vector<std::string> children(const std::string& path) const;
  /// The paths that a dataset of references leads to; none for anything else.
  [[nodiscard]] std::vector<std::string> references(const std::string& path) const;

  // For formats that lie inside HDF5, and make their own calls.
  [[nodiscard]] const InputFile& file() const { return file_; }
  [[nodiscard]] Hdf5Id dataset(const std::string& path) const;
  /// Throws InputError with HDF5's reason if `status` is negative.
  void check(std::int64_t status) const;

  /// The type of a Variable that is the table of an ISMRMRD scan.
  static constexpr std::string_view ismrmrd_type = "ISMRMRD k-space";

 private:
  [[nodiscard]] Hdf5Id opened(std::int64_t id) const;
  /// The paths of all links but soft ones.
  [[nodiscard]] std::vector<std::string> all_paths() const;
  [[nodiscard]] std::string one_string(std::int64_t type, const std::function<int(void*)>& read) const;

  const InputFile& file_;
  std::unique_lock<std::mutex> lock_;
  Hdf5Id links_;
  Hdf5Id id_;
  /// Filled when the first reference is followed.
  mutable std::map<std::uint64_t, std::string> path_of_reference_;
};

/// Writes each part as it is added, to a draft that replaces the target when it is committed. HDF5 does not
/// recover from a full disk, so it is only ever given space that has been reserved. Throws InputError.
class Hdf5Writer {
 public:
  explicit Hdf5Writer(const std::string& target);
  Hdf5Writer(const Hdf5Writer&) = delete;
  Hdf5Writer& operator=(const Hdf5Writer&) = delete;
  ~Hdf5Writer();

  /// Takes the disk space for that many more bytes of values now.
  void reserve(Index bytes);
  /// These two make the groups that are missing.
  void add_group(const std::string& path);
  /// Complex values as h5py has them.
  void add_array(const std::string& path, const Array& array);
  void add_text(const std::string& path, const char* name, const std::string& value);
  void commit();

 private:
  /// Takes HDF5's lock, and makes room for that many more bytes.
  [[nodiscard]] std::unique_lock<std::mutex> begin_adding(Index bytes);
  [[nodiscard]] Index place_dataset(const std::string& path, const Array& array);
  template <class Status>
  Status checked(Status status) const;

  std::string target_;
  OutputFile file_;
  Index reserved_bytes_ = 0;
  std::int64_t id_ = -1;
};

}  // namespace fftscope
