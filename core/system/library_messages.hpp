#pragma once

#include <string>

namespace fftscope {

/// While it lives, what this thread prints to C's `stderr` is kept here and does not reach the terminal. It
/// is for libraries that cannot be told to be quiet. Other threads, and descriptor 2 itself, are not
/// affected.
class LibraryMessages {
 public:
  LibraryMessages();
  LibraryMessages(const LibraryMessages&) = delete;
  LibraryMessages& operator=(const LibraryMessages&) = delete;
  ~LibraryMessages();

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  /// The library writes it, so even a const object changes.
  mutable std::string text_;
  std::string* outer_;
};

}  // namespace fftscope
