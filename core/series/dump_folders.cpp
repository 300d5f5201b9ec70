#include "core/series/dump_folders.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/analysis/requests.hpp"
#include "core/array/random.hpp"
#include "core/io/folder.hpp"
#include "core/io/format_table.hpp"
#include "core/io/load.hpp"
#include "core/series/dump_order.hpp"

namespace fftscope {
namespace {

struct DumpFolder {
  explicit DumpFolder(const std::string& source)
      : path(Source::parse(source).path), items(source.substr(path.size())) {}

  [[nodiscard]] std::string path_of(const std::string& name) const {
    return std::filesystem::path(path) / name;
  }
  [[nodiscard]] std::string source_of(const std::string& name) const { return path_of(name) + items; }

  std::string path;
  std::string items;
};

using Stamps = std::map<std::string, FileStamp>;

Stamps files_in(const DumpFolder& folder) {
  std::error_code failure;
  Stamps files;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path, failure)) {
    const std::string name = entry.path().filename();
    const std::string extension = lower_case(entry.path().extension().string());
    std::error_code gone;
    if (entry.is_regular_file(gone) && !name.starts_with('.') && extension != ".hdr" && extension != ".part")
      files[name] = FileStamp::of(entry.path());
  }
  if (failure)
    throw InputError(fmt::format("The folder {} cannot be read: {}.", folder.path, failure.message()));
  return files;
}

std::vector<DumpFolder> all_folders(const DumpFolders& folders) {
  std::vector<DumpFolder> all(folders.sides.begin(), folders.sides.end());
  if (!folders.reference.empty()) all.emplace_back(folders.reference);
  return all;
}

/// A log may well be a table of numbers, such as timings, which no two runs share.
bool is_named_as_a_log(const std::string& name) {
  const std::filesystem::path path = lower_case(name);
  const std::string extension = path.extension();
  const bool may_be_text = !is_known_extension(extension) || is_text_extension(extension);
  return extension == ".log" ||
         (may_be_text &&
          std::ranges::count(name_list("log", "stdout", "stderr", "readme"), path.stem().string()) > 0);
}

/// Whether a file is text that holds no array, as a script or a note is.
bool is_prose(const DumpFolder& folder, const std::string& name) {
  const std::string path = folder.path_of(name);
  if (FileStamp::of(path).size == 0)
    return !is_known_extension(lower_case(std::filesystem::path(name).extension().string()));
  bool is_text = false;
  bool is_array = true;
  try {
    is_text = format_to_read(InputFile(path), Source::parse(folder.source_of(name))).name == "text";
    if (is_text) load_array(folder.source_of(name));
  } catch (const InputError&) {
    is_array = false;
  }
  forget_reading(path);
  return is_text && !is_array;
}

/// A job's log has the job's number in its name, as in slurm-123.out, and so is in one folder only.
bool may_be_no_dump(const std::string& name, const std::vector<Stamps>& files) {
  if (name.find_first_of("0123456789") == std::string::npos) return true;
  return !is_known_extension(lower_case(std::filesystem::path(name).extension().string())) &&
         std::ranges::count_if(files, [&](const Stamps& folder) { return folder.contains(name); }) == 1;
}

std::vector<std::string> side_names(const DumpFolders& folders) {
  std::vector<std::string> names = folders.sides;
  if (names.size() == 2) names = {"A", "B"};
  if (!folders.reference.empty()) names.emplace_back(reference_name);
  return names;
}

Request dump_request(const DumpFolders& folders, const Series::Step& step) {
  const std::vector<DumpFolder> all = all_folders(folders);
  std::vector<std::string> sources;
  for (std::size_t side = 0; side < all.size(); ++side) {
    if (std::ranges::count(step.absent, side) == 0) sources.push_back(all[side].source_of(step.name));
  }
  try {
    const bool has_reference = !folders.reference.empty() && step.absent.empty();
    const GivenReference reference = has_reference ? load_reference(sources.back()) : GivenReference();
    if (has_reference) sources.pop_back();
    Request request = compare_request(sources, folders.experiment);
    for (Side& side : request.sides) {
      if (Run& run = std::get<Run>(side); run.origin == Run::Origin::file)
        run.label =
            std::filesystem::path(Source::parse(run.engine).path).parent_path().filename() / step.name;
    }
    request.accepted = folders.accepted;
    request.reference = reference;
    if (!step.absent.empty())
      request.obstacle = fmt::format("There is no {}.", all[step.absent.front()].path_of(step.name));
    return request;
  } catch (const InputError&) {
    // It may be half written, and is judged nowhere, so it is free to change.
    for (const DumpFolder& folder : all) forget_reading(folder.path_of(step.name));
    throw;
  }
}

}  // namespace

