#include "core/system/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>

#include "core/array/error.hpp"

namespace fftscope {

std::string path_beside_core(std::string_view name) {
  static const std::filesystem::path core_library = [] {
    static const char anchor = 0;
    Dl_info core{};
    dladdr(&anchor, &core);
    return std::filesystem::absolute(core.dli_fname);
  }();
  return core_library.parent_path() / name;
}

std::string module_path(std::string_view module, std::string_view description) {
  const std::filesystem::path path = path_beside_core(fmt::format("libfftscope-{}.so", module));
  if (!std::filesystem::exists(path)) {
    throw EngineError(
        fmt::format("{} is not part of this build ({} is missing).", description, path.filename().string()));
  }
  return path;
}

void* module_symbol(std::string_view module, const char* symbol, std::string_view description) {
  void* library = dlopen(module_path(module, description).c_str(), RTLD_NOW | RTLD_LOCAL);
  void* address = library != nullptr ? dlsym(library, symbol) : nullptr;
  if (address == nullptr) throw EngineError(fmt::format("{} cannot be loaded: {}.", description, dlerror()));
  return address;
}

}  // namespace fftscope
