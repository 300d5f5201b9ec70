#pragma once

#include <string>

namespace fftscope::opencl {

/// The place of one compiled program in the user's cache folder. Nothing here fails: what cannot be read or
/// kept is compiled again.
class CachedProgram {
 public:
  /// `identity` must change whenever the program would.
  explicit CachedProgram(const std::string& identity);

  [[nodiscard]] bool exists() const;
  /// Empty unless it is there and whole. A driver would crash on a damaged one.
  [[nodiscard]] std::string read() const;
  void write(std::string_view program) const;

 private:
  std::string path_;
};

}  // namespace fftscope::opencl
