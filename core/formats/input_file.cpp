#include "core/formats/input_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "core/array/parallel.hpp"
#include "core/array/words.hpp"
#include "core/formats/gzip.hpp"
#include "core/system/host_memory.hpp"
#include "core/system/process.hpp"

namespace fftscope {
namespace {

constexpr Index head_bytes = 4096;

/// How many bytes of text a shell printed before an HDF5 file that came through ssh.
Index banner_length(const InputFile& file) {
  if (file.head().substr(0, 16).find('\0') != std::string_view::npos) return 0;
  const std::string start = file.text_at(0, std::min<Index>(file.size(), 1 << 16));
  const std::size_t signature = start.find("\x89HDF\r\n\x1a\n");
  return signature < start.find('\0') ? static_cast<Index>(signature) : 0;
}

}  // namespace

InputFile::InputFile(std::string name, Access access)
    : name_(std::move(name)), access_(access), mark_(name_ == "-" ? "Standard input" : name_) {
  std::error_code ignored;
  if (std::filesystem::is_directory(name_, ignored)) refuse("is a folder: name a file in it");
  if (std::filesystem::is_character_file(name_, ignored)) refuse("is a device: name a file");
  const bool is_pipe = name_ == "-" || std::filesystem::is_other(name_, ignored);
  if (!is_pipe) stamp_ = note_reading(name_);
  open(name_);
  const bool is_packed = !is_pipe && lower_case(name_).ends_with(".gz");
  if (is_pipe || is_packed) {
    spool_.emplace(name_ == "-" ? "A copy of standard input" : "A copy of " + name_);
    std::vector<std::byte> block(is_pipe ? std::size_t{1} << 20 : 0);
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream_.get()))
      spool_->append({block.data(), count});
    if (const std::string complaint = is_packed ? unpack_gzip(name_, *spool_) : ""; !complaint.empty())
      refuse_damaged(complaint);
    open(spool_->path());
  }
  if (name_ == "-") name_ = "Standard input";
  read_head();
  if (const Index banner = banner_length(*this); banner > 0) skip(banner);
}

InputFile::InputFile(const SharedFile& file) : name_(file.name), access_(Access::copy), mark_(name_) {
  open(file.path);
  read_head();
}

SharedFile InputFile::shared() const {
  std::error_code is_unnamed;
  const std::string place = std::filesystem::canonical(path_, is_unnamed);
  return {name_, is_unnamed ? path_of(fileno(stream_.get())) : place};
}

void InputFile::open(const std::string& path) {
  path_ = path;
  std::FILE* stream = path == "-" ? fdopen(dup(STDIN_FILENO), "rb") : std::fopen(path.c_str(), "rbe");
  if (stream == nullptr)
    refuse(fmt::format("cannot be opened ({}): check its name and permissions", std::strerror(errno)));
  stream_.reset(stream);
}

void InputFile::read_head() {
  size_ = lseek(fileno(stream_.get()), 0, SEEK_END);
  if (size_ <= 0) refuse("is empty: check that the program that wrote it finished");
  head_ = text_at(0, std::min<Index>(size_, head_bytes));
}

void InputFile::skip(Index count) {
  // The stream keeps an earlier copy open.
  spool_.emplace("A copy of " + name_);
  for (constexpr Index block = 1 << 20; count < size_; count += block) {
    const std::string bytes = text_at(count, std::min(block, size_ - count));
    spool_->append(std::as_bytes(std::span(bytes)));
  }
  open(spool_->path());
  read_head();
}

void InputFile::read_at(Index offset, std::span<std::byte> target) const {
  while (!target.empty()) {
    const ssize_t got = pread(fileno(stream_.get()), target.data(), target.size(), offset);
    if (got < 0) refuse(fmt::format("cannot be read ({}): try again", std::strerror(errno)));
    if (got == 0) refuse_damaged("it ends too early");
    target = target.subspan(got);
    offset += got;
  }
}

std::string InputFile::text_at(Index offset, Index count) const {
  std::string bytes(count, '\0');
  read_at(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

void InputFile::read_into(void* target, Index count) const {
  parallel_for(count, Index{8} << 20, [&](Index begin, Index end) {
    read_at(begin, {static_cast<std::byte*>(target) + begin, static_cast<std::size_t>(end - begin)});
  });
}

std::string InputFile::extension() const {
  const std::filesystem::path path = lower_case(name_);
  return (path.extension() == ".gz" ? path.stem() : path).extension();
}

Storage InputFile::bytes() const {
  require_memory(static_cast<double>(size_), "Reading " + name_);
  if (access_ == Access::map) {
    void* address = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_PRIVATE, fileno(stream_.get()), 0);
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
  require_memory(static_cast<double>(size_), "Reading " + name_);
  std::string content(size_, '\0');
  read_into(content.data(), size_);
  return content;
}

void InputFile::refuse_if_changed() const {
  if (stamp_ && FileStamp::of(name_) != *stamp_) throw InputError(complaint_of_change(name_));
}

void InputFile::refuse(std::string_view complaint) const {
  refuse_if_changed();  // Then that is the reason for whatever went wrong.
  throw InputError(fmt::format("{} {}.", name_, complaint));
}

void InputFile::refuse_damaged(std::string_view cause) const {
  refuse(fmt::format("is damaged or cut short ({}): copy or save it again", cause));
}

}  // namespace fftscope
