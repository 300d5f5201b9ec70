#pragma once

#include <functional>

#include "core/formats/isolation/packet.hpp"

/// fftscope-reader is a process that reads files for this one, so that a crash ends only the reading.
namespace fftscope {

/// The first value of each request.
enum class ReaderJob { file, dicom_files, stored_file };

/// Gives the request to an idle reader, or to a new one, and returns its answer. Throws what the job threw
/// there, and InputError about `name` if the reader dies. Thread-safe.
Packet ask_reader(const Packet& request, const std::string& name);

/// The reader's side. Answers requests until the process that started it has gone, and then ends this one.
[[noreturn]] void serve_as_reader(const std::function<Packet(Packet&)>& answer);

}  // namespace fftscope
