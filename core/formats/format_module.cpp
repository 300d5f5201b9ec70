#include "core/formats/format_module.hpp"

#include <fmt/format.h>

#include "core/system/module.hpp"

namespace fftscope {

const FormatModule& FormatLibrary::open_for(const std::string& path) const {
  try {
    return *static_cast<const FormatModule*>(
        module_symbol(module, "fftscope_format", "The module for the format of " + path));
  } catch (const EngineError& error) {
    throw InputError(fmt::format("{} Install {}, and build fftscope again.", error.what(), package));
  }
}

Format::Reader FormatLibrary::reader() const {
  return [library = *this](const InputFile& file, const Source& source) {
    return library.open_for(file.name()).read(file, source);
  };
}

Format::Writer FormatLibrary::writer() const {
  return [library = *this](const std::string& path, const Array& array) {
    library.open_for(path).write(path, array);
  };
}

}  // namespace fftscope
