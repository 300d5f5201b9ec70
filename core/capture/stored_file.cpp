#include "core/capture/stored_file.hpp"

#include "core/capture/capture.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/formats/isolation/isolated_reading.hpp"
#include "core/formats/isolation/reader_process.hpp"
#include "core/system/stall_limit.hpp"

namespace fftscope {
namespace {

StoredFile read_here(const InputFile& file, StoredFile::Extent extent) {
  const StallLimit limit(file.name(), file.size());
  const Hdf5Reader reader(file);
  StoredFile stored;
  const auto take_texts = [&](const std::string& path, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      if (auto text = reader.text(path, name)) stored.texts[{path, name}] = std::move(*text);
    }
  };
  take_texts("/", {capture_attribute});
  if (stored.texts.empty()) return stored;
  take_texts("/", {recording_attribute, spread_attribute, lockstep_attribute, "experiment", "accepted"});
  if (extent == StoredFile::Extent::root_attributes) return stored;
  refuse_later_format(file, *stored.text("/", capture_attribute));
  for (const std::string& run : reader.children("runs"))
    take_texts("runs/" + run,
               {"engine", "label", "origin", "precision", "error", "provenance", "timings", "parts"});
  for (const Variable& dataset : reader.datasets()) {
    stored.arrays[dataset.name] = reader.array(dataset.name);
    take_texts(dataset.name, {"repeats"});
  }
  return stored;
}

}  // namespace

StoredFile StoredFile::read(const InputFile& file, Extent extent) {
  if (reads_in_this_process()) return read_here(file, extent);
  Packet answer = ask_reader(Packet::of(ReaderJob::stored_file, file.shared(), extent), file.name());
  return {answer.take<decltype(texts)>(), answer.take<decltype(arrays)>()};
}

std::optional<std::string> StoredFile::text(const std::string& path, const std::string& name) const {
  const auto found = texts.find({path, name});
  return found != texts.end() ? std::optional(found->second) : std::nullopt;
}

Array StoredFile::array(const std::string& path) const {
  return arrays.contains(path) ? arrays.at(path) : Array();
}

bool is_capture_with(const std::string& source, const char* attribute) {
  return source != "-" && is_capture(source) &&
         StoredFile::read(InputFile(source), StoredFile::Extent::root_attributes).text("/", attribute);
}

void mark_as_capture(Hdf5Writer& writer, int format) {
  writer.add_text("/", capture_attribute, std::to_string(format));
  writer.add_text("/", "written_by", "fftscope " FFTSCOPE_VERSION);
}

}  // namespace fftscope
