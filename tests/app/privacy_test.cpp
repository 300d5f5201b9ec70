#include "core/capture/private_names.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/system/terminal_text.hpp"
#include "tests/app/command_line.hpp"

namespace fftscope::test {
namespace {

class SharedFiles : public CommandLine {
 protected:
  /// Two patients' folders, whose names a shell, JSON and HTML each spell in their own way.
  void SetUp() override {
    shell("mkdir -p " + shell_quoted(jane + "cpu") + " " + shell_quoted(john + "gpu"));
    for (const std::string& patient : {jane, john}) {
      save(patient + "scan.npy", noise({12, 20}, float32));
      save(patient + "taps.npy", noise({3, 3}, float32));
    }
  }

  void expect_nothing_private(std::initializer_list<const char*> files) {
    const std::string own_folder = std::filesystem::path(folder.path("x")).parent_path().filename();
    for (const char* file : files) {
      const std::string bytes = folder.read(file);
      EXPECT_GT(bytes.size(), 100) << file;
      for (const std::string word : {"Jane", "Brien", "John", "Smith", "made-up", "\"host\"", "<th>host"})
        EXPECT_EQ(bytes.find(word), std::string::npos) << word << " in " << file;
      EXPECT_EQ(bytes.find(own_folder), std::string::npos) << file;
    }
  }

