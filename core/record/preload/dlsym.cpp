/// Programs that look their FFT functions up by name, as JAX, Julia and ctypes do, are recorded too.

#include <dlfcn.h>

#include "core/record/preload/link.hpp"
#include "core/record/preload/python.hpp"
#include "core/record/preload/stand_in.hpp"

namespace fftscope::record {
namespace {

/// Whether a search of the global scope would find only the recorder's function.
[[gnu::noinline]] bool is_missing(void* handle, const char* name, const void* caller) {
  const Module module = module_of(caller);
  if (handle == RTLD_NEXT)
    return comes_before(module, own_module()) && definition_for(nullptr, name) == nullptr;
  return definition_for(module, name) == nullptr;
}

/// Fails as the C library does, with a message for dlerror.
[[gnu::noinline]] void* failed_lookup(const char* name) {
  void* found = system_dlsym()(RTLD_NEXT, name);
  asm volatile("");  // After a tail call, the search would start at the program.
  return found;
}

[[gnu::noinline]] void* lookup_in_library(void* handle, const char* name) try {
  void* found = system_dlsym()(handle, name);
  if (found == nullptr) return nullptr;
  // The handle of the program itself searches the global scope.
  if (module_of(found) == own_module()) found = failed_lookup(name);
  return found != nullptr ? stand_in_for(Function::at(found, name)) : nullptr;
} catch (const std::bad_alloc&) {
  count_unseen_process();
  return system_dlsym()(handle, name);
}

/// A library has been opened, and none of its functions has been called yet.
[[gnu::noinline]] void prepare_new_library(const char* name) try {
  if (board() == nullptr || is_inside_library()) return;
  clear_weak_references();
  hook_python_before(name);
} catch (const std::bad_alloc&) {
  count_unseen_process();
}

[[gnu::constructor]] void prepare_program() {
  board();
  clear_weak_references();
}

}  // namespace
}  // namespace fftscope::record

FFTSCOPE_EXPORTED void* dlsym(void* handle, const char* name) noexcept {
  using namespace fftscope::record;
  const bool is_of_library = handle != RTLD_NEXT && handle != RTLD_DEFAULT;
  if (is_of_library) prepare_new_library(name);
  if (is_intercepted(name)) {
    if (is_of_library) return lookup_in_library(handle, name);
    if (is_missing(handle, name, __builtin_return_address(0))) return failed_lookup(name);
  }
  // This must be a tail call, since dlsym takes its scope from the address that it returns to.
  return system_dlsym()(handle, name);
}
