/// A run whose values are changed works in a copy of its folder, but a program can name any file by an
/// absolute path. This library is loaded into such a run. It sends every write to the file's counterpart in
/// the copy, and from then on every read of that file too. Any thread or signal handler may call it, so it
/// allocates nothing.

#include "core/record/redirect/redirect.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string_view>
#include <tuple>

namespace fftscope::record {
namespace {

using Path = std::array<char, PATH_MAX>;
/// An argument or a result, of whatever type.
using Word = std::intptr_t;

/// A program that wants to change a larger file is refused. Fortran then opens it for reading.
constexpr off_t largest_copy = off_t{1} << 30U;

/// `move` is for the source of a rename, which may be a folder or a link.
enum class Use { read, change, move, replace };

/// What a function of the C library is about to do with a file.
struct Access {
  Word folder = AT_FDCWD;
  Word& path;
  Use use = Use::read;
  /// Whether it means a symbolic link itself, and not the file that it leads to.
  bool is_of_link = false;
};

Path root{};
Path working_folder{};
Path temporary_folder{};
timespec start{};

// This library stands in for the C library's file functions, so it makes the system calls itself.
std::optional<struct stat> status_of(const char* path) {
  struct stat status {};
  return syscall(SYS_newfstatat, AT_FDCWD, path, &status, AT_SYMLINK_NOFOLLOW) == 0 ? std::optional(status)
                                                                                    : std::nullopt;
}

int open_directly(const char* path, int flags, mode_t mode = 0) {
  return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, mode));
}

bool join(Path& path, const char* first, const char* second) {
  return std::snprintf(path.data(), path.size(), "%s%s", first, second) < std::ssize(path);
}

[[gnu::constructor]] void read_settings() {
  const char* given = std::getenv(throwaway_variable);
  const char* temporary = std::getenv("TMPDIR");
  Path marker{};
  const auto status =
      given != nullptr && join(marker, given, start_marker) ? status_of(marker.data()) : std::nullopt;
  if (!status || realpath(marker.data(), working_folder.data()) == nullptr ||
      realpath(given, root.data()) == nullptr)
    return void(root.front() = '\0');
  start = status->st_mtim;
  if (temporary == nullptr || realpath(temporary, temporary_folder.data()) == nullptr)
    join(temporary_folder, "/tmp", "");
}

bool lies_in(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && path.substr(folder.size()).starts_with('/');
}

/// Finds the absolute path, without links and dots. The file need not exist, but its folder must.
bool resolve(const Access& access, Path& resolved) {
  const auto* path = reinterpret_cast<const char*>(access.path);  // NOLINT(performance-no-int-to-ptr)
  const auto folder = static_cast<int>(access.folder);
  Path whole{};
  if (path == nullptr || *path == '\0') return false;
  const int length = *path == '/' || folder == AT_FDCWD
                         ? std::snprintf(whole.data(), whole.size(), "%s/%s", *path == '/' ? "" : ".", path)
                         : std::snprintf(whole.data(), whole.size(), "/proc/self/fd/%d/%s", folder, path);
  if (length >= std::ssize(whole)) return false;
  if (!access.is_of_link && realpath(whole.data(), resolved.data()) != nullptr) return true;
  char* slash = std::strrchr(whole.data(), '/');
  *slash = '\0';
  if (realpath(whole.data(), resolved.data()) == nullptr) return false;
  *slash = '/';
  const std::size_t end = std::strlen(resolved.data());
  return std::snprintf(resolved.data() + end, resolved.size() - end, "%s", slash) <
         static_cast<int>(resolved.size() - end);
}

/// Libraries keep compiled kernels in caches and temporary files, and load them in ways that cannot be
/// redirected.
bool is_left_alone(const char* path, Use use) {
  constexpr std::array systems{"/dev", "/proc", "/sys", "/run"};
  const std::string_view name = path;
  const std::optional<struct stat> status = status_of(path);
  const bool is_new = !status || std::tie(status->st_mtim.tv_sec, status->st_mtim.tv_nsec) >
                                     std::tie(start.tv_sec, start.tv_nsec);
  // A folder or a link that was moved into the copy would be removed with it.
  if (status && !S_ISREG(status->st_mode) && use != Use::move) return true;
  if (lies_in(name, working_folder.data())) return false;
  const bool is_in_cache = strcasestr(path, "cache/") != nullptr || name.find("/.") != std::string_view::npos;
  const bool is_temporary = is_new && (lies_in(name, temporary_folder.data()) || lies_in(name, "/tmp"));
  return is_in_cache || is_temporary || name.ends_with(".so") ||
         std::ranges::any_of(systems, [&](const char* folder) { return lies_in(name, folder); });
}

void make_folders_of(Path& path) {
  for (char* slash = path.data(); (slash = std::strchr(slash + 1, '/')) != nullptr; *slash = '/') {
    *slash = '\0';
    syscall(SYS_mkdirat, AT_FDCWD, path.data(), 0700);
  }
}

/// Gives the counterpart what the program expects to find there. False if it cannot.
bool prepare(const char* original, Path& counterpart, Use use) {
  make_folders_of(counterpart);
  const std::optional<struct stat> status = status_of(original);
  if (!status) return true;
  const bool needs_content = use != Use::replace;
  if (!S_ISREG(status->st_mode) || (needs_content && status->st_size > largest_copy)) return false;
  const int from = open_directly(original, O_RDONLY);
  const int to = open_directly(counterpart.data(), O_WRONLY | O_CREAT | O_EXCL, status->st_mode);
  off_t left = needs_content ? status->st_size : 0;
  for (ssize_t sent = 0; left > 0 && (sent = sendfile(to, from, nullptr, left)) > 0;) left -= sent;
  close(from);
  close(to);
  return left == 0;
}