  const std::string jane = "Jane O'Brien & \"co\"/";
  const std::string john = "John Smith/";
};

TEST_F(SharedFiles, OfARunKeepOnlyBaseNames) {
  const std::string operands =
      shell_quoted(folder.path(jane + "scan.npy")) + " --kernel " + shell_quoted(john + "taps.npy");
  ASSERT_EQ(cli("run " + operands + " --engines fftw --capture c.h5 --report r.html").status, 0);
  ASSERT_EQ(
      cli("run " + operands + R"( --experiment '{"edits":[{"kind":"hann"}]}' --report json.html)").status, 0);
  expect_nothing_private({"c.h5", "r.html", "json.html"});
  EXPECT_EQ(read_capture(folder.path("c.h5")).experiment.input, "scan.npy");
  EXPECT_THAT(folder.read("r.html"), HasSubstr("run &#39;scan.npy&#39;"));
  EXPECT_EQ(cli("replay c.h5 --engines fftw").status, 0);

  shell(fmt::format("cp c.h5 {}; cp c.h5 {}", shell_quoted(jane), shell_quoted(john)));
  cli(fmt::format("compare {} {} --report two.html", shell_quoted(jane + "c.h5"),
                  shell_quoted(john + "c.h5")));
  expect_nothing_private({"two.html"});
  EXPECT_THAT(folder.read("two.html"), HasSubstr("in folder2/c.h5"));
}

TEST_F(SharedFiles, KeepOnlyTheRemarksInWhichTheSidesDiffer) {
  const std::string values = "1.5 2.5 3.5\n4.5 5.5 6.5\n7.5 8.5 9.5\n";
  static_cast<void>(folder.write("a.txt", "# phone = 5551234\n# gain = 2\n" + values));
  static_cast<void>(folder.write("b.txt", "# phone = 5551234\n# gain = 4\n" + values));
  write_capture(folder.path("c.h5"),
                capture_of(answered({given_sources({folder.path("a.txt"), folder.path("b.txt")})})));
  EXPECT_EQ(cli("compare c.h5").status, 3);
  EXPECT_EQ(cli("run a.txt --kernel box:2 --engines fftw --capture r.h5").status, 0);
  for (const char* file : {"c.h5", "r.h5"})
    EXPECT_EQ(folder.read(file).find("phone"), std::string::npos) << file;
}

TEST_F(SharedFiles, TellSidesWithOneBaseNameApart) {
  const Comparison comparison =
      answered({given_sources({folder.path(jane + "scan.npy::imag=") + folder.path(john + "scan.npy"),
                               folder.path(john + "scan.npy")})});
  write_capture(folder.path("c.h5"), capture_of(comparison));
  expect_nothing_private({"c.h5"});
  const Capture capture = read_capture(folder.path("c.h5"));
  EXPECT_EQ(capture.runs.at(0).engine, "folder1/scan.npy::imag=folder2/scan.npy");
  EXPECT_EQ(capture.runs.at(1).engine, "folder2/scan.npy");
}

TEST_F(SharedFiles, OfFoldersNameOnlyThoseThatWereCompared) {
  save(jane + "cpu/1.npy", noise({8}));
  save(john + "gpu/1.npy", noise({8}));
  save(jane + "cpu/2.npy", noise({8}));
  folder.write(john + "gpu/2.npy", "cut short");
  cli(fmt::format("compare {} {} --report r.html", shell_quoted(jane + "cpu/"),
                  shell_quoted(folder.path(john + "gpu"))));
  expect_nothing_private({"r.html"});
  EXPECT_THAT(folder.read("r.html"), HasSubstr("gpu/2.npy"));
}

TEST_F(SharedFiles, OfAProgramHoldNeitherItsFolderNorItsArguments) {
  shell("ln -s \"$(command -v fftw-client)\" " + shell_quoted(jane + "solver"));
  const std::string program = " -- " + shell_quoted(folder.path(jane + "solver")) + " solve --token=made-up";
  ASSERT_EQ(cli("record --capture r.h5 --report r.html" + program).status, 0);
  ASSERT_EQ(cli("spread --result \"$PWD/u.txt\" --capture s.h5" + program).status, 0);
  expect_nothing_private({"r.h5", "r.html", "s.h5"});
  EXPECT_THAT(folder.read("r.html"), HasSubstr("record -- solver ARGUMENTS"));
}

TEST_F(SharedFiles, KeepAMachinesNameButNotItsUserOrWhatItPrinted) {
  cli("run pattern:ones::shape=4x4 --capture c.h5 --report r.html --engines "
      "'fftw,Jane@far/cuda:0@/home/John Smith/libcufft.so' --machine 'Jane@far=echo Brien: denied >&2'");
  expect_nothing_private({"c.h5", "r.html"});
  EXPECT_EQ(read_capture(folder.path("c.h5")).runs.at(1).engine, "far/cuda:0@libcufft.so");
}

TEST(PrivateNames, LeaveOtherTextAlone) {
  const PrivateNames names({"1/out.npy", "kernels/box", "scan.h5::re,imag=parts/im"}, {});
  EXPECT_EQ(names.removed_from("1/out.npy is scaled by 1/N, as is 21/out.npy."),
            "out.npy is scaled by 1/N, as is 21/out.npy.");
  EXPECT_EQ(names.removed_from("--kernel kernels/box"), "--kernel folder2/box");
  EXPECT_EQ(names.removed_from("scan.h5::re,imag=parts/im"), "scan.h5::re,imag=parts/im");
}

TEST_F(CommandLine, ACopyOfAPipeIsPrivateAndHasNoName) {
  const Result result = shell(
      "mkdir tmp; mkfifo pipe; TMPDIR=tmp fftscope-cli info pipe & exec 4>pipe; seq 500000 >&4; "
      "for fd in /proc/$!/fd/*; do case $(readlink $fd) in \"$PWD\"/tmp/*) stat -Lc %a $fd;; esac; done; "
      "kill -9 $!; wait; ls -A tmp");
  EXPECT_EQ(result.out, "600\n");
}

TEST_F(CommandLine, NamesCannotSteerTheTerminal) {
  const std::string name = "x\x1b[2K\r\xc2\x9b";
  Hdf5Writer writer(folder.path("a.h5"));
  for (const std::string& dataset : {name, std::string("y")}) writer.add_array(dataset, noise({4}));
  writer.commit();
  const std::string spelled = R"(x\u001b[2K\u000d\u009b)";
  EXPECT_THAT(cli("info a.h5").out, HasSubstr(spelled));
  EXPECT_THAT(cli("compare a.h5 a.h5").err, HasSubstr(spelled));
  const Result json = cli("info a.h5 --json");
  EXPECT_THAT(json.out, Not(HasSubstr("\xc2\x9b")));
  EXPECT_EQ(json.json()["variables"][0]["name"], name);
  EXPECT_EQ(terminal_text("96×70\tcaf\xe9\n"), "96×70\tcaf\\xe9\n");
}

}  // namespace
}  // namespace fftscope::test
