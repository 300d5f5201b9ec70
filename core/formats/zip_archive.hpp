#pragma once

#include "core/formats/input_file.hpp"

struct zip;

namespace fftscope {

/// The container of .npz and .pt files.
class ZipArchive {
 public:
  explicit ZipArchive(const InputFile& file);

  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] Index size_of(const std::string& name) const;
  /// At most `most` bytes from the start of an entry.
  [[nodiscard]] std::string text(const std::string& name, Index most) const;
  [[nodiscard]] Storage bytes(const std::string& name) const;

 private:
  void read(const std::string& name, void* target, Index count) const;

  const InputFile& file_;
  std::unique_ptr<zip, void (*)(zip*)> zip_;
};

}  // namespace fftscope
