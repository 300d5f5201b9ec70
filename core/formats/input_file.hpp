#pragma once

#include <cstdio>
#include <optional>

#include "core/array/block_pool.hpp"
#include "core/formats/source.hpp"
#include "core/system/file_changes.hpp"
#include "core/system/output_file.hpp"
#include "core/system/reading_crashes.hpp"

namespace fftscope {

enum class Access {
  copy,
  /// Faster, but the values change with the file, and one that is cut short meanwhile raises SIGBUS. Whoever
  /// maps must ask changed_file_complaint before trusting a result.
  map
};

/// An InputFile as another process can open it, for as long as the first keeps it open.
struct SharedFile {
  std::string name;
  std::string path;
};

/// A file that is about to be read. A pipe, or `-` for standard input, is first copied to a temporary file,
/// and so is what a .gz file holds, and an HDF5 file that follows a shell's banner.
class InputFile {
 public:
  /// Throws InputError if the file is missing, unreadable or empty.
  explicit InputFile(std::string name, Access access = Access::copy);
  explicit InputFile(const SharedFile& file);

  /// As the user gave it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// What a library should open.
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] SharedFile shared() const;
  [[nodiscard]] Index size() const { return size_; }
  /// The first few thousand bytes.
  [[nodiscard]] std::string_view head() const { return head_; }
  /// In lower case, with its dot. Of a .gz file, the one before that.
  [[nodiscard]] std::string extension() const;
  [[nodiscard]] Storage bytes() const;
  /// Throws InputError beyond max_text_bytes.
  [[nodiscard]] std::string text() const;

  /// Throws InputError if the file ends before `target` is full. Threads may call it at the same time.
  void read_at(Index offset, std::span<std::byte> target) const;
  [[nodiscard]] std::string text_at(Index offset, Index count) const;

  /// Throws InputError if the file has been written or replaced since it was opened.
  void refuse_if_changed() const;
  /// Throws an InputError that reads "NAME complaint."
  [[noreturn]] void refuse(std::string_view complaint) const;
  [[noreturn]] void refuse_damaged(std::string_view cause) const;

  static constexpr Index max_text_bytes = Index{8} << 30;

 private:
  void open(const std::string& path);
  void read_head();
  void skip(Index count);
  void read_into(void* target, Index count) const;

  std::string name_;
  std::string path_;
  Access access_;
  ReadingMark mark_;
  std::optional<TemporaryFile> spool_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{nullptr, std::fclose};
  std::optional<FileStamp> stamp_;
  Index size_ = 0;
  std::string head_;
};

}  // namespace fftscope
