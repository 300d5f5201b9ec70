#pragma once

#include "core/formats/input_file.hpp"
#include "core/run/experiment.hpp"
#include "core/run/run.hpp"

namespace fftscope {

/// The format numbers that this version writes. A capture with steps has the higher one, since earlier
/// versions could not judge it. All earlier formats can be read.
inline constexpr int capture_format = 2;
inline constexpr int capture_format_with_steps = 3;
/// The attribute of the root that gives the format, and those that make a capture a recording, a spread or a
/// lockstep.
inline constexpr const char* capture_attribute = "fftscope_capture";
inline constexpr const char* recording_attribute = "recording";
inline constexpr const char* spread_attribute = "spread";
inline constexpr const char* lockstep_attribute = "lockstep";

/// Throws InputError unless this version reads that format.
void refuse_later_format(const InputFile& file, const std::string& format);

/// An experiment with its operands and runs. docs/capture-format.md describes the file.
struct Capture {
  /// Its input and kernel are only labels here: nothing that a capture names is ever opened.
  Experiment experiment;
  /// Empty if the runs are files whose input is unknown.
  Operands operands;
  std::vector<Run> runs;
  /// The user's own result in a higher precision, if one was given.
  Array reference;
  /// Once the capture has been read, the source of that array in its file.
  std::string reference_source;
  /// The names of the conventions that are meant to differ.
  std::vector<std::string> accepted;
  /// Further files that its texts may name. They are not saved, and neither are their folders.
  std::vector<std::string> sources;
};

/// Whether a source is a whole capture, and not one array in it. Standard input is taken to be one.
bool is_capture(std::string_view source);
/// `-` is standard input. Runs that were live come back as recorded.
Capture read_capture(const std::string& path);
/// `-` is standard output. Nothing private is saved.
void write_capture(const std::string& path, const Capture& capture);

/// The paths of groups and datasets within the HDF5 file.
std::string run_path(std::size_t run);
std::string part_path(const std::string& run, std::size_t part);
std::string step_operand_path(std::size_t step);
std::string repeat_failure_path(const std::string& run, Stage stage, std::size_t failure);
std::string permuted_path(const std::string& run, Stage stage);

}  // namespace fftscope
