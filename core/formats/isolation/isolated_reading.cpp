#include "core/formats/isolation/isolated_reading.hpp"

#include <atomic>
#include <filesystem>

#include "core/formats/format_module.hpp"
#include "core/formats/isolation/reader_process.hpp"
#include "core/system/stall_limit.hpp"

namespace fftscope {
namespace {

std::atomic<bool> reading_is_isolated = true;

/// A library's own exceptions name no file.
Array with_file_named(const std::string& name, const std::function<Array()>& read) {
  try {
    return read();
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(name + " asks for more memory than there is: it is too large, or damaged.");
  } catch (const std::exception& error) {
    throw InputError(name + " is damaged (" + error.what() + "): copy or save it again.");
  }
}

}  // namespace

void read_in_this_process() { reading_is_isolated = false; }

bool reads_in_this_process() { return !reading_is_isolated; }

Array read_safely(const Format& format, const InputFile& file, const Source& source) {
  const auto read = [&] { return format.read(file, source); };
  if (!format.is(Format::Trait::library_can_crash)) return with_file_named(file.name(), read);
  if (reads_in_this_process()) {
    const StallLimit limit(file.name(), file.size());
    return with_file_named(file.name(), read);
  }
  try {
    return ask_reader(Packet::of(ReaderJob::file, file.shared(), source), file.name()).take<Array>();
  } catch (const InputError&) {
    file.refuse_if_changed();
    throw;
  }
}

Array read_dicom_safely(const std::vector<std::string>& paths, const Source& source) {
  if (reads_in_this_process()) {
    return with_file_named(source.path,
                           [&] { return dicom_library.open_for(source.path).read_files(paths, source); });
  }
  for (const std::string& path : paths) note_reading(path);
  const std::string working_folder = source.path.starts_with('/') ? "/" : std::filesystem::current_path();
  return ask_reader(Packet::of(ReaderJob::dicom_files, working_folder, paths, source), source.path)
      .take<Array>();
}

}  // namespace fftscope
