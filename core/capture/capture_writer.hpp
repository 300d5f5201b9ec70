#pragma once

#include "core/capture/capture.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/run/problem.hpp"

namespace fftscope {

/// A capture that is written while its experiment runs, so that no stage has to stay in memory for it.
class CaptureWriter {
 public:
  /// `-` is standard output. Throws InputError if nothing can be written there.
  explicit CaptureWriter(const std::string& path);

  /// Takes the disk space for the stages of these engines. Throws InputError if there is too little.
  void reserve(const Problem& problem, const std::vector<std::string>& engines);
  /// A failure here must not cost the verdict, so it is kept for `finish` to throw.
  void add_stage(std::size_t run, Stage stage, const StageValues& values);
  /// The same for the stages of a part of a chain. Each run's parts come in order.
  void add_part(std::size_t run, std::size_t part, const StageMap& stages);
  /// Adds all the rest, and puts the file in its place. The runs must no longer have the stages that were
  /// added. Throws InputError.
  void finish(const Capture& capture);

 private:
  void write_stage(const std::string& run, Stage stage, const StageValues& values);
  void write_run(std::size_t place, const Run& run);
  void keeping_failure(const std::function<void()>& write);

  Hdf5Writer writer_;
  std::exception_ptr failure_;
  /// The number of parts that have been added, by run.
  std::map<std::size_t, std::size_t> parts_;
};

}  // namespace fftscope
