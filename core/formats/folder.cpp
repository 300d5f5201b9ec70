#include "core/formats/folder.hpp"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "core/array/rearrange.hpp"
#include "core/formats/file_axes.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/isolation/isolated_reading.hpp"

namespace fftscope {
namespace {

namespace fs = std::filesystem;

/// Files whose names differ only in their last number.
struct NumberedFiles {
  std::vector<std::string> paths;
  std::vector<Index> numbers;
};

/// By their pattern, such as "slice-#.tif".
std::map<std::string, NumberedFiles> numbered_files(const Source& source,
                                                    const std::vector<std::string>& paths) {
  constexpr const char* digits = "0123456789";
  std::map<std::string, NumberedFiles> groups;
  for (const std::string& path : paths) {
    const fs::path relative = fs::path(path).lexically_relative(source.path);
    const fs::path plain = relative.extension() == ".gz" ? relative.stem() : relative;
    const std::string name = relative.string();
    const std::string extension = lower_case(plain.extension().string());
    const auto last = plain.stem().string().find_last_of(digits);
    const bool may_be_slice = extension != ".hdr" && (is_known_extension(extension) || !source.dtype.empty());
    if (relative.has_parent_path() || last == std::string::npos || !may_be_slice) continue;
    const auto first = name.find_last_not_of(digits, last) + 1;
    NumberedFiles& group = groups[name.substr(0, first) + "#" + name.substr(last + 1)];
    group.numbers.push_back(to_integer(name.substr(first, last + 1 - first)).value_or(0));
    group.paths.push_back(path);
  }
  for (auto& [pattern, group] : groups) {
    Axes order = all_axes(static_cast<int>(group.paths.size()));
    std::ranges::stable_sort(order, {}, [&numbers = group.numbers](int i) { return numbers[i]; });
    const NumberedFiles unsorted = std::exchange(group, {});
    for (const int i : order) {
      group.paths.push_back(unsorted.paths[i]);
      group.numbers.push_back(unsorted.numbers[i]);
    }
  }
  return groups;
}

/// Empty if the numbers go up in equal steps.
std::string numbering_complaint(const NumberedFiles& files) {
  Index step = std::numeric_limits<Index>::max();
  for (std::size_t i = 1; i < files.numbers.size(); ++i)
    step = std::min(step, files.numbers[i] - files.numbers[i - 1]);
  for (std::size_t i = 1; i < files.numbers.size(); ++i) {
    const Index gap = files.numbers[i] - files.numbers[i - 1];
    if (gap == 0)
      return fmt::format("{} and {} have the same number.", short_name(files.paths[i - 1]),
                         short_name(files.paths[i]));
    if (gap != step && step > 0)
      return fmt::format("A slice seems to be missing between {} and {}.", short_name(files.paths[i - 1]),
                         short_name(files.paths[i]));
  }
  return {};
}

Array stacked(const NumberedFiles& files, const Source& source,
              const std::function<Array(const Source&)>& load_slice) {
  const auto slice_at = [&](Index i) {
    Source slice = source;
    slice.path = files.paths[i];
    slice.variable.clear();
    return load_slice(slice);
  };
  const Array first = slice_at(0);
  const Index count = std::ssize(files.paths);
  Shape shape = first.shape();
  shape.insert(shape.begin(), count);
  require_memory(static_cast<double>(element_count(shape) * first.type().bytes()), "Reading " + source.path);
  ArrayBuilder stack(shape, first.type());
  std::vector<ArrayMetadata> of_slices(count);
  parallel_for(count, 1, [&](Index i, Index /*end*/) {
    const Array slice = i == 0 ? first : slice_at(i);
    of_slices[i] = slice.metadata();
    if (slice.shape() != first.shape() || slice.type() != first.type()) {
      throw InputError(fmt::format("{} is {} of {}, and {} is {} of {}: move the odd one out of the folder.",
                                   files.paths[i], format_shape(slice.shape()), slice.type().name(),
                                   short_name(files.paths[0]), format_shape(first.shape()),
                                   first.type().name()));
    }
    std::memcpy(stack.data() + i * slice.bytes().size(), slice.bytes().data(), slice.bytes().size());
  });
  FileAxes axes{{count, "slice", AxisRole::slice}};
  for (const int axis : all_axes(first.rank())) {
    const AxisLabel label = first.metadata().label(axis);
    axes.push_back({first.shape()[axis], label.name, first.metadata().role(axis), label.spacing.value_or(0),
                    label.unit});
  }
  ArrayMetadata metadata = first.metadata();
  for (Axes* numbers : {&metadata.transformed, &metadata.upward}) {
    for (int& axis : *numbers) ++axis;
  }
  std::vector<const std::vector<Attribute>*> attributes;
  for (const ArrayMetadata& own : of_slices) {
    // Slices usually have the same notices, so only those of the first that has any are kept.
    if (metadata.warnings.empty()) metadata.warnings = own.warnings;
    if (metadata.left_out.empty()) metadata.left_out = own.left_out;
    attributes.push_back(&own.attributes);
  }
  metadata.attributes = stacked_attributes(attributes);
  return described(std::move(stack).finish(metadata), axes);
}

/// Its extension, under any .gz. One that is a number is the end of a UID, and counts as none.
std::string ending_of(fs::path path) {
  if (path.extension() == ".gz") path.replace_extension();
  const std::string extension = lower_case(path.extension().string());
  return extension.find_first_not_of(".0123456789") == std::string::npos ? "" : extension;
}

std::string name_without_digits(const fs::path& path) {
  std::string name = path.filename();
  std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
  return name;
}

bool holds_text(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string head(256, '\0');
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  return !head.empty() && std::ranges::none_of(head, [](unsigned char c) { return c < '\t'; });
}

/// A slice that is empty, cut short, unreadable or a dead link has no signature. So whatever lies beside
/// DICOM files and is named like them is added to them, unless it is a note such as a README.
std::vector<std::string> with_possible_slices(std::vector<std::string> paths) {
  const std::set<std::string> known(paths.begin(), paths.end());
  std::set<std::string> folders;
  std::set<std::string> endings;
  std::set<std::string> names;
  for (const fs::path path : paths) {
    folders.insert(path.parent_path());
    endings.insert(ending_of(path));
    names.insert(name_without_digits(path));
  }
  std::error_code ignored;
  for (const std::string& folder : folders) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
      const fs::path& path = entry.path();
      if (known.contains(path) || path.filename().string().starts_with('.') || entry.is_directory(ignored) ||
          entry.is_other(ignored) || !endings.contains(ending_of(path)))
        continue;
      if (names.contains(name_without_digits(path)) || !holds_text(path)) paths.push_back(path);
    }
  }
  std::sort(paths.begin() + std::ssize(known), paths.end());
  return paths;
}

}  // namespace

