#pragma once

#include <string>
#include <string_view>

namespace fftscope {

/// The address of `symbol` in one of our own optional libraries, which lie beside the core library and
/// stay loaded once opened. Throws EngineError, starting with `description`, if it cannot be loaded.
void* module_symbol(std::string_view module, const char* symbol, std::string_view description);

/// Where that library lies. Throws the same if it is missing.
std::string module_path(std::string_view module, std::string_view description);

std::string path_beside_core(std::string_view name);

}  // namespace fftscope
