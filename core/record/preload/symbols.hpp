#pragma once

#include <cstdint>
#include <string>

/// Finding the functions that the recorder stands in for, and whoever called it.
namespace fftscope::record {

/// The function of this name that the code at `caller` would have reached without the recorder. `name` must
/// be a literal. Null if the process has none.
void* original(const char* name, const void* caller);

struct Place {
  /// The file of the program or library that holds an address, and the address as that file counts it.
  std::string module;
  std::uint64_t offset = 0;
};
const Place& place_of(const void* address);

/// For a function that the recorder does not stand in for. `library` is from dlopen.
void* symbol_in(void* library, const char* name);
/// The same in the library that holds `address`.
void* symbol_beside(const void* address, const char* name);

}  // namespace fftscope::record

/// Marks a function that the recorder stands in for. The library exports no others.
#define FFTSCOPE_INTERCEPTS extern "C" [[gnu::visibility("default")]]
/// Inside such a function.
#define FFTSCOPE_CALLER __builtin_return_address(0)