std::vector<std::string> files_under(const std::string& folder) {
  constexpr int deepest = 4;
  std::vector<std::string> paths;
  std::error_code failure;
  for (fs::recursive_directory_iterator entry(folder, failure), end; !failure && entry != end;
       entry.increment(failure)) {
    const bool is_hidden = entry->path().filename().string().starts_with('.');
    if (is_hidden || entry.depth() == deepest) entry.disable_recursion_pending();
    if (std::error_code ignored; !is_hidden && entry->is_regular_file(ignored))
      paths.push_back(entry->path());
  }
  if (failure)
    throw InputError(
        fmt::format("{} cannot be listed ({}): check its permissions.", folder, failure.message()));
  std::ranges::sort(
      paths, [](const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return paths;
}

bool is_dicom(const std::string& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  std::string head(132, '\0');
  std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head));
  const std::string extension = lower_case(fs::path(path).extension().string());
  return head.ends_with("DICM") || extension == ".dcm" || extension == ".ima";
}

Array read_folder(const Source& source, const std::function<Array(const Source&)>& load_slice) {
  Source wanted = source;
  wanted.take_flag("stack");
  const std::vector<std::string> paths = files_under(source.path);
  std::vector<std::string> dicom_paths;
  std::ranges::copy_if(paths, std::back_inserter(dicom_paths), is_dicom);
  if (!dicom_paths.empty()) {
    dicom_paths = with_possible_slices(std::move(dicom_paths));
    wanted.keeps_stored_values = wanted.take_flag("raw");
    return read_dicom_safely(dicom_paths, wanted);
  }
  const auto groups = numbered_files(source, paths);
  if (groups.empty())
    throw InputError(source.path +
                     " is a folder with neither DICOM files nor numbered slices: name a file in it.");
  std::vector<Variable> variables;
  variables.reserve(groups.size());
  for (const auto& [pattern, files] : groups)
    variables.push_back({pattern, {std::ssize(files.paths)}, "numbered files"});
  const NumberedFiles& files = groups.at(chosen_variable(wanted, variables).name);
  const Array stack = stacked(files, wanted, load_slice);
  const std::string complaint = numbering_complaint(files);
  return complaint.empty() ? stack : with_left_out(stack, complaint);
}

}  // namespace fftscope
