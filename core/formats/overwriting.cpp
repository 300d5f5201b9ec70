#include "core/formats/overwriting.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/formats/file_pairs.hpp"
#include "core/formats/folder.hpp"
#include "core/formats/source.hpp"

namespace fftscope {
namespace {

/// Where a file that does not exist yet would come to be, even behind links.
std::filesystem::path future_place(const std::string& path) {
  namespace fs = std::filesystem;
  constexpr int most_links = 40;
  std::error_code failure;
  fs::path place = fs::absolute(path, failure);
  for (int link = 0; link < most_links && fs::is_symlink(place, failure); ++link)
    place = place.parent_path() / fs::read_symlink(place, failure);
  return fs::weakly_canonical(place, failure);
}

bool is_same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code failure;
  if (a == "-" || b == "-") return a == b;
  if (fs::is_character_file(a, failure)) return false;  // Nothing is lost in /dev/null.
  if (fs::exists(a, failure) || fs::exists(b, failure)) return fs::equivalent(a, b, failure);
  return future_place(a) == future_place(b);
}

}  // namespace

std::vector<std::string> files_behind(const std::string& source) {
  std::vector<std::string> files;
  if (source.empty()) return files;
  const Source parsed = Source::parse(source);
  std::error_code ignored;
  if (std::filesystem::is_directory(parsed.path, ignored)) {
    files = files_under(parsed.path);
  } else if (parsed.path == "-") {
    files = {"/dev/stdin"};
  } else if (!parsed.is_pattern()) {
    files = files_read_as(existing_path(parsed.path));
  }
  std::ranges::copy(files_behind(parsed.imaginary), std::back_inserter(files));
  std::erase_if(files,
                [&](const std::string& path) { return !std::filesystem::is_regular_file(path, ignored); });
  return files;
}

void refuse_overwriting(const std::vector<std::string>& sources, const std::vector<std::string>& outputs) {
  // Each file that is written, and the output that it belongs to.
  std::vector<std::pair<std::string, std::string>> written;
  for (const std::string& output : outputs) {
    for (const std::string& path : output.empty() ? std::vector<std::string>() : files_written_as(output)) {
      const auto is_this_file = [&](const std::string& other) { return is_same_file(path, other); };
      if (const auto earlier =
              std::ranges::find_if(written, is_this_file, &std::pair<std::string, std::string>::first);
          earlier != written.end())
        throw InputError(
            fmt::format("Two outputs, {} and {}, share a file, so one would be lost: give each its own name.",
                        earlier->second, output));
      written.emplace_back(path, output);
      for (const std::string& source : sources) {
        if (std::ranges::any_of(files_behind(source), is_this_file))
          throw InputError(fmt::format(
              "Writing {} would destroy the input {}: choose another name for the output.", output, source));
      }
    }
  }
}

}  // namespace fftscope
