#pragma once

#include <fmt/format.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "core/formats/load.hpp"
#include "core/report/command_line.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {

class CommandLine : public testing::Test {
 protected:
  struct Result {
    int status;
    std::string out;
    std::string err;
    [[nodiscard]] nlohmann::json json() const { return nlohmann::json::parse(out); }
  };

  /// Runs a shell command in the test's folder, with the programs that lie beside this one on the path.
  Result shell(const std::string& command) {
    const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    const int status = std::system(fmt::format("cd {} && PATH={}:$PATH && ({}) >out 2>err",
                                               shell_quoted(folder.path()), shell_quoted(programs), command)
                                       .c_str());
    return {WEXITSTATUS(status), folder.read("out"), folder.read("err")};
  }

  Result cli(const std::string& arguments) { return shell("fftscope-cli " + arguments); }
  void save(const std::string& name, const Array& array) { save_array(folder.path(name), array); }

  TempFolder folder;
};

}  // namespace fftscope::test
