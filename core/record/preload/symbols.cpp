#include "core/record/preload/symbols.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <climits>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include "core/record/preload/per_thread.hpp"

namespace fftscope::record {
namespace {

using Dlsym = void* (*)(void*, const char*) noexcept;

Dlsym system_dlsym() {
  static Dlsym found = nullptr;
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (found == nullptr) found = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return found;
}

const link_map* module_of(const void* address) {
  Dl_info info{};
  link_map* module = nullptr;
  return dladdr1(address, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0 ? module : nullptr;
}

const link_map* own_module() { return module_of(reinterpret_cast<const void*>(&system_dlsym)); }

/// In a library that is loaded, or in those that it needs.
void* symbol_in_file(const char* path, const char* name) {
  void* library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  void* found = library != nullptr ? symbol_in(library, name) : nullptr;
  if (library != nullptr) dlclose(library);
  return found;
}

/// What programs have asked dlsym for, and were given the recorder's in place of.
struct Asked {
  std::mutex mutex;
  std::map<std::string, void*, std::less<>> functions;
};

Asked& asked() {
  static auto* const known = new Asked;
  return *known;
}

void* found_original(const char* name, const void* caller) {
  const auto is_foreign = [](const void* function) {
    return function != nullptr && module_of(function) != own_module();
  };
  {
    const std::scoped_lock lock(asked().mutex);
    if (const auto known = asked().functions.find(name); known != asked().functions.end())
      return known->second;
  }
  if (void* next = system_dlsym()(RTLD_NEXT, name)) return next;
  // Python loads its libraries with local scope, which RTLD_NEXT does not search.
  if (void* own = symbol_beside(caller, name); is_foreign(own)) return own;
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(module->dlpi_name);
        return 0;
      },
      &paths);
  for (const std::string& path : paths) {
    if (void* any = symbol_in_file(path.c_str(), name); is_foreign(any)) return any;
  }
  return nullptr;
}

/// For a program that looks its FFT functions up by name, as JAX does.
[[gnu::noinline]] void* stand_in_for(void* library, const char* name) {
  void* ours = symbol_in_file(own_module()->l_name, name);
  void* theirs = symbol_in(library, name);
  if (ours == nullptr || theirs == nullptr || theirs == ours) return theirs;
  const std::scoped_lock lock(asked().mutex);
  // One stand-in cannot speak for two libraries, so the second is left to itself.
  return asked().functions.try_emplace(name, theirs).first->second == theirs ? ours : theirs;
}

}  // namespace

void* symbol_in(void* library, const char* name) { return system_dlsym()(library, name); }

void* symbol_beside(const void* address, const char* name) {
  const link_map* module = module_of(address);
  return module != nullptr ? symbol_in_file(module->l_name, name) : nullptr;
}

void* original(const char* name, const void* caller) {
  void*& function = per_thread<std::map<std::pair<const char*, const void*>, void*>>()[{name, caller}];
  if (function == nullptr) function = found_original(name, caller);
  return function;
}

const Place& place_of(const void* address) {
  const auto [known, is_new] = per_thread<std::map<const void*, Place>>().try_emplace(address);
  if (const link_map* module = is_new ? module_of(address) : nullptr) {
    std::string path = module->l_name;
    if (path.empty()) {
      path.resize(PATH_MAX);
      path.resize(std::max<ssize_t>(0, readlink("/proc/self/exe", path.data(), path.size())));
    }
    known->second = {path, reinterpret_cast<std::uintptr_t>(address) - module->l_addr};
  }
  return known->second;
}

}  // namespace fftscope::record

FFTSCOPE_INTERCEPTS void* dlsym(void* handle, const char* name) noexcept {
  const std::string_view text = name;
  if (handle != RTLD_NEXT && handle != RTLD_DEFAULT &&
      (text.starts_with("cufft") || text.starts_with("fftw")))
    return fftscope::record::stand_in_for(handle, name);
  // This must be a tail call, since dlsym takes its scope from the address that it returns to.
  return fftscope::record::system_dlsym()(handle, name);
}
