#include "core/compare/series/dump_files.hpp"

#include <fmt/ranges.h>

#include <filesystem>
#include <fstream>

#include "core/formats/format_table.hpp"
#include "core/formats/load.hpp"
#include "core/formats/text_lines.hpp"

namespace fftscope {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

bool is_header_of_a_pair(const fs::path& path) {
  std::error_code ignored;
  return extension_of(path) == ".hdr" &&
         std::ranges::any_of(name_list(".cfl", ".img", ".img.gz", ".CFL", ".IMG"),
                             [&](std::string_view data) {
                               return fs::exists(fs::path(path).replace_extension(data), ignored);
                             });
}

std::string start_of_file(const std::string& path, std::size_t bytes) {
  std::string head(bytes, '\0');
  std::ifstream file(path, std::ios::binary);
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  return head;
}

bool is_named_like_a_log(const fs::path& path) {
  const std::string stem = lower_case(path.stem().string());
  return stem.starts_with("slurm-") || extension_of(path) == ".log" ||
         std::ranges::count(name_list("log", "stdout", "stderr", "readme"), stem) > 0;
}

/// A log of timings is a table of numbers too, but one on which no two runs agree.
bool is_named_like_timings(const fs::path& path) {
  const std::string stem = lower_case(path.stem().string());
  const std::vector<std::string> words = words_of(stem, "_-.0123456789");
  return std::ranges::find_first_of(words, name_list("time", "times", "timing", "timings", "timer", "perf",
                                                     "bench", "benchmark")) != words.end();
}

/// Whether a word marks its line as one of progress or of timing.
bool is_word_of_a_log(const std::string& word) {
  constexpr auto words = name_list("took", "elapsed", "eta", "ms", "sec", "seconds", "it/s", "gflops", "info",
                                   "debug", "warning", "wrote", "saved", "done");
  return std::ranges::count(words, word) > 0;
}

/// Whether a third of the lines have numbers, and the same words as several others.
bool has_numbers_in_like_lines(const std::string& text) {
  constexpr Index several = 4;
  const auto is_number = [](const std::string& word) {
    const bool is_bit_pattern =
        word.size() >= 8 && word.find_first_not_of("0123456789abcdef") == std::string::npos;
    return starts_like_number(word) || is_bit_pattern;
  };
  std::map<std::string, Index> counts;
  Index lines = 0;
  for (const std::string& line : split(text, '\n')) {
    std::vector<std::string> words = words_of(line, "\r\t,;|=:()[]{}<>\"'");
    lines += words.empty() ? 0 : 1;
    const auto numbers = static_cast<Index>(std::erase_if(words, is_number));
    if (numbers == 0 || std::ranges::any_of(words, is_word_of_a_log)) continue;
    std::string wording = fmt::format("{}", fmt::join(words, " "));
    std::erase_if(wording, [](char c) { return c >= '0' && c <= '9'; });
    // One long line may hold all the values.
    counts[wording] += numbers >= several * several ? several : 1;
  }
  Index alike = 0;
  for (const auto& [wording, count] : counts) alike += count >= several ? count : 0;
  return alike > 0 && 3 * alike >= lines;
}

bool have_the_same_bytes(const std::string& a, const std::string& b) {
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  using Bytes = std::istreambuf_iterator<char>;
  return first && second && std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

/// The share of numbers among the first words of a text. Nothing if the file is not text.
std::optional<double> share_of_numbers(const std::string& path) {
  std::string head = start_of_file(path, std::size_t{1} << 14U);
  if (head.find('\0') != std::string::npos) return std::nullopt;
  std::ranges::replace_if(
      head, [](char c) { return std::string_view("\n\r\t,;()[]").find(c) != std::string_view::npos; }, ' ');
  std::vector<std::string> words = split(head, ' ');
  std::erase(words, "");
  // Fortran prints stars for a number that does not fit its field.
  const auto is_number = [](const std::string& word) {
    const std::string text = lower_case(word);
    return text.find_first_not_of("0123456789+-.edij*") == std::string::npos || text.find("nan") <= 1 ||
           text.find("inf") <= 1;
  };
  return static_cast<double>(std::ranges::count_if(words, is_number)) / std::max<double>(1, words.size());
}

bool holds_an_array(const DumpFolder& folder, const std::string& name) {
  bool is_array = true;
  try {
    if (format_to_read(InputFile(folder.path_of(name)), Source::parse(folder.source_of(name))).name == "text")
      load_array(folder.source_of(name));
  } catch (const InputError&) {
    is_array = false;
  }
  forget_reading(folder.path_of(name));
  return is_array;
}

}  // namespace

DumpFolder::DumpFolder(const std::string& source)
    : path(Source::parse(source).path), items(source.substr(path.size())) {}

std::string DumpFolder::path_of(const std::string& name) const { return fs::path(path) / name; }

FileStamps files_in(const DumpFolder& folder) {
  constexpr int deepest = 16;
  FileStamps files;
  std::error_code failure;
  for (fs::recursive_directory_iterator
           entry(folder.path, fs::directory_options::follow_directory_symlink, failure),
       end;
       !failure && entry != end; entry.increment(failure)) {
    const fs::path& path = entry->path();
    std::error_code gone;
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry.depth() == deepest) {
      throw InputError(
          fmt::format("{} has folders more than {} deep, or a link to itself.", folder.path, deepest));
    } else if (!entry->is_directory(gone) && extension_of(path) != ".part" && !is_header_of_a_pair(path)) {
      files[path.lexically_relative(folder.path)] = FileStamp::of(path);
    }
  }
  if (failure)
    throw InputError(fmt::format("The folder {} cannot be read: {}.", folder.path, failure.message()));
  return files;
}

bool is_no_dump(const DumpFolder& folder, const std::string& name) {
  const fs::path path = folder.path_of(name);
  const std::string extension = extension_of(path);
  std::error_code ignored;
  if (extension == ".log" && is_named_like_timings(path)) return share_of_numbers(path).has_value();
  if (extension == ".csv" || extension == ".tsv") return false;
  if ((is_known_extension(extension) && !is_text_extension(extension)) || !fs::is_regular_file(path, ignored))
    return false;
  const std::optional<double> numbers = share_of_numbers(path);
  if (!numbers) return false;
  if (is_named_like_a_log(path)) return *numbers < 0.9;
  if (FileStamp::of(path).size == 0) return !is_known_extension(extension);
  return *numbers < 0.5 && !holds_an_array(folder, name);
}

bool may_be_a_worded_dump(std::span<const DumpFolder> folders, const std::string& name) {
  // A job's output has the job's number in its name.
  const bool is_numbered =
      fs::path(name).filename().string().find_first_of("0123456789") != std::string::npos;
  if (is_numbered || is_named_like_a_log(name) || extension_of(name) == ".err") return false;
  const auto has_values = [&](const DumpFolder& folder) {
    return has_numbers_in_like_lines(start_of_file(folder.path_of(name), std::size_t{1} << 16U));
  };
  const auto is_like_the_first = [&](const DumpFolder& folder) {
    return have_the_same_bytes(folders.front().path_of(name), folder.path_of(name));
  };
  return std::ranges::any_of(folders, has_values) &&
         !std::ranges::all_of(folders.subspan(1), is_like_the_first);
}

}  // namespace fftscope
