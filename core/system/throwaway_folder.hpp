#pragma once

#include <filesystem>
#include <stop_token>

#include "core/system/process.hpp"

namespace fftscope {

/// A private copy of the working folder, in which a program can write what it likes. It is removed with this
/// object, and also if the process is killed.
class ThrowawayFolder {
 public:
  /// A working folder with more bytes or files than this is refused.
  static constexpr std::uintmax_t most_bytes = std::uintmax_t{1} << 30U;
  static constexpr std::uintmax_t most_files = 50000;

  /// Whatever `named` reaches by a path that starts with ../ is copied too. Throws InputError if it is too
  /// large, or cannot be copied.
  static ThrowawayFolder of_working_folder(const std::vector<std::string>& named,
                                           const std::stop_token& stop);
  [[nodiscard]] ThrowawayFolder copy(const std::stop_token& stop) const;

  /// Makes an empty folder. Throws std::filesystem::filesystem_error.
  ThrowawayFolder();
  ThrowawayFolder(ThrowawayFolder&& other) noexcept;
  ThrowawayFolder& operator=(ThrowawayFolder&&) = delete;
  ~ThrowawayFolder();

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  /// The copy of the working folder, which lies under `root()`.
  [[nodiscard]] std::filesystem::path path() const { return counterpart_of(std::filesystem::current_path()); }
  /// Where the copy of any absolute path lies.
  [[nodiscard]] std::filesystem::path counterpart_of(const std::filesystem::path& original) const {
    return root_ / original.relative_path();
  }

  /// Whether the entry itself is in the copy, and not in a folder that the copy only links to.
  [[nodiscard]] bool holds(const std::filesystem::path& entry) const;

 private:
  std::filesystem::path root_;
  /// The watchdog removes the folder once this is closed.
  Descriptor lifeline_;
  pid_t watchdog_ = 0;
};

/// The user's own path for a path in a throwaway copy. Any other path is returned as it is.
std::filesystem::path original_of(const std::filesystem::path& path);

/// Whether `path`, by its name alone, is the working folder or lies in it.
bool is_in_working_folder(const std::filesystem::path& path);

}  // namespace fftscope
