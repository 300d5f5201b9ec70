#include "core/io/input_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "core/array/host_memory.hpp"
#include "core/array/parallel.hpp"
#include "core/array/words.hpp"

namespace fftscope {
namespace {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

Stream open_to_read(const InputFile& file, const std::string& path) {
  Stream stream(path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rb"), std::fclose);
  if (!stream)
    file.refuse(fmt::format("cannot be opened ({}): check its name and permissions", std::strerror(errno)));
  return stream;
}

}  // namespace

InputFile::InputFile(std::string name, Access access) : name_(std::move(name)), access_(access) {
  std::error_code ignored;
  if (std::filesystem::is_directory(name_, ignored)) refuse("is a folder: name a file in it");
  if (std::filesystem::is_character_file(name_, ignored)) refuse("is a device: name a file");
  const Stream stream = open_to_read(*this, name_);
  if (name_ == "-" || !std::filesystem::is_regular_file(name_, ignored)) {
    spool_.emplace(std::filesystem::temp_directory_path() / "fftscope",
                   name_ == "-" ? "A copy of standard input" : "A copy of " + name_);
    std::vector<std::byte> block(std::size_t{1} << 20);
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get()))
      spool_->append({block.data(), count});
  }
  size_ = static_cast<Index>(std::filesystem::file_size(path()));
  if (name_ == "-") name_ = "Standard input";
  if (size_ == 0) refuse("is empty: check that the program that wrote it finished");
  head_.resize(std::min<Index>(size_, 4096));
  read_into(head_.data(), std::ssize(head_));
}

void InputFile::read_into(void* target, Index count) const {
  const Stream stream = open_to_read(*this, path());
  parallel_for(count, Index{8} << 20, [&](Index begin, Index end) {
    while (begin < end) {
      const ssize_t got = pread(fileno(stream.get()), static_cast<char*>(target) + begin, end - begin, begin);
      if (got <= 0)
        refuse(fmt::format("cannot be read ({}): try again",
                           got < 0 ? std::strerror(errno) : "it shrank meanwhile"));
      begin += got;
    }
  });
}

std::string InputFile::extension() const {
  return lower_case(std::filesystem::path(name_).extension().string());
}

Storage InputFile::bytes() const {
  require_memory(static_cast<double>(size_), "Reading " + name_);
  if (access_ == Access::map) {
    void* address = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE,
                         fileno(open_to_read(*this, path()).get()), 0);
    if (address != MAP_FAILED)
      return {static_cast<std::byte*>(address), [size = size_](std::byte* start) { munmap(start, size); }};
  }
  Storage storage = allocate_host(size_);
  read_into(storage.get(), size_);
  return storage;
}

std::string InputFile::text() const {
  if (size_ > max_text_bytes) {
    refuse(fmt::format("is {} of text, and the limit is {}: save it as .npy", format_bytes(size_),
                       format_bytes(max_text_bytes)));
  }
  require_memory(3.0 * size_, "Reading " + name_);
  std::string content(size_, '\0');
  read_into(content.data(), size_);
  return content;
}

void InputFile::refuse(std::string_view complaint) const {
  throw InputError(fmt::format("{} {}.", name_, complaint));
}

void InputFile::refuse_damaged(std::string_view cause) const {
  refuse(fmt::format("is damaged or cut short ({}): copy or save it again", cause));
}

}  // namespace fftscope
