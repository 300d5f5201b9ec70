#include "core/system/file_changes.hpp"

#include <sys/stat.h>

#include <map>
#include <mutex>

namespace fftscope {
namespace {

std::mutex stamps_mutex;
/// Never destroyed, since an abandoned job may still be reading at exit.
std::map<std::string, FileStamp>& stamps() {
  static auto* const known = new std::map<std::string, FileStamp>;
  return *known;
}

}  // namespace

FileStamp FileStamp::of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_ino, status.st_size, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

FileStamp note_reading(const std::string& path) {
  const FileStamp stamp = FileStamp::of(path);
  const std::scoped_lock lock(stamps_mutex);
  return stamps()[path] = stamp;
}

void forget_reading(const std::string& path) {
  const std::scoped_lock lock(stamps_mutex);
  stamps().erase(path);
}

FileStamp stamp_when_read(const std::string& path) {
  const std::scoped_lock lock(stamps_mutex);
  return stamps().contains(path) ? stamps().at(path) : FileStamp();
}

std::string complaint_of_change(const std::string& path) {
  return path +
         " changed while it was in use: wait until the program that writes it has finished, and try again.";
}

std::string changed_file_complaint() {
  const std::scoped_lock lock(stamps_mutex);
  for (const auto& [path, stamp] : stamps()) {
    if (FileStamp::of(path) != stamp) return complaint_of_change(path);
  }
  return {};
}

}  // namespace fftscope
