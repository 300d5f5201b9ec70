#include "core/formats/zip_archive.hpp"

#include <zip.h>

#include <algorithm>

#include "core/system/host_memory.hpp"

namespace fftscope {

ZipArchive::ZipArchive(const InputFile& file)
    : file_(file), zip_(zip_open(file.path().c_str(), ZIP_RDONLY, nullptr), zip_discard) {
  if (!zip_) file.refuse_damaged("its zip directory cannot be read");
}

std::vector<std::string> ZipArchive::names() const {
  std::vector<std::string> found;
  for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i) {
    if (const char* name = zip_get_name(zip_.get(), i, 0)) found.emplace_back(name);
  }
  return found;
}

Index ZipArchive::size_of(const std::string& name) const {
  zip_stat_t entry;
  if (zip_stat(zip_.get(), name.c_str(), 0, &entry) != 0 || entry.size > zip_uint64_t{1} << 48U)
    file_.refuse_damaged(name + " is missing, or has no size");
  return static_cast<Index>(entry.size);
}

std::string ZipArchive::text(const std::string& name, Index most) const {
  std::string start(std::min(size_of(name), most), '\0');
  read(name, start.data(), std::ssize(start));
  return start;
}

Storage ZipArchive::bytes(const std::string& name) const {
  const Index size = size_of(name);
  require_memory(static_cast<double>(size), "Unpacking " + file_.name());
  Storage storage = allocate_host(size);
  read(name, storage.get(), size);
  return storage;
}

void ZipArchive::read(const std::string& name, void* target, Index count) const {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(zip_fopen(zip_.get(), name.c_str(), 0),
                                                                zip_fclose);
  if (!entry) file_.refuse_damaged(zip_strerror(zip_.get()));
  char beyond = 0;  // libzip tests the checksum only when asked to read past the end.
  if (zip_fread(entry.get(), target, count) != count || zip_fread(entry.get(), &beyond, 1) < 0)
    file_.refuse_damaged(name + " cannot be unpacked");
}

}  // namespace fftscope
