#include "core/record/preload/loader.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstring>
#include <span>
#include <vector>

#include "core/record/preload/registry.hpp"

namespace fftscope::record {
namespace {

/// The tables by which a module refers to symbols.
class DynamicSection {
 public:
  DynamicSection(std::uintptr_t base, const ElfW(Dyn) * entries) : base_(base), entries_(entries) {}
  explicit DynamicSection(Module module) : DynamicSection(module->l_addr, module->l_ld) {}

  [[nodiscard]] std::string_view soname() const {
    return value(DT_SONAME) != 0 ? text(value(DT_SONAME)) : std::string_view();
  }

  /// Calls `use` with each relocation that names a symbol, and that symbol.
  template <class Use>
  void for_each_reference(const Use& use) const {
    const auto relocations = [&](int start, int bytes) {
      return std::span(table<ElfW(Rela)>(start), value(bytes) / sizeof(ElfW(Rela)));
    };
    const auto* symbols = table<ElfW(Sym)>(DT_SYMTAB);
    for (const auto& group : {relocations(DT_RELA, DT_RELASZ).subspan(value(DT_RELACOUNT)),
                              relocations(DT_JMPREL, DT_PLTRELSZ)}) {
      for (const ElfW(Rela) & relocation : group) {
        if (const std::size_t index = ELF64_R_SYM(relocation.r_info); index != 0)
          use(relocation, symbols[index]);
      }
    }
  }

  [[nodiscard]] const char* text(std::size_t offset) const { return table<char>(DT_STRTAB) + offset; }

  /// Null if the module does not refer to it.
  [[nodiscard]] const ElfW(Sym) * reference_to(const char* name) const {
    const ElfW(Sym)* found = nullptr;
    for_each_reference([&, names = text(0)](const ElfW(Rela)& /*relocation*/, const ElfW(Sym) & symbol) {
      if (std::strcmp(names + symbol.st_name, name) == 0) found = &symbol;
    });
    return found;
  }

  /// That of the library that the module was linked to; null if that has no versions.
  [[nodiscard]] const char* version_of(const ElfW(Sym) & symbol) const {
    const auto* numbers = table<ElfW(Versym)>(DT_VERSYM);
    const auto* file = table<ElfW(Verneed)>(DT_VERNEED);
    for (std::size_t i = 0; i < value(DT_VERNEEDNUM) && numbers != nullptr; ++i) {
      const auto* version = advanced<ElfW(Vernaux)>(file, file->vn_aux);
      for (int j = 0; j < file->vn_cnt; ++j, version = advanced<ElfW(Vernaux)>(version, version->vna_next)) {
        if (version->vna_other == numbers[&symbol - table<ElfW(Sym)>(DT_SYMTAB)])
          return text(version->vna_name);
      }
      file = advanced<ElfW(Verneed)>(file, file->vn_next);
    }
    return nullptr;
  }

 private:
  template <class Entry>
  static const Entry* advanced(const void* from, std::size_t bytes) {
    return reinterpret_cast<const Entry*>(static_cast<const char*>(from) + bytes);
  }

  [[nodiscard]] std::uintptr_t value(int tag) const {
    for (const ElfW(Dyn)* entry = entries_; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
  }

  /// The loader has added the base to some of these addresses, and not to others.
  template <class Entry>
  [[nodiscard]] const Entry* table(int tag) const {
    const std::uintptr_t address = value(tag);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<const Entry*>(address != 0 && address < base_ ? base_ + address : address);
  }

  std::uintptr_t base_;
  const ElfW(Dyn) * entries_;
};

struct LoadedModule {
  Module module = nullptr;
  /// The pages that the loader made read-only once it had filled them in.
  std::uintptr_t locked_from = 0;
  std::uintptr_t locked_to = 0;
};

std::vector<LoadedModule> loaded_modules() {
  std::vector<dl_phdr_info> all;
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* list) {
        static_cast<std::vector<dl_phdr_info>*>(list)->push_back(*info);
        return 0;
      },
      &all);
  const std::uintptr_t page = getpagesize();
  std::vector<LoadedModule> modules;
  for (const dl_phdr_info& info : all) {
    LoadedModule loaded;
    for (const ElfW(Phdr) & segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
      const std::uintptr_t start = info.dlpi_addr + segment.p_vaddr;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      if (segment.p_type == PT_DYNAMIC) loaded.module = module_of(reinterpret_cast<const void*>(start));
      if (segment.p_type == PT_GNU_RELRO) {
        loaded.locked_from = start / page * page;
        loaded.locked_to = (start + segment.p_memsz) / page * page;
      }
    }
    if (loaded.module != nullptr) modules.push_back(loaded);
  }
  return modules;
}

/// Leaves no error behind for the program's dlerror.
void* look_up(void* scope, const char* name, const char* version) {
  void* found = version != nullptr ? dlvsym(scope, name, version) : system_dlsym()(scope, name);
  if (found == nullptr) dlerror();
  return found;
}

void* look_up_beside(Module module, const char* name, const char* version) {
  const bool is_program = module->l_name[0] == '\0';
  void* library = is_program ? nullptr : dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD);
  void* found = library != nullptr ? look_up(library, name, version) : nullptr;
  if (library != nullptr) dlclose(library);
  return module_of(found) != own_module() ? found : nullptr;
}

