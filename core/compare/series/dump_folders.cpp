#include "core/compare/series/dump_folders.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/array/random.hpp"
#include "core/compare/request_loading.hpp"
#include "core/compare/series/dump_files.hpp"
#include "core/compare/series/dump_order.hpp"
#include "core/formats/folder.hpp"
#include "core/formats/format_table.hpp"

namespace fftscope {
namespace {

bool is_folder(const std::string& source) {
  std::error_code ignored;
  Source parsed = Source::parse(source);
  return std::filesystem::is_directory(parsed.path, ignored) && !parsed.take_flag("stack");
}

/// Whether it holds DICOM files, and nothing else that might be a result.
bool is_dicom_series(const std::string& source) {
  const DumpFolder folder(source);
  const FileStamps files = files_in(folder);
  const auto is_slice = [&](const auto& file) { return is_dicom(folder.path_of(file.first)); };
  return std::ranges::any_of(files, is_slice) && std::ranges::all_of(files, [&](const auto& file) {
           return is_slice(file) || is_no_dump(folder, file.first);
         });
}

std::vector<DumpFolder> all_folders(const Request& asked) {
  const std::vector<std::string> sources = asked.sources();
  std::vector<DumpFolder> all(sources.begin(), sources.end());
  if (!asked.reference.name.empty()) all.emplace_back(asked.reference.name);
  return all;
}

/// A job's log has the job's number in its name, as in slurm-123.out, and so is in one folder only. Any other
/// numbered file is a step, whatever has become of it.
bool may_be_no_dump(const std::filesystem::path& name, const std::vector<FileStamps>& files) {
  const std::string extension = lower_case(name.extension().string());
  if (name.filename().string().find_first_of("0123456789") == std::string::npos || extension == ".log")
    return true;
  return !is_known_extension(extension) &&
         std::ranges::count_if(files, [&](const FileStamps& folder) { return folder.contains(name); }) == 1;
}

std::vector<std::string> side_names(const Request& asked) {
  std::vector<std::string> names = asked.sources();
  if (names.size() == 2) names = {"A", "B"};
  if (!asked.reference.name.empty()) names.emplace_back(reference_name);
  return names;
}

ArrayRequest dump_request(const Request& asked, const Step& step) {
  const std::vector<DumpFolder> all = all_folders(asked);
  Request own{.stated = asked.stated, .accepted = asked.accepted};
  for (std::size_t side = 0; side < all.size(); ++side) {
    if (std::ranges::count(step.absent, side) > 0) continue;
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(all[side].path_of(step.name), ignored))
      throw InputError(all[side].path_of(step.name) + " is a dead link, or no ordinary file.");
    const bool is_reference = side == asked.results.size() && step.absent.empty();
    (is_reference ? own.reference : own.results.emplace_back()).name = all[side].source_of(step.name);
  }
  try {
    ArrayRequest request = load_arrays(own);
    for (Side& side : request.sides) {
      if (Run& run = std::get<Run>(side); run.origin == Run::Origin::file) {
        const std::string path = Source::parse(run.engine).path;
        run.label =
            std::filesystem::path(path.substr(0, path.size() - step.name.size())).parent_path().filename() /
            step.name;
      }
    }
    if (asked.limits.contains(step.name)) request.limits = asked.limits.at(step.name);
    if (asked.spread && asked.spread->steps.contains(step.name))
      apply_spread(request, *asked.spread, step.name);
    if (!step.absent.empty())
      request.left_out.push_back(fmt::format("There is no {}.", all[step.absent.front()].path_of(step.name)));
    return request;
  } catch (const InputError&) {
    // It may be half written, and is judged nowhere, so it is free to change.
    for (const DumpFolder& folder : all) forget_reading(folder.path_of(step.name));
    throw;
  }
}

void refuse_what_folders_cannot_take(const Request& asked) {
  if (!asked.stated.input.empty())
    throw InputError("The dumps in a folder have different inputs: leave out --input, or compare two files.");
  if (!asked.reference.name.empty() && (asked.reference.buffer || !is_folder(asked.reference.name)))
    throw InputError(fmt::format(
        "The reference {} is no folder of dumps, as the results are: name one with the same dumps in it.",
        asked.reference.name));
}

void refuse_unless_shared(const Timeline& timeline, const std::vector<DumpFolder>& all) {
  // A side whose program has only just begun has nothing yet, which is no mistake in the names.
  const auto has_begun = [&](std::size_t side) {
    return std::ranges::any_of(timeline.steps,
                               [&](const Step& step) { return std::ranges::count(step.absent, side) == 0; });
  };
  if (std::ranges::any_of(timeline.steps,
                          [&](const Step& step) { return std::ranges::none_of(step.absent, has_begun); }))
    return;
  std::vector<std::string> paths;
  std::ranges::transform(all, std::back_inserter(paths), &DumpFolder::path);
  throw InputError(
      listed(paths) +
      (timeline.steps.empty()
           ? " hold no dump."
           : " have no file name in common: give each stage's dump the same name in all of them."));
}

}  // namespace

bool are_dump_folders(const std::vector<std::string>& sources) {
  return std::ranges::all_of(sources, is_folder) && !std::ranges::all_of(sources, is_dicom_series);
}

Timeline list_dumps(const Request& request) {
  refuse_what_folders_cannot_take(request);
  const std::vector<DumpFolder> all = all_folders(request);
  std::vector<FileStamps> files;
  std::ranges::transform(all, std::back_inserter(files), files_in);

  // The times of one run give its order, and the fullest folder has most of them.
  FileStamps names = std::ranges::max(files, {}, &FileStamps::size);
  for (const FileStamps& each : files) names.insert(each.begin(), each.end());
  std::vector<DumpName> dumps;
  std::vector<std::string> passed_over;
  for (const auto& [name, stamp] : names) {
    bool is_dump = !may_be_no_dump(name, files);
    for (std::size_t side = 0; side < all.size(); ++side)
      is_dump = is_dump || (files[side].contains(name) && !is_no_dump(all[side], name));
    is_dump = is_dump || may_be_a_worded_dump(all, name);
    is_dump ? dumps.push_back({name, stamp.modified_ns}) : passed_over.push_back(name);
  }

  Timeline timeline{
      .sides = side_names(request), .noun = "dump", .load = std::bind_front(dump_request, request)};
  if (!passed_over.empty())
    timeline.notes.push_back(fmt::format("Passed over, as {} no dump: {}.",
                                         passed_over.size() == 1 ? "it is" : "each is", listed(passed_over)));
  for (DumpName& dump : in_program_order(std::move(dumps))) {
    Step& step = timeline.steps.emplace_back(StepResult{{std::move(dump.name), std::move(dump.quantity)}});
    for (std::size_t side = 0; side < all.size(); ++side) {
      const auto file = files[side].find(step.name);
      const FileStamp stamp = file != files[side].end() ? file->second : FileStamp();
      if (file == files[side].end()) step.absent.push_back(side);
      step.version = random_bits(step.version ^ stamp.inode, random_bits(stamp.size, stamp.modified_ns));
      step.bytes = std::max<Index>(step.bytes, stamp.size);
    }
  }
  refuse_unless_shared(timeline, all);
  if (request.spread && std::ranges::none_of(timeline.steps, [&](const Step& step) {
        return request.spread->steps.contains(step.name);
      }))
    throw InputError("The spread has none of these dumps: measure it with a folder of them as --result.");
  return timeline;
}

}  // namespace fftscope
