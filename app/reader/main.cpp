// fftscope-reader, which the core library starts to read the files whose libraries can crash.

#include <filesystem>

#include "core/capture/stored_file.hpp"
#include "core/formats/isolation/isolated_reading.hpp"
#include "core/formats/isolation/reader_process.hpp"

namespace fftscope {
namespace {

Packet answer(Packet& request) {
  const auto job = request.take<ReaderJob>();
  if (job == ReaderJob::dicom_files) {
    std::filesystem::current_path(request.take<std::string>());
    const auto paths = request.take<std::vector<std::string>>();
    return Packet::of(read_dicom_safely(paths, request.take<Source>()));
  }
  const InputFile file(request.take<SharedFile>());
  if (job == ReaderJob::stored_file) {
    const StoredFile stored = StoredFile::read(file, request.take<StoredFile::Extent>());
    return Packet::of(stored.texts, stored.arrays);
  }
  const auto source = request.take<Source>();
  return Packet::of(read_safely(format_to_read(file, source), file, source));
}

}  // namespace
}  // namespace fftscope

int main() {
  fftscope::read_in_this_process();
  fftscope::serve_as_reader(fftscope::answer);
}
