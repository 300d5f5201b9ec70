#pragma once

#include <span>
#include <string>

namespace fftscope {

/// A new file that is removed again unless it is renamed.
class TemporaryFile {
 public:
  enum class Naming {
    named,
    /// Where the file system allows it, the file has no name in its folder, so that not even SIGKILL leaves
    /// it behind. HDF5 cannot open such a file.
    unnamed
  };

  /// The file lies in the folder of `stem`. Errors call it `name`.
  TemporaryFile(const std::string& stem, std::string name, Naming naming = Naming::named);
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  /// For a process that is about to end without unwinding.
  static void remove_all();

  [[nodiscard]] const std::string& path() const { return path_; }
  void append(std::span<const std::byte> bytes);
  /// Waits until the bytes are on the disk, since some file systems report a full disk only then.
  void flush();
  /// Takes the place and the permissions of `target` in one step.
  void replace(const std::string& target);

 private:
  std::string name_;
  /// The name that it has in its folder, or is to get.
  std::string entry_;
  std::string path_;
  int descriptor_ = -1;
};

/// A file that replaces `target` when it is committed, so that a full disk or a kill damages nothing.
/// For `-`, a pipe or a device, the finished bytes are sent there.
class OutputFile {
 public:
  explicit OutputFile(const std::string& target);

  /// For a library that writes by name.
  [[nodiscard]] const std::string& path() const { return draft_.path(); }
  void append(std::span<const std::byte> bytes) { draft_.append(bytes); }
  void append(std::string_view text) { append(std::as_bytes(std::span(text))); }
  void flush() { draft_.flush(); }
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
