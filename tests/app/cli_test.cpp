#include <complex>

#include <fmt/ranges.h>
#include "resources/fftscope_dump.h"
#include "tests/app/command_line.hpp"

namespace fftscope::test {
namespace {

TEST_F(CommandLine, ConvertSaysWhatAPictureKeeps) {
  save("v.npy", noise({4, 16, 16}));
  EXPECT_THAT(cli("convert v.npy v.png").out, HasSubstr("picture of the magnitude of one slice of 4x16x16"));
}

TEST_F(CommandLine, MeasuresAfterAFitAndLeavesTheVerdict) {
  const Array truth = photograph({32, 40});
  save("a.npy", truth);
  save("b.npy", mapped(rolled(truth, {0, 2}), [](Complex value, Index /*i*/) { return 2.0 * value; }));
  save("c.npy", noise({3}));
  EXPECT_FALSE(cli("compare a.npy b.npy --json").json().contains("metrics"));
  EXPECT_GT(cli("compare a.npy b.npy --metrics --json").json()["metrics"]["nrmse"], 0.9);
  const Result fitted = cli("compare a.npy b.npy --fit scale,shift --json --report r.html --note 'a < b'");
  EXPECT_EQ(fitted.status, 1);
  EXPECT_LT(fitted.json()["metrics"]["nrmse"], 1e-6);
  EXPECT_NEAR(fitted.json()["metrics"]["fit"]["shift"][1], 2, 1e-4);
  EXPECT_THAT(folder.read("r.html"),
              testing::AllOf(HasSubstr("a &#60; b"), HasSubstr("With the cause undone"),
                             HasSubstr(fmt::format("{:016x}", checksum(truth)))));
  const Result odd = cli("compare a.npy c.npy --metrics");
  EXPECT_THAT(odd.out, HasSubstr("Mismatch"));
  EXPECT_THAT(odd.err, HasSubstr("32x40 and 3"));
}

TEST_F(CommandLine, ExitStatusAndJsonFollowTheVerdict) {
  const Array input = noise({8, 12});
  const Array right = computed({.operation = Operation::fft}, {input});
  save("in.npy", input);
  save("a.npy", right);
  save("b.npy", rolled(right, {4, 6}));
  save("nan.npy", with_element(right, 1, NAN));
  EXPECT_EQ(cli("compare a.npy a.npy").status, 0);
  EXPECT_EQ(cli("compare nan.npy nan.npy").status, 3);
  const Result wrong = cli("compare b.npy a.npy --input in.npy --json");
  EXPECT_EQ(wrong.status, 1);
  EXPECT_EQ(wrong.json()["at_fault"], "a");
  EXPECT_EQ(wrong.json()["causes"][0]["name"], "shift");
  EXPECT_TRUE(cli("compare a.npy nan.npy --json").json()["at_fault"].is_null());
  EXPECT_EQ(cli("info a.npy --at 1,-1 --json").json()["value"][1], right[23].imag());
}

TEST_F(CommandLine, ErrorsNameTheirCause) {
  for (const auto& [arguments, cause] :
       {std::pair("run none.npy", "none.npy cannot be opened"),
        {"run pattern:ones --mode round", "use circular, same, full or valid"},
        {"run pattern:ones --kernel gausian:2", "neither a file nor one of gaussian"},
        {"run pattern:ones --engines gpu", "not an engine"},
        {"run pattern:ones --output x.xyz", "end it in .npy"},
        {"run pattern:ones --frobnicate", "--frobnicate"},
        {"run", "needs an input"},
        {"run pattern:ones::shape=4x4 --capture no/where.h5", "cannot be written"}}) {
    const Result result = cli(arguments + std::string(" --json"));
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.json()["error"].get<std::string>(), HasSubstr(cause));
  }
  EXPECT_EQ(cli("run pattern:ones --engines fftw,cuda:99").status, 2);
}

TEST_F(CommandLine, WhatIsAssumedCanBeTypedBack) {
  const Array input = noise({3, 8, 12});
  const Array right = computed(
      {.operation = Operation::ifft, .axes = {0, 2}, .centered = true, .norm = Norm::ortho}, {input});
  save("in.npy", input);
  save("a.npy", right);
  save("b.npy", jittered(right));
  const auto inferred = cli("compare a.npy b.npy --input in.npy --json").json();
  const auto assumed = inferred["assumed"].get<std::vector<std::string>>();
  EXPECT_THAT(assumed, ElementsAre("--op ifft", "--axes 0,2", "--norm ortho", "--centered"));
  const auto stated =
      cli(fmt::format("compare a.npy b.npy --input in.npy --json {}", fmt::join(assumed, " "))).json();
  EXPECT_EQ(stated["verdict"], "rounding");
  EXPECT_EQ(stated["assumed"].size(), 0);
  EXPECT_EQ(stated["stages"], inferred["stages"]);

  save("rolled.npy", rolled(right, {0, 4, 6}));
  const Result accepted = cli("compare a.npy rolled.npy --accept Scale,shift --json");
  EXPECT_EQ(accepted.status, 0);
  EXPECT_EQ(accepted.json()["accepted"], nlohmann::json::array({"shift"}));
}

TEST_F(CommandLine, ContradictionsNameBothParts) {
  save("in.npy", noise({8, 12}));
  save("a.npy", computed({.operation = Operation::fft}, {noise({8, 12})}));
  for (const auto& [options, first, second] :
       {std::tuple("--input in.npy --size 8,12 --axes 1", "--size 8,12", "--axes 1"),
        {"--input in.npy --size 16,16", "--size 16,16", "8x12"},
        {"--size 20,20", "--size 20,20", "8x12"},
        {"--keep power", "--keep power", "complex64"},
        {"--input in.npy --op dct2 --centered", "--centered", "--op dct2"},
        {"--input in.npy --op fft --transform c2r", "--transform c2r", "--op fft"},
        {"--input in.npy --op roundtrip --size 8", "--size 8", "--op roundtrip"},
        {"--input in.npy --axes 2", "axis 2", "8x12"},
        {"--accept isolated", "isolated", "scale"}}) {
    const Result result = cli(std::string("compare a.npy a.npy ") + options);
    EXPECT_EQ(result.status, 2) << options;
    EXPECT_THAT(result.err, testing::AllOf(HasSubstr(first), HasSubstr(second)));
  }
  EXPECT_THAT(cli("run in.npy --op dct2").err, HasSubstr("no engine computes it"));
  EXPECT_THAT(cli("run in.npy --precision f16 --engines fftw").err, HasSubstr("no float16 transforms"));
}

TEST_F(CommandLine, TheDumpHeaderSavesComplexIntegersAsPairs) {
  const std::array<std::complex<int>, 2> values{{{1, -2}, {3, 4}}};
  ASSERT_TRUE(fftscope_dump::save(folder.path("pairs.npy"), values.data(), {2}));
  EXPECT_THAT(values_of(load_array(folder.path("pairs.npy::complex"))),
              ElementsAre(Complex(1, -2), Complex(3, 4)));
}

TEST_F(CommandLine, ACaptureStreamsThroughReplay) {
  ASSERT_EQ(
      cli("run pattern:noise::shape=12x20 --kernel sobel-x --engines fftw --capture here.h5 --output out.npy")
          .status,
      0);
  EXPECT_LT(relative_error(computed({.kernel = "sobel-x"}, {noise({12, 20}, float32, 0)}),
                           load_array(folder.path("out.npy"))),
            1e-6);
  const Result replayed = shell(
      "cat here.h5 | fftscope-cli replay - --engines injected:flipped-kernel --capture - | cat >there.h5");
  EXPECT_THAT(replayed.err, HasSubstr("Mismatch at the product"));
  const auto both = cli("compare here.h5 there.h5 --json").json();
  EXPECT_EQ(both["first_mismatch"], "product");
  EXPECT_EQ(both["at_fault"], "b");
}

TEST_F(CommandLine, TheReportsCommandReproducesTheRun) {
  const Result first = cli(
      R"(run pattern:noise::shape=9x8 --engines fftw,opencv --report r.html --json --experiment '{"op":"roundtrip","edits":[{"kind":"hann"}]}')");
  std::string command = folder.read("r.html");
  command = command.substr(command.find("<pre>") + 5, command.find("</pre>") - command.find("<pre>") - 5);
  for (const auto& [entity, letter] : {std::pair("&#39;", "'"), {"&#34;", "\""}}) {
    for (auto at = command.find(entity); at != std::string::npos; at = command.find(entity))
      command.replace(at, 5, letter);
  }
  EXPECT_EQ(shell(command + " --json").json()["stages"], first.json()["stages"]);
}

TEST_F(CommandLine, FoldersOfDumpsShowTheFirstThatGoesWrong) {
  const Array values = noise({4, 6});
  for (const std::string side : {"cpu", "gpu"}) {
    std::filesystem::create_directory(folder.path(side));
    for (const int step : {10, 2, 1}) {
      const Array dumped = side == "gpu" && step > 1 ? rolled(values, {0, 1}) : values;
      ASSERT_TRUE(fftscope_dump::save(folder.path(fmt::format("{}/{}-step.npy", side, step)),
                                      dumped.values<std::complex<float>>().data(), {4, 6}));
    }
  }
  EXPECT_TRUE(same_bits(load_array(folder.path("cpu/1-step.npy")), values));
  EXPECT_EQ(cli("compare cpu gpu --json").json()["first_mismatch"], "2-step.npy");
}

TEST_F(CommandLine, NoOutputDestroysAnInputOrAnotherOutput) {
  save("scan.h5", noise({6, 8}));
  save("k.cfl", noise({6, 8}));
  const std::string before = folder.read("scan.h5");
  ASSERT_EQ(shell("ln scan.h5 hard.h5 && ln -s scan.h5 soft.h5").status, 0);
  for (const char* arguments : {"run scan.h5::data --output scan.h5", "run scan.h5 --capture hard.h5",
                                "run soft.h5 --report ./scan.h5", "run k --kernel scan.h5 --output soft.h5",
                                "compare k k --input scan.h5 --report scan.h5", "convert scan.h5 scan.h5",
                                "convert k.hdr k.cfl", "run k --output new.h5 --capture ./new.h5"}) {
    const Result result = cli(arguments);
    EXPECT_EQ(result.status, 2) << arguments;
    EXPECT_THAT(result.err, testing::ContainsRegex("would destroy the input|share a file"));
  }
  EXPECT_EQ(folder.read("scan.h5"), before);
  EXPECT_FALSE(std::filesystem::exists(folder.path("new.h5")));
  EXPECT_EQ(cli("convert scan.h5 " + std::string(244, 'n') + ".npy").status, 0);
}

TEST_F(CommandLine, AnInputThatChangesWhileInUseGivesNoVerdict) {
  save("other.npy", noise({300, 300}, complex64, 2));
  // The second source is a pipe, which holds the command up after it has mapped the first.
  for (const char* change : {"cp other.npy a.npy", ": > a.npy"}) {
    save("a.npy", noise({300, 300}));
    const Result result =
        shell(fmt::format("rm -f pipe; mkfifo pipe; (exec 3>pipe; sleep 0.05; {}; cat other.npy >&3) & "
                          "fftscope-cli compare a.npy pipe --json",
                          change));
    EXPECT_EQ(result.status, 2) << change;
    EXPECT_THAT(result.json()["error"].get<std::string>(), HasSubstr("a.npy changed while it was in use"));
  }
}

TEST_F(CommandLine, AReportIsUtf8WhateverAFileIsCalled) {
  save("caf\xE9.npy", noise({4, 4}));
  ASSERT_EQ(cli("compare caf*.npy caf*.npy --report r.html").status, 0);
  EXPECT_EQ(shell("iconv -f UTF-8 -t UTF-8 r.html").status, 0);
}

TEST_F(CommandLine, RawDumpsAndRoundsAreSeriesWithARowForEachStep) {
  for (const std::string name : {"a/1.bin", "a/2.bin", "b/1.bin"}) {
    std::filesystem::create_directory(folder.path(name.substr(0, 1)));
    const Array values = noise({4, 6}, float32);
    folder.write(name, {reinterpret_cast<const char*>(values.bytes().data()), values.bytes().size()});
  }
  const Result crashed = cli("compare a::dtype=float32 b/::dtype=float32 --json --csv steps.csv");
  EXPECT_EQ(crashed.status, 3);
  EXPECT_EQ(crashed.json()["files"],
            R"([{"name": "1.bin", "verdict": "identical", "relative_l2": 0.0}])"_json);
  EXPECT_EQ(crashed.json()["unmatched"], R"(["2.bin"])"_json);
  EXPECT_THAT(folder.read("steps.csv"), HasSubstr("2,2.bin,#.bin,inconclusive,,,not in B\n"));
  EXPECT_THAT(cli("compare a b").err, HasSubstr("dtype="));
  const Result rounds = cli(
      "run pattern:noise::shape=16x16 --op roundtrip --iterations 50 --json --csv steps.csv --report r.html");
  EXPECT_EQ(rounds.json()["steps"].size(), 50);
  EXPECT_EQ(rounds.json()["growth"], "steady");
  EXPECT_EQ(split(folder.read("steps.csv"), '\n').size(), 52);
  EXPECT_THAT(folder.read("r.html"), HasSubstr("Timeline"));
  EXPECT_THAT(cli("run pattern:ones --csv steps.csv").err, HasSubstr("--iterations"));
  EXPECT_THAT(cli("compare pattern:ones --input pattern:ones --reference pattern:ones").err,
              HasSubstr("leave out one of the two"));
}

TEST_F(CommandLine, FoldersAreDumpsUnlessTheyAreCalledStacks) {
  for (const std::string side : {"a", "b"}) {
    std::filesystem::create_directory(folder.path(side));
    for (const int slice : {1, 2, 3})
      save(fmt::format("{}/{}.npy", side, slice), noise({4, 6}, float32, slice));
  }
  EXPECT_TRUE(cli("compare a b --json").json().contains("files"));
  EXPECT_FALSE(cli("compare a::stack b::stack --json").json().contains("files"));
  EXPECT_EQ(cli("info a --json").json()["shape"], nlohmann::json({3, 4, 6}));
}

TEST_F(CommandLine, AClosedPipeOrAFullDiskLosesNothing) {
  EXPECT_EQ(shell("fftscope-cli run pattern:ones --output o.npy | true; fftscope-cli info o.npy").status, 0);
  EXPECT_THAT(cli("info o.npy >/dev/full").err, HasSubstr("No space left"));
  EXPECT_THAT(cli("run pattern:ones --capture /dev/full").err, HasSubstr("No space left"));
}

TEST_F(CommandLine, AHeaderThatAbortsItsLibraryIsAnError) {
  folder.write("scan.dcm",
               std::string(128, '\0') + std::string("DICM\2\0\0\0SQ\4\0\xc8", 13) + std::string(303, '\0'));
  const Result result = cli("info scan.dcm --json");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.json()["error"].get<std::string>(), HasSubstr("scan.dcm"));
}

