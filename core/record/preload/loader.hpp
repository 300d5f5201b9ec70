#pragma once

#include <link.h>

#include <cstdint>
#include <string>
#include <string_view>

/// What the dynamic loader would have done without the recorder.
namespace fftscope::record {

/// The program or one of its libraries.
using Module = const link_map*;

/// Null for code that belongs to no file.
Module module_of(const void* address);
Module own_module();
/// Whether `a` was loaded before `b`.
bool comes_before(Module a, Module b);
std::string path_of(Module module);
/// "libcufft.so.12"; empty if it has none.
std::string_view soname_of(Module module);
/// How many libraries have been unloaded, after which addresses can mean something else.
std::uint64_t unload_count();

using Dlsym = void* (*)(void*, const char*) noexcept;
/// The C library's own.
Dlsym system_dlsym();

/// What code in `module` gets if it refers to `name`, of whichever version it was linked to. Null if nothing.
void* definition_for(Module module, const char* name);
/// The same for a call that returns into `module`. After a tail call, another module is the one that refers
/// to the name.
void* definition_called_from(Module module, const char* name);
/// In `module`, or in the libraries that it needs.
void* symbol_beside(Module module, const char* name);

/// A weak reference to a function that only the recorder defines becomes null again, in every module that was
/// loaded since the last call.
void clear_weak_references();

}  // namespace fftscope::record

/// Marks a function that the recorder exports.
#define FFTSCOPE_EXPORTED extern "C" [[gnu::visibility("default")]]
