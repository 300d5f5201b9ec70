#pragma once

#include <map>

#include "core/array/array.hpp"
#include "core/formats/input_file.hpp"

namespace fftscope {

class Hdf5Writer;

/// The attributes and arrays of any kind of capture, taken from HDF5 in one go and not yet interpreted.
struct StoredFile {
  enum class Extent { root_attributes, everything };

  /// Throws InputError, even if HDF5 crashes.
  static StoredFile read(const InputFile& file, Extent extent);

  [[nodiscard]] std::optional<std::string> text(const std::string& path, const std::string& name) const;
  /// Empty if there is none.
  [[nodiscard]] Array array(const std::string& path) const;

  /// The attributes, by path and name.
  std::map<std::pair<std::string, std::string>, std::string> texts;
  std::map<std::string, Array> arrays;
};

/// Whether `source` is a capture on disk whose root has this attribute.
bool is_capture_with(const std::string& source, const char* attribute);

/// Writes the root attributes that every capture has: its format, and the version that wrote it.
void mark_as_capture(Hdf5Writer& writer, int format);

}  // namespace fftscope