bool are_dump_folders(const std::vector<std::string>& sources, const std::string& reference) {
  return sources.size() + (reference.empty() ? 0 : 1) > 1 && std::ranges::all_of(sources, is_folder_of_dumps);
}

Series series_of_dumps(const DumpFolders& folders) {
  if (!folders.experiment.input.empty())
    throw InputError("The dumps in a folder have different inputs: leave out --input, or compare two files.");
  if (!folders.reference.empty() && !is_folder_of_dumps(folders.reference))
    throw InputError(fmt::format(
        "The reference {} is no folder of dumps, as the results are: name one with the same dumps in it.",
        folders.reference));
  const std::vector<DumpFolder> all = all_folders(folders);
  std::vector<Stamps> files;
  std::ranges::transform(all, std::back_inserter(files), files_in);
  // The times of one run give its order, and the fullest folder has most of them.
  Stamps names = std::ranges::max(files, {}, &Stamps::size);
  for (const Stamps& each : files) names.insert(each.begin(), each.end());
  std::vector<DumpName> dumps;
  for (const auto& [name, stamp] : names) dumps.push_back({name, stamp.modified_ns});

  Series series{.sides = side_names(folders), .noun = "dump", .load = std::bind_front(dump_request, folders)};
  std::vector<std::string> passed_over;
  std::erase_if(dumps, [&](const DumpName& dump) {
    const auto holds_no_dump = [&](std::size_t side) {
      return !files[side].contains(dump.name) || is_prose(all[side], dump.name);
    };
    bool is_no_dump = may_be_no_dump(dump.name, files);
    for (std::size_t side = 0; side < all.size(); ++side) is_no_dump = is_no_dump && holds_no_dump(side);
    if (is_no_dump || is_named_as_a_log(dump.name)) passed_over.push_back(dump.name);
    return !passed_over.empty() && passed_over.back() == dump.name;
  });
  if (!passed_over.empty())
    series.notes.push_back(fmt::format("Passed over, as {} no dump: {}.",
                                       passed_over.size() == 1 ? "it is" : "each is", listed(passed_over)));

  for (DumpName& dump : in_program_order(std::move(dumps))) {
    Series::Step& step =
        series.steps.emplace_back(Series::Step{std::move(dump.name), std::move(dump.quantity)});
    for (std::size_t side = 0; side < all.size(); ++side) {
      const auto file = files[side].find(step.name);
      const FileStamp stamp = file != files[side].end() ? file->second : FileStamp();
      if (file == files[side].end()) step.absent.push_back(side);
      step.version = random_bits(step.version ^ stamp.inode, random_bits(stamp.size, stamp.modified_ns));
      step.bytes = std::max<Index>(step.bytes, stamp.size);
    }
  }
  // A side whose program has only just begun has nothing yet, which is no mistake in the names.
  const auto has_begun = [&](std::size_t side) {
    return std::ranges::any_of(
        series.steps, [&](const Series::Step& step) { return std::ranges::count(step.absent, side) == 0; });
  };
  const auto is_shared = [&](const Series::Step& step) {
    return std::ranges::none_of(step.absent, has_begun);
  };
  if (std::ranges::none_of(series.steps, is_shared)) {
    std::vector<std::string> paths;
    std::ranges::transform(all, std::back_inserter(paths), &DumpFolder::path);
    throw InputError(
        listed(paths) +
        (series.steps.empty()
             ? " hold no dump."
             : " have no file name in common: give each stage's dump the same name in all of them."));
  }
  return series;
}

DumpSet match_dumps(const std::vector<std::string>& folders) {
  DumpSet dumps;
  const Series series = series_of_dumps({folders});
  for (const Series::Step& step : series.steps)
    (step.absent.empty() ? dumps.names : dumps.unmatched).push_back(step.name);
  if (dumps.names.empty()) throw InputError(listed(folders) + " have no file name in common.");
  return dumps;
}

}  // namespace fftscope
