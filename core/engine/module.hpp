#pragma once

#include <string_view>

namespace fftscope {

/// The address of `symbol` in one of our own optional libraries, which lie beside the core library and
/// stay loaded once opened. Throws EngineError, starting with `description`, if it cannot be loaded.
void* module_symbol(std::string_view module, const char* symbol, std::string_view description);

}  // namespace fftscope