void clear_slot(const LoadedModule& loaded, void** slot) {
  const auto address = reinterpret_cast<std::uintptr_t>(slot);
  const std::size_t size = getpagesize();
  void* page = reinterpret_cast<char*>(slot) - address % size;
  const bool is_locked = address >= loaded.locked_from && address < loaded.locked_to;
  if (is_locked && mprotect(page, size, PROT_READ | PROT_WRITE) != 0) return;
  *slot = nullptr;
  if (is_locked) mprotect(page, size, PROT_READ);
}

dl_phdr_info first_module_info() {
  dl_phdr_info first{};
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* result) {
        *static_cast<dl_phdr_info*>(result) = *info;
        return 1;
      },
      &first);
  return first;
}

}  // namespace

Module module_of(const void* address) {
  Dl_info info{};
  link_map* module = nullptr;
  return dladdr1(address, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0 ? module : nullptr;
}

Module own_module() {
  static const Module own = module_of(reinterpret_cast<const void*>(&system_dlsym));
  return own;
}

bool comes_before(Module a, Module b) {
  while (b != nullptr && b->l_prev != a) b = b->l_prev;
  return a != nullptr && b != nullptr;
}

std::string path_of(Module module) {
  if (module->l_name[0] == '/') return module->l_name;
  std::array<char, PATH_MAX> path{};
  return realpath(module->l_name[0] != '\0' ? module->l_name : "/proc/self/exe", path.data()) != nullptr
             ? path.data()
             : module->l_name;
}

std::string_view soname_of(Module module) { return DynamicSection(module).soname(); }

std::uint64_t unload_count() { return first_module_info().dlpi_subs; }

Dlsym system_dlsym() {
  static Dlsym found = nullptr;
  for (const char* version : {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"}) {
    if (found == nullptr) found = reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", version));
  }
  return found;
}

void* definition_for(Module module, const char* name) {
  if (module == nullptr) return look_up(RTLD_NEXT, name, nullptr);
  const DynamicSection section(module);
  const ElfW(Sym)* reference = section.reference_to(name);
  const char* version = reference != nullptr ? section.version_of(*reference) : nullptr;
  void* global = look_up(RTLD_NEXT, name, version);
  // Python loads its libraries with local scope, which RTLD_NEXT does not search.
  void* local = look_up_beside(module, name, version);
  // A library that became global only later was not there when the module was bound.
  const bool came_later = local != nullptr && comes_before(module, module_of(global)) &&
                          comes_before(module_of(local), module_of(global));
  return global == nullptr || came_later ? local : global;
}

void* definition_called_from(Module module, const char* name) {
  const auto if_referred_to_by = [&](Module other) {
    return other != nullptr && DynamicSection(other).reference_to(name) != nullptr
               ? definition_for(other, name)
               : nullptr;
  };
  if (void* own = if_referred_to_by(module)) return own;
  if (void* own = definition_for(module, name)) return own;
  const std::vector<LoadedModule> modules = loaded_modules();
  for (const LoadedModule& loaded : modules) {
    if (void* found = if_referred_to_by(loaded.module)) return found;
  }
  for (const LoadedModule& loaded : modules) {
    if (void* found = symbol_beside(loaded.module, name)) return found;
  }
  return nullptr;
}

void* symbol_beside(Module module, const char* name) { return look_up_beside(module, name, nullptr); }

void clear_weak_references() {
  static std::atomic<std::uint64_t> loads_seen = 0;
  if (const std::uint64_t loads = first_module_info().dlpi_adds; loads_seen.exchange(loads) == loads) return;
  using Done = Registry<std::pair<Module, std::uint64_t>, bool>;
  const std::uint64_t unloads = unload_count();
  for (const LoadedModule& loaded : loaded_modules()) {
    if (Done::get({loaded.module, unloads})) continue;
    Done::set({loaded.module, unloads}, true);
    const DynamicSection section(loaded.module);
    section.for_each_reference([&](const ElfW(Rela) & relocation, const ElfW(Sym) & symbol) {
      if (ELF64_ST_BIND(symbol.st_info) != STB_WEAK || symbol.st_shndx != SHN_UNDEF) return;
      const char* name = section.text(symbol.st_name);
      if (std::strstr(name, "fft") == nullptr) return;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      auto** slot = reinterpret_cast<void**>(loaded.module->l_addr + relocation.r_offset);
      if (module_of(*slot) == own_module() && definition_for(loaded.module, name) == nullptr)
        clear_slot(loaded, slot);
    });
  }
}

}  // namespace fftscope::record
