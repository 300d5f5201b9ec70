#include "core/system/throwaway_folder.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <numeric>

#include "core/array/error.hpp"
#include "core/array/words.hpp"

namespace fftscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view folder_prefix = "fftscope-run-";

bool lies_in(const fs::path& path, const fs::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

fs::path absolute_name(const fs::path& path) {
  const fs::path normal = fs::absolute(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

/// What a copy of the working folder is made of, which is listed before any of it is copied.
class Inventory {
 public:
  struct Entry {
    enum class Kind { folder, file, link };

    Kind kind = Kind::file;
    /// Where the program looks for it.
    fs::path name;
    /// The file or folder to copy, or the target of the link.
    fs::path source;
  };

  explicit Inventory(std::stop_token stop) : stop_(std::move(stop)) {}

  /// A program must not be able to write through a link, so what one leads to outside is copied too.
  void add(const fs::path& name, const fs::path& source) {
    throw_if_stopped(stop_);
    std::error_code ignored;
    const fs::path target = fs::weakly_canonical(source, ignored);
    const fs::file_status status = fs::status(target, ignored);
    const bool is_link = fs::is_symlink(source, ignored);
    const bool is_outside = !lies_in(target, working_folder_);
    if (is_link && !is_outside) return link(name, target.lexically_relative(name.parent_path()));
    if (is_link && !fs::exists(status)) return;
    // A program may find its libraries by where it lies.
    const bool is_program = is_regular_file(status) && access(target.c_str(), X_OK) == 0;
    const bool is_loop = is_link && (lies_in(working_folder_, target) || lies_in(source, target));
    const bool is_read_only = access(target.c_str(), W_OK) != 0 && !is_directory(status);
    if ((is_outside && (is_program || is_loop || is_read_only)) || access(target.c_str(), R_OK) != 0 ||
        is_other(status))
      return link(name, target);
    if (is_regular_file(status)) return take({Entry::Kind::file, name, target}, fs::file_size(target));
    take({Entry::Kind::folder, name, target}, 0);
    for (const fs::directory_entry& entry : fs::directory_iterator(target)) {
      if (!entry.path().filename().string().starts_with(folder_prefix))
        add(name / entry.path().filename(), entry.path());
    }
  }

  std::vector<Entry> entries;

 private:
  void link(const fs::path& name, const fs::path& target) { take({Entry::Kind::link, name, target}, 0); }

  void take(Entry entry, std::uintmax_t bytes) {
    entries.push_back(std::move(entry));
    bytes_ += bytes;
    if (bytes_ > ThrowawayFolder::most_bytes || entries.size() > ThrowawayFolder::most_files)
      throw InputError(fmt::format(
          "The program runs in throwaway copies of this folder, which has more than {}. Run it from a folder "
          "that holds only what it needs, and give it large data that it only reads by an absolute path.",
          bytes_ > ThrowawayFolder::most_bytes ? format_bytes(ThrowawayFolder::most_bytes)
                                               : counted(ThrowawayFolder::most_files, "file")));
  }

  std::stop_token stop_;
  fs::path working_folder_ = fs::current_path();
  std::uintmax_t bytes_ = 0;
};

/// Keeps the modification time, by which a program may tell its newest restart file.
void copy_one_file(const fs::path& from, const fs::path& to) {
  fs::copy_file(from, to, fs::copy_options::skip_existing);
  fs::last_write_time(to, fs::last_write_time(from));
}

[[noreturn]] void refuse_copy(const fs::filesystem_error& error) {
  throw InputError(
      fmt::format("A throwaway copy of this folder cannot be made, at {}: {}. TMPDIR chooses where it goes.",
                  error.path1().string(), error.code().message()));
}

}  // namespace

ThrowawayFolder::ThrowawayFolder() {
  std::string name = fs::absolute(fs::temp_directory_path()) / fmt::format("{}XXXXXX", folder_prefix);
  if (mkdtemp(name.data()) == nullptr)
    throw fs::filesystem_error("", name, std::error_code(errno, std::generic_category()));
  root_ = name;
  Pipe lifeline;
  // A program that outlives this process may still be writing, hence the second try.
  watchdog_ = start_process(
      {.words =
           {"/bin/sh", "-c",
            R"(exec >/dev/null 2>&1; read line; rm -rf "$0" || { sleep 1; chmod -R u+rwx "$0"; rm -rf "$0"; })",
            name},
       .descriptors = {{lifeline.reading.number(), STDIN_FILENO}},
       .has_own_session = true});
  lifeline_ = std::move(lifeline.writing);
}

ThrowawayFolder::ThrowawayFolder(ThrowawayFolder&& other) noexcept
    : root_(std::move(other.root_)),
      lifeline_(std::move(other.lifeline_)),
      watchdog_(std::exchange(other.watchdog_, 0)) {}

ThrowawayFolder::~ThrowawayFolder() {
  lifeline_ = Descriptor();
  if (watchdog_ != 0) waitpid(watchdog_, nullptr, 0);
}

ThrowawayFolder ThrowawayFolder::of_working_folder(const std::vector<std::string>& named,
                                                   const std::stop_token& stop) try {
  Inventory inventory(stop);
  inventory.add(fs::current_path(), fs::current_path());
  for (const std::string& word : named) {
    std::error_code ignored;
    if (word.starts_with("../") && fs::exists(word, ignored) && !is_in_working_folder(word) &&
        !lies_in(fs::current_path(), absolute_name(word)))
      inventory.add(absolute_name(word), absolute_name(word));
  }
  ThrowawayFolder folder;
  for (const auto& [kind, name, source] : inventory.entries) {
    throw_if_stopped(stop);
    const fs::path place = folder.counterpart_of(name);
    fs::create_directories(kind == Inventory::Entry::Kind::folder ? place : place.parent_path());
    if (kind == Inventory::Entry::Kind::file) copy_one_file(source, place);
    if (kind == Inventory::Entry::Kind::link && !fs::is_symlink(place)) fs::create_symlink(source, place);
  }
  return folder;
} catch (const fs::filesystem_error& error) {
  refuse_copy(error);
}

ThrowawayFolder ThrowawayFolder::copy(const std::stop_token& stop) const try {
  ThrowawayFolder folder;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root_)) {
    throw_if_stopped(stop);
    const fs::path place = folder.root_ / entry.path().lexically_relative(root_);
    if (entry.is_symlink()) {
      fs::copy_symlink(entry, place);
    } else if (entry.is_directory()) {
      fs::create_directory(place);
    } else {
      copy_one_file(entry, place);
    }
  }
  return folder;
} catch (const fs::filesystem_error& error) {
  refuse_copy(error);
}

bool ThrowawayFolder::holds(const fs::path& entry) const {
  return lies_in(fs::weakly_canonical(entry.parent_path()), fs::weakly_canonical(root_));
}

fs::path original_of(const fs::path& path) {
  const auto root = std::ranges::find_if(
      path, [](const fs::path& part) { return part.string().starts_with(folder_prefix); });
  return root == path.end() ? path
                            : std::accumulate(std::next(root), path.end(), fs::path("/"), std::divides());
}

bool is_in_working_folder(const fs::path& path) { return lies_in(absolute_name(path), fs::current_path()); }

}  // namespace fftscope
