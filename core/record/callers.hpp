#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace fftscope {

/// Where in the user's code a call was made.
struct Caller {
  /// "solver.cu:88, in step", or as near to that as the program's symbols allow.
  std::string place;
  /// The first few frames outside the FFT library and the packages that wrap it, the innermost first.
  std::vector<std::string> stack;
  /// Of the file that `place` names, if that is source code.
  std::string source_path;
};

/// Names the frames of the recorder's call stacks. It reads only files on this machine.
class Symbols {
 public:
  Symbols();
  Symbols(const Symbols&) = delete;
  Symbols& operator=(const Symbols&) = delete;
  ~Symbols();

  /// `raw_stack` is as `record::call_stack` gives it.
  Caller caller_of(std::string_view raw_stack);
  /// Looks into the program or library that made a call, for an FFT library that is linked into it.
  void note_program_in(std::string_view raw_stack);
  [[nodiscard]] const std::vector<std::string>& holders_of_fft_libraries() const { return holders_; }

 private:
  class File;
  File& file_at(const std::string& path);

  std::set<std::string> noted_;
  std::vector<std::string> holders_;
  std::map<std::string, std::unique_ptr<File>> files_;
};

}  // namespace fftscope