TEST_F(CommandLine, CtrlCEndsARunAtOnceAndLeavesNoFile) {
  EXPECT_EQ(
      shell(
          "mkdir t; (printf x; sleep 2) | TMPDIR=t timeout --preserve-status -s INT 1 fftscope-cli replay -")
          .status,
      130);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path("t")));
}

#ifndef FFTSCOPE_SANITIZED  // The sanitizers reserve terabytes of addresses.
TEST_F(CommandLine, AJobBeyondTheAddressLimitIsRefusedWithTheNumbers) {
  const Result result = shell(
      "ulimit -v 2000000; OMP_NUM_THREADS=2 fftscope-cli run pattern:ones::shape=8192x8192 --engines fftw");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err,
              testing::ContainsRegex("Running 8192x8192 needs .* GiB of memory, and .* is available"));
}
#endif

TEST_F(CommandLine, TheWindowNeedsNoDisplayForAScreenshot) {
  if (shell("fftscope --version").status != 0) GTEST_SKIP() << "This build has no window.";
  const std::string bare =
      "env -u DISPLAY -u WAYLAND_DISPLAY -u QT_QPA_PLATFORM XDG_CONFIG_HOME=\"$PWD\" fftscope ";
  EXPECT_THAT(shell(bare).err, HasSubstr("for want of a display"));
  EXPECT_EQ(shell(bare + "pattern:phantom::shape=64x64 --screenshot 'a é.png'").status, 0);
  EXPECT_EQ(load_array(folder.path("a é.png")).shape().back(), 1366);
  EXPECT_EQ(shell(bare + "none.npy --screenshot s.png").status, 2);
}

TEST_F(CommandLine, AnInputIsUsedBesideACaptureThatHasNone) {
  const Array input = noise({16, 24});
  save("x.npy", input);
  const Array shared_fault = with_element(computed(plain_fft, {input}), 5, 1000);
  write_capture(folder.path("c.h5"), capture_of(compared(shared_fault, shared_fault, nothing_stated)));
  EXPECT_EQ(cli("compare c.h5").status, 0);
  EXPECT_EQ(cli("compare c.h5 --input x.npy --op fft").status, 1);
  cli("run x.npy --op fft --engines fftw --capture own.h5; cp x.npy y.npy");
  EXPECT_EQ(cli("compare own.h5 --input y.npy").status, 0);
  EXPECT_THAT(cli("compare own.h5").out, HasSubstr("made with: --op fft --axes 0,1"));
  save("z.npy", noise({16, 24}, complex64, 2));
  EXPECT_EQ(cli("compare own.h5 --input z.npy").status, 2);
}

}  // namespace
}  // namespace fftscope::test
