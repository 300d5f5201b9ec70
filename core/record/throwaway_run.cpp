#include "core/record/throwaway_run.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <fstream>

#include "core/array/error.hpp"
#include "core/formats/load.hpp"
#include "core/formats/overwriting.hpp"
#include "core/record/redirect/redirect.hpp"

namespace fftscope {
namespace {

namespace fs = std::filesystem;

/// The parts of commands that may be paths, even inside a shell's text or an option.
std::vector<std::string> possible_paths(const std::vector<std::vector<std::string>>& commands) {
  std::vector<std::string> paths;
  for (const std::vector<std::string>& words : commands) {
    for (std::string word : words) {
      paths.push_back(word);
      std::ranges::replace_if(
          word, [](char c) { return std::string_view("\"'=<>;&|()\t\n").find(c) != std::string_view::npos; },
          ' ');
      std::ranges::copy(split(word, ' '), std::back_inserter(paths));
    }
  }
  return paths;
}

ThrowawayFolder checked_copy(const std::vector<std::string>& paths, const std::vector<std::string>& results,
                             const std::stop_token& stop) {
  std::vector<std::string> words = paths;
  std::erase(words, "");
  if (std::ranges::adjacent_find(words, [](const std::string& word, const std::string& next) {
        return word == "cd" && (next.starts_with('/') || next.starts_with('~') || next.starts_with("$HOME"));
      }) != words.end())
    throw InputError(
        "The command changes to a folder by its absolute path, so a run whose values are changed would "
        "write among your own files. Start from a folder that holds it, and name it by a relative path.");
  for (const std::string& result : results) {
    const fs::path file = fs::absolute(Source::parse(result).path).lexically_normal();
    if (!is_in_working_folder(file))
      throw InputError(fmt::format(
          "{} lies outside this folder, and only this folder is copied for the runs whose values are "
          "changed. Have the program write it here, or start from a folder that holds it.",
          result));
    if (std::ranges::any_of(
            paths, [&](const std::string& path) { return fs::path(path).lexically_normal() == file; }))
      throw InputError(fmt::format(
          "The command names {} by its absolute path, so a run whose values are changed would replace "
          "it. Name it by a relative one.",
          result));
  }
  return ThrowawayFolder::of_working_folder(paths, stop);
}

std::string source_in(const ThrowawayFolder& folder, const std::string& source) {
  if (source.empty()) return {};
  const std::string path = Source::parse(source).path;
  return folder.counterpart_of(fs::absolute(path).lexically_normal()).string() + source.substr(path.size());
}

}  // namespace

StartingPoint::StartingPoint(const std::vector<std::vector<std::string>>& commands,
                             const std::vector<std::string>& results, const std::stop_token& stop)
    : folder(checked_copy(possible_paths(commands), results, stop)) {}

ThrowawayRun::ThrowawayRun(StartingPoint& start, Launch launch, const std::string& result,
                           const std::stop_token& stop)
    : folder_(start.folder.copy(stop)),
      result_(source_in(folder_, result)),
      result_before_(stamps_of(result_)),
      input_(start.input),
      output_end_(open(output_.path().c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)),
      program(redirected(std::move(launch))) {}

Launch ThrowawayRun::redirected(Launch launch) const {
  launch.folder = folder_.path();
  launch.throwaway_root = folder_.root();
  if (symlink(fs::current_path().c_str(), (launch.throwaway_root + record::start_marker).c_str()) != 0)
    refuse_write("A throwaway copy of this folder");
  launch.streams = {{input_.descriptor(), STDIN_FILENO},
                    {output_end_.number(), STDOUT_FILENO},
                    {output_end_.number(), STDERR_FILENO}};
  return launch;
}

bool ThrowawayRun::has_written_result() const { return stamps_of(result_) != result_before_; }

void ThrowawayRun::remove_old_dumps() const {
  if (result_.empty() || !fs::is_directory(Source::parse(result_).path)) return;
  const std::map<std::string, FileStamp> now = stamps_of(result_);
  for (const auto& [file, stamp] : result_before_) {
    if (now.contains(file) && now.at(file) == stamp && folder_.holds(file)) fs::remove(file);
  }
}

std::string ThrowawayRun::last_words() const {
  constexpr std::streamoff most_bytes = 300;
  std::ifstream file(output_.path(), std::ios::binary | std::ios::ate);
  const bool is_cut = file.tellg() > most_bytes;
  file.seekg(is_cut ? file.tellg() - most_bytes : std::streampos());
  std::vector<std::string> lines = split(std::string(std::istreambuf_iterator<char>(file), {}), '\n');
  std::erase(lines, "");
  if (is_cut && lines.size() > 1) lines.erase(lines.begin());
  return lines.empty() ? "" : fmt::format("It last printed \"{}\".", fmt::join(lines, " / "));
}

std::string ThrowawayRun::new_output() {
  std::ifstream file(output_.path(), std::ios::binary);
  file.seekg(output_taken_);
  std::string text(std::istreambuf_iterator<char>(file), {});
  output_taken_ += std::ssize(text);
  return text;
}

std::map<std::string, FileStamp> stamps_of(const std::string& source) {
  std::map<std::string, FileStamp> stamps;
  if (source.empty()) return stamps;
  for (const std::string& file : files_behind(source)) stamps[file] = FileStamp::of(file);
  return stamps;
}

}  // namespace fftscope