/// Points the access at the file's counterpart where that is due. False if the file cannot be kept safe.
bool redirect(const Access& access, Path& counterpart) {
  const int earlier_error = errno;
  Path original{};
  bool is_safe = true;
  if (root.front() != '\0' && resolve(access, original) && !lies_in(original.data(), root.data()) &&
      join(counterpart, root.data(), original.data())) {
    const std::optional<struct stat> copy = status_of(counterpart.data());
    const bool has_copy = copy && (S_ISREG(copy->st_mode) || access.use == Use::move);
    const bool needs_copy = !copy && access.use != Use::read && !is_left_alone(original.data(), access.use);
    if (needs_copy) is_safe = prepare(original.data(), counterpart, access.use);
    if (has_copy || needs_copy) access.path = reinterpret_cast<Word>(counterpart.data());
  }
  errno = is_safe ? earlier_error : EROFS;
  return is_safe;
}

Use use_in(Word flags) {
  if ((flags & O_TRUNC) != 0) return Use::replace;
  return (flags & (O_ACCMODE | O_CREAT)) != 0 ? Use::change : Use::read;
}

Use use_in_mode(Word mode) {
  const std::string_view letters = reinterpret_cast<const char*>(mode);  // NOLINT(performance-no-int-to-ptr)
  if (letters.starts_with('w')) return Use::replace;
  return letters.find_first_of("a+") != std::string_view::npos ? Use::change : Use::read;
}

using Function = Word (*)(Word, Word, Word, Word, Word);

/// Calls the C library's own `name` with the arguments, once the paths among them have been redirected.
template <class... Accesses>
Word call(const char* name, std::atomic<void*>& known, const std::array<Word, 5>& words, Word failure,
          const Accesses&... accesses) {
  if (known == nullptr) known = dlsym(RTLD_NEXT, name);
  if (known == nullptr) return errno = ENOSYS, failure;
  std::array<Path, sizeof...(accesses)> counterparts;
  Path* counterpart = counterparts.data();
  if (!(redirect(accesses, *counterpart++) && ...)) return failure;
  return std::apply(reinterpret_cast<Function>(known.load()), words);
}

}  // namespace

// clang-format off
#define REDIRECTED(NAME, FAILURE, ...) \
  extern "C" [[gnu::visibility("default")]] Word redirected_##NAME(Word, Word, Word, Word, Word) asm(#NAME); \
  Word redirected_##NAME(Word first, Word second, Word third, Word fourth, Word fifth) { \
    static std::atomic<void*> known; \
    std::array word{first, second, third, fourth, fifth}; \
    return call(#NAME, known, word, FAILURE, __VA_ARGS__); \
  }
#define WITH_64(NAME, ...) REDIRECTED(NAME, __VA_ARGS__) REDIRECTED(NAME##64, __VA_ARGS__)

WITH_64(open, -1, Access{AT_FDCWD, word[0], use_in(word[1])})
WITH_64(openat, -1, Access{word[0], word[1], use_in(word[2])})
REDIRECTED(__open_2, -1, Access{AT_FDCWD, word[0], use_in(word[1])})
REDIRECTED(__open64_2, -1, Access{AT_FDCWD, word[0], use_in(word[1])})
WITH_64(creat, -1, Access{AT_FDCWD, word[0], Use::replace})
WITH_64(fopen, 0, Access{AT_FDCWD, word[0], use_in_mode(word[1])})
WITH_64(freopen, 0, Access{AT_FDCWD, word[0], use_in_mode(word[1])})
WITH_64(truncate, -1, Access{AT_FDCWD, word[0], Use::change})
REDIRECTED(remove, -1, Access{AT_FDCWD, word[0], Use::replace, true})
REDIRECTED(unlink, -1, Access{AT_FDCWD, word[0], Use::replace, true})
REDIRECTED(unlinkat, -1, Access{word[0], word[1], Use::replace, true})
REDIRECTED(rename, -1, Access{AT_FDCWD, word[0], Use::move, true}, Access{AT_FDCWD, word[1], Use::replace, true})
REDIRECTED(renameat, -1, Access{word[0], word[1], Use::move, true}, Access{word[2], word[3], Use::replace, true})
REDIRECTED(renameat2, -1, Access{word[0], word[1], Use::move, true}, Access{word[2], word[3], Use::replace, true})
REDIRECTED(access, -1, Access{AT_FDCWD, word[0]})
WITH_64(stat, -1, Access{AT_FDCWD, word[0]})
WITH_64(lstat, -1, Access{AT_FDCWD, word[0], Use::read, true})
WITH_64(fstatat, -1, Access{word[0], word[1], Use::read, (word[3] & AT_SYMLINK_NOFOLLOW) != 0})
REDIRECTED(statx, -1, Access{word[0], word[1], Use::read, (word[2] & AT_SYMLINK_NOFOLLOW) != 0})
// Programs that were built before glibc 2.33 call these in the place of stat and lstat.
WITH_64(__xstat, -1, Access{AT_FDCWD, word[1]})
WITH_64(__lxstat, -1, Access{AT_FDCWD, word[1], Use::read, true})
// clang-format on

}  // namespace fftscope::record
