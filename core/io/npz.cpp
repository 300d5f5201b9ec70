#include <fmt/format.h>
#include <zip.h>

#include "core/io/formats.hpp"

namespace fftscope {
namespace {

class Archive {
 public:
  explicit Archive(const InputFile& file)
      : file_(file), zip_(zip_open(file.path().c_str(), ZIP_RDONLY, nullptr), zip_discard) {
    if (!zip_) file.refuse_damaged("its zip directory cannot be read");
  }

  [[nodiscard]] std::vector<Variable> variables() const {
    std::vector<Variable> found;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip_.get(), 0); ++i) {
      const char* stored_name = zip_get_name(zip_.get(), i, 0);
      const std::string name = stored_name != nullptr ? stored_name : "";
      if (!name.ends_with(".npy")) continue;
      std::string start(std::min<Index>(size_of(name), 65536), '\0');
      read(name, start.data(), std::ssize(start));
      if (auto variable = describe_npy(file_, start)) {
        variable->name = name.substr(0, name.size() - 4);
        found.push_back(*variable);
      }
    }
    return found;
  }

  [[nodiscard]] Index size_of(const std::string& name) const {
    zip_stat_t entry;
    if (zip_stat(zip_.get(), name.c_str(), 0, &entry) != 0 || entry.size > zip_uint64_t{1} << 48U)
      file_.refuse_damaged(name + " has no size");
    return static_cast<Index>(entry.size);
  }

  void read(const std::string& name, void* target, Index count) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(zip_fopen(zip_.get(), name.c_str(), 0),
                                                                  zip_fclose);
    if (!entry) file_.refuse_damaged(zip_strerror(zip_.get()));
    char beyond = 0;  // libzip tests the checksum only when asked to read past the end.
    if (zip_fread(entry.get(), target, count) != count || zip_fread(entry.get(), &beyond, 1) < 0) {
      file_.refuse_damaged(fmt::format("{} cannot be unpacked", name));
    }
  }

 private:
  const InputFile& file_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> zip_;
};

}  // namespace

Array read_npz(const InputFile& file, const Source& source) {
  const Archive archive(file);
  const std::string name = chosen_variable(source, archive.variables()).name + ".npy";
  const Index size = archive.size_of(name);
  require_memory(static_cast<double>(size), "Unpacking " + file.name());
  const Storage bytes = allocate_host(size);
  archive.read(name, bytes.get(), size);
  return decode_npy(file, bytes, size);
}

}  // namespace fftscope
