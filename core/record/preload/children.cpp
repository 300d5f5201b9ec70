/// A child that is given an environment of its own gets the recorder all the same. These functions may run
/// between vfork and exec, so they keep to the stack.

#include <alloca.h>
#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "core/record/preload/link.hpp"
#include "core/record/preload/loader.hpp"

namespace fftscope::record {
namespace {

using Strings = char* const*;

std::size_t count_of(Strings strings) {
  std::size_t count = 0;
  while (strings != nullptr && strings[count] != nullptr) ++count;
  return count;
}

bool sets(std::string_view entry, std::string_view name) {
  return entry.starts_with(name) && entry.substr(name.size()).starts_with('=');
}

const char* value_in(Strings environment, std::string_view name) {
  for (const char* entry : std::span(environment, count_of(environment))) {
    if (sets(entry, name)) return entry + name.size() + 1;
  }
  return "";
}

/// A program may run fftscope-cli, whose own recorder then takes over.
bool has_recorder(Strings environment) {
  return *value_in(environment, board_variable) != '\0' &&
         (std::strstr(value_in(environment, "LD_PRELOAD"), own_module()->l_name) != nullptr ||
          value_in(environment, board_variable) != board_path());
}

/// Calls `start` with the environment, to which it adds what the recorder needs.
template <class Start>
[[gnu::noinline]] int with_recorder(Strings environment, const Start& start) {
  if (board() == nullptr || has_recorder(environment)) return start(environment);
  struct Addition {
    const char* name;
    const char* kept;
    const char* added;
  };
  const std::array additions{
      Addition{"LD_PRELOAD", value_in(environment, "LD_PRELOAD"), own_module()->l_name},
      Addition{"ASAN_OPTIONS", value_in(environment, "ASAN_OPTIONS"), asan_option},
      Addition{board_variable, "", board_path().data()}};
  const std::span given(environment, count_of(environment));
  auto** entries = static_cast<char**>(alloca((given.size() + additions.size() + 1) * sizeof(char*)));
  char** end =
      std::ranges::remove_copy_if(given, entries, [&](const char* entry) {
        return std::ranges::any_of(additions, [&](const Addition& one) { return sets(entry, one.name); });
      }).out;
  for (const auto& [name, kept, added] : additions) {
    const std::size_t size = std::strlen(name) + std::strlen(kept) + std::strlen(added) + sizeof("=:");
    *end = static_cast<char*>(alloca(size));
    std::snprintf(*end++, size, "%s=%s%s%s", name, kept, *kept != '\0' ? ":" : "", added);
  }
  *end = nullptr;
  return start(entries);
}

struct LibcFunctions {
// NOLINTBEGIN(bugprone-macro-parentheses): NAME is declared.
#define NEXT(NAME) \
  decltype(&::NAME) NAME = reinterpret_cast<decltype(&::NAME)>(system_dlsym()(RTLD_NEXT, #NAME))
  // NOLINTEND(bugprone-macro-parentheses)
  NEXT(execve);
  NEXT(execvpe);
  NEXT(fexecve);
  NEXT(posix_spawn);
  NEXT(posix_spawnp);
  NEXT(system);
  NEXT(popen);
#undef NEXT
};

const LibcFunctions& libc() {
  static const LibcFunctions functions;
  return functions;
}

/// A child of vfork must not look them up, since that takes the loader's lock.
[[gnu::constructor]] void find_libc_functions() { libc(); }

/// Calls `start` with `first` and the arguments up to a null one as an array.
template <class Start>
[[gnu::noinline]] int with_listed(const char* first, va_list& rest, const Start& start) {
  va_list counted;
  va_copy(counted, rest);
  std::size_t count = 1;
  for (const char* word = first; word != nullptr; word = va_arg(counted, const char*)) ++count;
  va_end(counted);
  auto** words = static_cast<char**>(alloca(count * sizeof(char*)));
  words[0] = const_cast<char*>(first);
  for (std::size_t i = 1; i < count; ++i) words[i] = va_arg(rest, char*);
  const int result = start(words);
  va_end(rest);
  return result;
}

/// The C library starts a shell without any of the functions here.
void note_shell() {
  if (!has_recorder(environ)) count_unseen_process();
}

}  // namespace
}  // namespace fftscope::record

// NOLINTBEGIN(cert-dcl50-cpp,readability-inconsistent-declaration-parameter-name)
namespace children = fftscope::record;

FFTSCOPE_EXPORTED int execve(const char* path, char* const* words, char* const* environment) noexcept {
  return children::with_recorder(environment,
                                 [&](auto all) { return children::libc().execve(path, words, all); });
}

FFTSCOPE_EXPORTED int execvpe(const char* name, char* const* words, char* const* environment) noexcept {
  return children::with_recorder(environment,
                                 [&](auto all) { return children::libc().execvpe(name, words, all); });
}

FFTSCOPE_EXPORTED int fexecve(int file, char* const* words, char* const* environment) noexcept {
  return children::with_recorder(environment,
                                 [&](auto all) { return children::libc().fexecve(file, words, all); });
}

FFTSCOPE_EXPORTED int execv(const char* path, char* const* words) noexcept {
  return execve(path, words, environ);
}

FFTSCOPE_EXPORTED int execvp(const char* name, char* const* words) noexcept {
  return execvpe(name, words, environ);
}

FFTSCOPE_EXPORTED int execl(const char* path, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  return children::with_listed(first, rest, [&](auto words) { return execv(path, words); });
}

FFTSCOPE_EXPORTED int execlp(const char* name, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  return children::with_listed(first, rest, [&](auto words) { return execvp(name, words); });
}

FFTSCOPE_EXPORTED int execle(const char* path, const char* first, ...) noexcept {
  va_list rest;
  va_start(rest, first);
  return children::with_listed(first, rest,
                               [&](auto words) { return execve(path, words, va_arg(rest, char* const*)); });
}

FFTSCOPE_EXPORTED int posix_spawn(pid_t* process, const char* path, const posix_spawn_file_actions_t* actions,
                                  const posix_spawnattr_t* attributes, char* const* words,
                                  char* const* environment) {
  return children::with_recorder(environment, [&](auto all) {
    return children::libc().posix_spawn(process, path, actions, attributes, words, all);
  });
}

FFTSCOPE_EXPORTED int posix_spawnp(pid_t* process, const char* name,
                                   const posix_spawn_file_actions_t* actions,
                                   const posix_spawnattr_t* attributes, char* const* words,
                                   char* const* environment) {
  return children::with_recorder(environment, [&](auto all) {
    return children::libc().posix_spawnp(process, name, actions, attributes, words, all);
  });
}

FFTSCOPE_EXPORTED int system(const char* command) {
  children::note_shell();
  return children::libc().system(command);
}

FFTSCOPE_EXPORTED std::FILE* popen(const char* command, const char* mode) {
  children::note_shell();
  return children::libc().popen(command, mode);
}
// NOLINTEND(cert-dcl50-cpp,readability-inconsistent-declaration-parameter-name)
