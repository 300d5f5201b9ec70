#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace fftscope {

/// A new file that has no name in any folder, so that not even SIGKILL leaves it behind. Errors call it
/// `name`.
class TemporaryFile {
 public:
  /// Scratch space in the temporary folder, which only this user can read.
  explicit TemporaryFile(std::string name);
  /// A draft of `target`, in its folder. On a file system that cannot give a name to an unnamed file, such as
  /// NFS, it has a hidden name from the start.
  TemporaryFile(std::string name, const std::string& target);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  /// Removes the drafts that have names, for a process that is about to end without unwinding.
  static void remove_all();

  /// A path by which this process can open the file.
  [[nodiscard]] const std::string& path() const { return path_; }
  void append(std::span<const std::byte> bytes);
  void write_at(std::int64_t offset, std::span<const std::byte> bytes);
  /// Takes the disk space for this part of the file, which grows to hold it.
  void reserve(std::int64_t offset, std::int64_t bytes);
  void truncate(std::int64_t bytes);
  /// Waits until the bytes are on the disk, since some file systems report a full disk only then.
  void flush();
  /// A draft takes the place and the permissions of `target` in one step.
  void replace(const std::string& target);

 private:
  std::string name_;
  /// The hidden name that a draft has, or may need for a moment.
  std::string entry_;
  std::string path_;
  int descriptor_ = -1;
  std::int64_t appended_ = 0;
};

/// A file that replaces `target` when it is committed, so that a full disk or a kill damages nothing.
/// For `-`, a pipe or a device, the finished bytes are sent there.
class OutputFile {
 public:
  explicit OutputFile(const std::string& target);

  /// Whether `target` is `-`, a pipe or a device.
  [[nodiscard]] static bool is_stream(const std::string& target);

  /// For a library that writes by name.
  [[nodiscard]] const std::string& path() const { return draft_.path(); }
  void append(std::span<const std::byte> bytes) { draft_.append(bytes); }
  void append(std::string_view text) { append(std::as_bytes(std::span(text))); }
  void flush() { draft_.flush(); }
  [[nodiscard]] TemporaryFile& draft() { return draft_; }
  void commit();

 private:
  std::string target_;
  bool streams_;
  TemporaryFile draft_;
};

void write_file(const std::string& target, std::string_view content);

/// Throws an InputError about `name` with the reason in `errno`.
[[noreturn]] void refuse_write(std::string_view name);

}  // namespace fftscope
