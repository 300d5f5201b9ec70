#pragma once

#include <optional>

#include "core/array/block_pool.hpp"
#include "core/io/output_file.hpp"
#include "core/io/source.hpp"

namespace fftscope {

enum class Access {
  copy,
  /// Faster, but a file that is cut short meanwhile ends the process. Never for a watched file.
  map
};

/// A file that is about to be read. A pipe, or `-` for standard input, is first copied to a temporary file.
class InputFile {
 public:
  /// Throws InputError if the file is missing, unreadable or empty.
  explicit InputFile(std::string name, Access access = Access::copy);

  /// As the user gave it.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// What a library should open.
  [[nodiscard]] const std::string& path() const { return spool_ ? spool_->path() : name_; }
  [[nodiscard]] Index size() const { return size_; }
  /// The first few thousand bytes.
  [[nodiscard]] std::string_view head() const { return head_; }
  /// In lower case, with its dot.
  [[nodiscard]] std::string extension() const;
  [[nodiscard]] Storage bytes() const;
  /// Throws InputError beyond max_text_bytes.
  [[nodiscard]] std::string text() const;

  /// Throws an InputError that reads "NAME complaint."
  [[noreturn]] void refuse(std::string_view complaint) const;
  [[noreturn]] void refuse_damaged(std::string_view cause) const;

  static constexpr Index max_text_bytes = Index{8} << 30;

 private:
  void read_into(void* target, Index count) const;

  std::string name_;
  Access access_;
  std::optional<TemporaryFile> spool_;
  Index size_ = 0;
  std::string head_;
};

}  // namespace fftscope
