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

bool is_stream(const std::string& target) {
  std::error_code ignored;
  return target == "-" || std::filesystem::is_other(target, ignored);
}

/// Through any symbolic link, so that the link stays one.
std::string real_target(const std::string& target) {
  std::error_code failure;
  if (std::filesystem::is_directory(target, failure))
    throw InputError(target + " is a folder: name a file to write.");
  if (access(target.c_str(), W_OK) != 0 && errno != ENOENT) refuse_write(target);
  const auto resolved = std::filesystem::weakly_canonical(target, failure);
  return failure ? target : resolved.string();
}

}  // namespace

void refuse_write(std::string_view name) {
  throw InputError(
      fmt::format("{} cannot be written ({}): check the folder, its permissions and its free space.", name,
                  std::strerror(errno)));
}

TemporaryFile::TemporaryFile(const std::string& stem, std::string name, Naming naming)
    : name_(std::move(name)),
      entry_(std::filesystem::absolute(stem).replace_filename(
          fmt::format(".fftscope-{:08x}.part", std::random_device()()))),
      path_(entry_) {
  if (naming == Naming::unnamed && std::filesystem::exists("/proc/self/fd"))
    descriptor_ =
        open(std::filesystem::path(entry_).parent_path().c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
  if (descriptor_ >= 0) path_ = fmt::format("/proc/self/fd/{}", descriptor_);
  if (descriptor_ < 0) descriptor_ = open(entry_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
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
  unlink(entry_.c_str());
  const std::scoped_lock lock(drafts_mutex);
  drafts().erase(entry_);
}

void TemporaryFile::append(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) refuse_write(name_);
    bytes = bytes.subspan(written);
  }
}

void TemporaryFile::flush() {
  if (fsync(descriptor_) != 0) refuse_write(name_);
}

void TemporaryFile::replace(const std::string& target) {
  flush();
  if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & 0777U);
  if (path_ != entry_ && linkat(AT_FDCWD, path_.c_str(), AT_FDCWD, entry_.c_str(), AT_SYMLINK_FOLLOW) != 0)
    refuse_write(name_);
  if (std::rename(entry_.c_str(), target.c_str()) != 0) refuse_write(name_);
}

OutputFile::OutputFile(const std::string& target)
    : target_(is_stream(target) ? target : real_target(target)),
      streams_(is_stream(target)),
      draft_(streams_ ? (std::filesystem::temp_directory_path() / "fftscope").string() : target_, target,
             TemporaryFile::Naming::unnamed) {}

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
