#include "core/system/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <random>
#include <set>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

std::mutex drafts_mutex;
/// Never destroyed, since an abandoned job may still be writing at exit.
std::set<std::string>& drafts() {
  static auto* const paths = new std::set<std::string>;
  return *paths;
}

/// Resolves symbolic links, so that the file behind a link is replaced and not the link.
std::string real_target(const std::string& target) {
  std::error_code failure;
  if (std::filesystem::is_directory(target, failure))
    throw InputError(target + " is a folder: name a file to write.");
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) refuse_write(target);
  const auto resolved = std::filesystem::weakly_canonical(target, failure);
  return failure ? target : resolved.string();
}

std::string path_of_descriptor(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

std::string hidden_name_in(const std::filesystem::path& folder) {
  return folder / fmt::format(".fftscope-{:08x}.part", std::random_device()());
}

int open_unnamed(const std::filesystem::path& folder, mode_t mode) {
  return open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, mode);
}

int open_new(const std::string& path, mode_t mode) {
  return open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

}  // namespace

void refuse_write(std::string_view name) {
  throw InputError(
      fmt::format("{} cannot be written ({}): check the folder, its permissions and its free space.", name,
                  std::strerror(errno)));
}

TemporaryFile::TemporaryFile(std::string name) : name_(std::move(name)) {
  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  descriptor_ = open_unnamed(folder, 0600);
  if (descriptor_ < 0) {
    const std::string entry = hidden_name_in(folder);
    descriptor_ = open_new(entry, 0600);
    if (descriptor_ < 0) refuse_write(name_);
    unlink(entry.c_str());
  }
  path_ = path_of_descriptor(descriptor_);
}

TemporaryFile::TemporaryFile(std::string name, const std::string& target) : name_(std::move(name)) {
  const std::filesystem::path folder = std::filesystem::absolute(target).parent_path();
  entry_ = hidden_name_in(folder);
  // Nobody may read the draft who could not read the finished file.
  struct stat old {};
  const mode_t mode = stat(target.c_str(), &old) == 0 ? (old.st_mode & 0777U) | 0600U : 0666U;
  descriptor_ = open_unnamed(folder, mode);
  path_ = descriptor_ >= 0 ? path_of_descriptor(descriptor_) : entry_;
  if (descriptor_ < 0) descriptor_ = open_new(entry_, mode);
  if (descriptor_ < 0) refuse_write(name_);
  const std::scoped_lock lock(drafts_mutex);
  drafts().insert(entry_);
}

void TemporaryFile::remove_all() {
  const std::scoped_lock lock(drafts_mutex);
  for (const std::string& path : drafts()) unlink(path.c_str());
}

TemporaryFile::~TemporaryFile() {
  close(descriptor_);
  if (entry_.empty()) return;
  unlink(entry_.c_str());
  const std::scoped_lock lock(drafts_mutex);
  drafts().erase(entry_);
}

void TemporaryFile::append(std::span<const std::byte> bytes) {
  write_at(appended_, bytes);
  appended_ += std::ssize(bytes);
}

void TemporaryFile::write_at(std::int64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (written < 0) refuse_write(name_);
    bytes = bytes.subspan(written);
    offset += written;
  }
}

void TemporaryFile::reserve(std::int64_t offset, std::int64_t bytes) {
  errno = posix_fallocate(descriptor_, offset, bytes);
  if (errno != 0) refuse_write(name_);
}

void TemporaryFile::truncate(std::int64_t bytes) {
  if (ftruncate(descriptor_, bytes) != 0) refuse_write(name_);
}

void TemporaryFile::flush() {
  if (fsync(descriptor_) != 0) refuse_write(name_);
}

void TemporaryFile::replace(const std::string& target) {
  flush();
  if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & 0777U);
  const auto is_linked_as = [&](const std::string& name) {
    return linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (path_ != entry_) {
    if (is_linked_as(target)) return;
    // Linux cannot link over a file that exists.
    if (!is_linked_as(entry_)) refuse_write(name_);
  }
  if (std::rename(entry_.c_str(), target.c_str()) != 0) refuse_write(name_);
}

OutputFile::OutputFile(const std::string& target)
    : target_(is_stream(target) ? target : real_target(target)),
      streams_(is_stream(target)),
      draft_(streams_ ? TemporaryFile(target) : TemporaryFile(target, target_)) {}

bool OutputFile::is_stream(const std::string& target) {
  std::error_code ignored;
  return target == "-" || std::filesystem::is_other(target, ignored);
}

void OutputFile::commit() {
  if (!streams_) return draft_.replace(target_);
  std::ofstream device;
  if (target_ != "-") device.open(target_, std::ios::binary);
  std::ostream& out = target_ == "-" ? std::cout : device;
  std::ifstream in(path(), std::ios::binary);
  if (!(out << in.rdbuf() << std::flush) || in.peek() != EOF)
    refuse_write(target_ == "-" ? "Standard output" : target_);
}

void write_file(const std::string& target, std::string_view content) {
  OutputFile file(target);
  file.append(content);
  file.commit();
}

}  // namespace fftscope
