#pragma once

#include "core/formats/format_table.hpp"

/// A format whose library is heavy is a module in core/formats/modules, which is optional and opened on first
/// use.
namespace fftscope {

class Hdf5Reader;

/// What a module offers, under the C name `fftscope_format`. What it lacks is null.
struct FormatModule {
  Array (*read)(const InputFile& file, const Source& source) = nullptr;
  void (*write)(const std::string& path, const Array& array) = nullptr;
  /// Many files as one array. `source` names their folder.
  Array (*read_files)(const std::vector<std::string>& paths, const Source& source) = nullptr;
  /// A format that lies in a group of an open HDF5 file.
  Array (*read_group)(const Hdf5Reader& file, const std::string& group) = nullptr;
};

struct FormatLibrary {
  /// Throws InputError, about `path`, that names the package if this build lacks the module.
  [[nodiscard]] const FormatModule& open_for(const std::string& path) const;
  [[nodiscard]] Format::Reader reader() const;
  [[nodiscard]] Format::Writer writer() const;

  std::string_view module;
  /// The Debian package that it is built with.
  std::string_view package;
};

/// In the header of an array whose frames were sorted or cut apart. `::stored` reads them as the file has
/// them.
inline constexpr std::string_view rearranged_key = "Rearranged";

inline constexpr FormatLibrary dicom_library{"dicom", "libgdcm-dev"};
inline constexpr FormatLibrary ismrmrd_library{"ismrmrd", "libismrmrd-dev"};

}  // namespace fftscope
