#include "core/formats/gzip.hpp"

#include <zlib.h>

#include <memory>
#include <vector>

namespace fftscope {
namespace {

using GzipFile = std::unique_ptr<gzFile_s, int (*)(gzFile)>;

}  // namespace

std::string unpack_gzip(const std::string& path, TemporaryFile& target) {
  const GzipFile packed(gzopen(path.c_str(), "rbe"), gzclose);
  if (!packed) return "it cannot be opened";
  std::vector<std::byte> block(std::size_t{1} << 20);
  gzbuffer(packed.get(), block.size() / 4);
  while (const std::size_t count = gzfread(block.data(), 1, block.size(), packed.get()))
    target.append({block.data(), count});
  int status = Z_OK;
  const std::string complaint = gzerror(packed.get(), &status);
  return status == Z_OK ? "" : "gzip:" + complaint.substr(complaint.rfind(':') + 1);
}

void write_gzip(const OutputFile& file, const std::string& name,
                std::span<const std::span<const std::byte>> parts) {
  GzipFile packed(gzopen(file.path().c_str(), "wb1e"), gzclose);
  for (const auto part : parts) {
    if (!packed || gzfwrite(part.data(), 1, part.size(), packed.get()) != part.size()) refuse_write(name);
  }
  if (gzclose(packed.release()) != Z_OK) refuse_write(name);
}

}  // namespace fftscope
