#include "core/formats/file_pairs.hpp"

#include <algorithm>
#include <filesystem>

#include "core/array/words.hpp"

namespace fftscope {
namespace {

std::string extension_in(const std::string& path) { return std::filesystem::path(path).extension(); }

}  // namespace

std::string existing_path(const std::string& path) {
  std::error_code ignored;
  return !std::filesystem::exists(path, ignored) && std::filesystem::exists(path + ".cfl", ignored)
             ? path + ".cfl"
             : path;
}

std::string sibling_file(const std::string& path, std::string_view extension) {
  std::string wanted(extension);
  if (extension_in(path) == ".CFL" || extension_in(path) == ".HDR")
    std::ranges::transform(wanted, wanted.begin(), [](unsigned char c) { return std::toupper(c); });
  return std::filesystem::path(path).replace_extension(wanted);
}

std::vector<std::string> files_written_as(const std::string& path) {
  const std::string extension = lower_case(extension_in(path));
  if (extension != ".cfl" && extension != ".hdr") return {path};
  return {sibling_file(path, ".cfl"), sibling_file(path, ".hdr")};
}

std::vector<std::string> files_read_as(const std::string& path) {
  std::vector<std::string> files = files_written_as(path);
  if (std::ranges::count(files, path) == 0) files.push_back(path);
  if (lower_case(extension_in(path)) == ".hdr")
    files.insert(files.end(), {sibling_file(path, ".img"), sibling_file(path, ".img.gz")});
  return files;
}

}  // namespace fftscope
