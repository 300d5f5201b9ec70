#pragma once

#include <mutex>
#include <utility>

#include "core/array/array.hpp"
#include "core/io/input_file.hpp"

namespace fftscope {

/// HDF5 is not thread-safe in every build, and matio calls it too.
std::unique_lock<std::mutex> lock_hdf5();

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

  [[nodiscard]] std::vector<Variable> datasets() const;
  [[nodiscard]] Array array(const std::string& path) const;
  /// An attribute that is one string.
  [[nodiscard]] std::optional<std::string> text(const std::string& path, const char* name) const;

 private:
  [[nodiscard]] Hdf5Id opened(std::int64_t id) const;

  const InputFile& file_;
  std::unique_lock<std::mutex> lock_;
  Hdf5Id links_;
  Hdf5Id id_;
};

/// Builds a file in memory, because HDF5 does not recover from a full disk.
class Hdf5Writer {
 public:
  Hdf5Writer();

  void add_group(const std::string& path);
  /// Complex values as h5py has them. Missing groups are made.
  void add_array(const std::string& path, const Array& array);
  void add_text(const std::string& path, const char* name, const std::string& value);
  void save(const std::string& target);

 private:
  std::unique_lock<std::mutex> lock_;
  Hdf5Id links_;
  Hdf5Id id_;
};

}  // namespace fftscope
