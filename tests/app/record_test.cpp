#include "tests/app/command_line.hpp"

namespace fftscope::test {
namespace {

struct Misuse {
  const char* work;
  /// Zero if it depends on how threads interleave.
  int call;
  const char* cause;
};

class Recorder : public CommandLine {
 protected:
  nlohmann::json recorded(const std::string& program, const std::string& options = "") {
    return cli(fmt::format("record --json {} -- {}", options, program)).json();
  }

  Result expect_right(const std::string& program, int calls, int unjudged) {
    Result result = cli("record --json -- " + program);
    EXPECT_EQ(result.status, unjudged > 0 ? 3 : 0) << result.out;
    EXPECT_EQ(result.json()["left_out"].size(), unjudged > 0 ? 1 : 0) << result.out;
    EXPECT_EQ(result.json()["calls"], calls);
    EXPECT_EQ(result.json()["unjudged"], unjudged) << result.json()["message"];
    return result;
  }

  /// The program prints hashes of its results.
  void expect_right_and_unchanged(const std::string& program, int calls, int unjudged) {
    const std::string hashes = expect_right(program, calls, unjudged).err;
    EXPECT_NE(hashes, "");
    EXPECT_EQ(hashes, shell(program).out) << "Recording changed the results.";
  }

  void expect_found(const std::string& client, std::initializer_list<Misuse> misuses) {
    for (const auto& [work, call, cause] : misuses) {
      SCOPED_TRACE(work);
      const nlohmann::json answer = recorded(client + " " + work, "--capture r.h5");
      EXPECT_EQ(answer["verdict"], "mismatch") << answer["message"];
      EXPECT_TRUE(call == 0 || answer["call"] == call) << answer["message"];
      EXPECT_EQ(answer["causes"][0]["name"], cause) << answer["message"];
      EXPECT_EQ(cli("compare r.h5 --json").json()["message"], answer["message"]);
    }
  }

  /// Two libraries can drift just beyond the bounds of one transform in this many calls, which earns no pass.
  void expect_lined_up(const std::string& port, const std::string& faulty_port,
                       const testing::Matcher<std::string>& verdict_of_port = "rounding") {
    recorded("fftw-client solve", "--capture cpu.h5");
    recorded(port, "--capture port.h5");
    EXPECT_EQ(recorded(faulty_port, "--capture bug.h5")["verdict"], "rounding");
    const nlohmann::json same = cli("compare cpu.h5 port.h5 --json").json();
    EXPECT_THAT(same["verdict"].get<std::string>(), verdict_of_port) << same["message"];
    const nlohmann::json other = cli("compare cpu.h5 bug.h5 --json").json();
    EXPECT_EQ(other["verdict"], "mismatch") << other["message"];
    EXPECT_EQ(other["call"], 80);
    EXPECT_EQ(other["where"], "program");
    EXPECT_THAT(other["message"].get<std::string>(), HasSubstr("between call 79"));
  }
};

TEST_F(Recorder, JudgesEveryFamilyOfPlansAndChangesNoBit) {
  expect_right_and_unchanged("fftw-client families", 31, 2);
  expect_right("fftw-client look-up", 1, 0);
  expect_right("fftw-client planned-first", 1, 0);
}

TEST_F(Recorder, FollowsThreadsAndChildren) {
  expect_right("fftw-client threads", 31, 0);
  expect_right("sh -c 'fftw-client many 2 & fftw-client many 3; wait'", 5, 0);
}

TEST_F(Recorder, NamesEachMisuseAtItsCall) {
  expect_found("fftw-client", {{"nan", 2, "non-finite"},
                               {"inverse-twice", 3, "input-overwritten"},
                               {"filled-first", 1, "input-overwritten"},
                               {"short", 1, "short-buffer"},
                               {"misaligned", 1, "misaligned"},
                               {"shared-output", 0, "shared-plan"}});
}

TEST_F(Recorder, NamesTheCallersLine) {
  EXPECT_THAT(recorded("fftw-client filled-first")["caller"].get<std::string>(),
              testing::MatchesRegex("fftw_client.cpp:[0-9]+, in measured"));
}

TEST_F(Recorder, OnlyNotesAnAsymmetryThatTheLibraryDrops) {
  for (const std::string work : {"derivative", "asymmetric"}) {
    const nlohmann::json answer = recorded("fftw-client " + work);
    EXPECT_EQ(answer["verdict"], "rounding");
    EXPECT_THAT(answer["notes"].dump(), HasSubstr("not Hermitian"));
  }
}

TEST_F(Recorder, SaysWhatSamplingSkipped) {
  const nlohmann::json answer = recorded("fftw-client many 100", "--sample 10");
  EXPECT_EQ(answer["calls"], 100);
  EXPECT_EQ(answer["unjudged"], 88);
  EXPECT_THAT(answer["message"].get<std::string>(), HasSubstr("Sampling skipped 88 calls."));
}

TEST_F(Recorder, PassesStreamsAndSaysWhyItSawNoCall) {
  const Result result = shell("echo in | fftscope-cli record -- sh -c 'cat; echo complaint >&2'");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, testing::AllOf(testing::StartsWith("in\n"), HasSubstr("statically")));
  EXPECT_EQ(result.err, "complaint\n");
  EXPECT_THAT(cli("record -- ./absent").err, HasSubstr("./absent cannot be run"));
  EXPECT_THAT(cli("record --capture absent/r.h5 -- touch ran").err, HasSubstr("absent/r.h5"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("ran")));
}

TEST_F(Recorder, KeepsWhatCameBeforeACrash) {
  const Result result = cli("record --json --capture r.h5 -- fftw-client crash");
  EXPECT_EQ(result.status, 2);
  EXPECT_EQ(result.json()["program_status"], 137);
  EXPECT_EQ(cli("replay r.h5 --call 5 --engines fftw").status, 0);
}

TEST_F(Recorder, KeepsWhatCameBeforeItsOwnKill) {
  shell(
      "fftscope-cli record --capture r.h5 -- sh -c 'fftw-client many 3; until [ -e r.h5 ]; do sleep 0.05; "
      "done; kill -KILL $PPID'");
  const Result result = cli("compare r.h5");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, testing::AllOf(HasSubstr("All 3 judged calls are right"),
                                         HasSubstr("ends before its program did")));
}

TEST_F(Recorder, LeavesAFileThatTheProgramWritesUnderTheRecordingsName) {
  EXPECT_THAT(cli("record --capture r.h5 -- sh -c 'fftw-client many 3; echo own >r.h5'").err,
              HasSubstr("r-recording.h5"));
  EXPECT_EQ(folder.read("r.h5"), "own\n");
  EXPECT_EQ(cli("compare r-recording.h5").status, 0);
}

TEST_F(Recorder, PassesSignalsOnAndLetsTheProgramOutliveIt) {
  const std::string start =
      "mkfifo ready; fftscope-cli record --json -- sh -c 'fftw-client many 3; echo >ready; {}' & read x "
      "<ready; rm ready; {}";
  const Result ended = shell(fmt::format(fmt::runtime(start), "exec sleep 600", "kill $!; wait $!"));
  EXPECT_EQ(ended.json()["program_status"], 143);
  EXPECT_EQ(ended.json()["calls"], 3);
  // While it is stopped, the program fills the socket and waits.
  EXPECT_EQ(
      shell("mkfifo done; " + fmt::format(fmt::runtime(start), "fftw-client many 300000; echo $? >done",
                                          "kill -STOP $!; sleep 0.2; kill -KILL $!; timeout 100 cat done"))
          .out,
      "0\n");
}

TEST_F(Recorder, SavesWhatFitsOnAFullDisk) {
  // The limit is in blocks of 512 bytes, and each call has 16 MiB of arrays.
  for (const auto& [blocks, loss] : {std::pair(40000, "only one call"), {4000, "no arrays"}}) {
    const Result result = shell(
        fmt::format("ulimit -f {}; fftscope-cli record --capture r.h5 -- fftw-client squares 2", blocks));
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr(loss));
    EXPECT_THAT(cli("compare r.h5").out, HasSubstr("All 2 judged calls are right"));
  }
}

TEST_F(Recorder, ReplaysAKeptCallAndSavesItAsAProgram) {
  recorded("fftw-client families", "--capture r.h5");
  for (int call = 1; call <= 10; ++call) {
    SCOPED_TRACE(call);
    EXPECT_EQ(cli(fmt::format("replay r.h5 --call {} --engines fftw", call)).status, call == 3 ? 2 : 0);
    const Result built = cli(fmt::format("replay r.h5 --call {} --source r.c", call));
    EXPECT_EQ(built.status, 0) << built.err;
    if (shell("echo '#include <fftw3.h>' | cc -E -").status != 0) continue;
    EXPECT_THAT(shell("cc -Wall -Werror r.c -lfftw3 -lm && ./a.out").out, HasSubstr("Execution 3 is right"));
  }
  EXPECT_EQ(cli("replay r.h5 --call 1 --engines injected:bad-bin").status, 1);
  recorded("fftw-client many 9", "--capture r.h5 --budget 0");
  EXPECT_THAT(cli("replay r.h5 --call 7").err, HasSubstr("--keep-from 7"));
}

TEST_F(Recorder, FindsWhereTwoProgramsPart) {
  expect_lined_up("fftw-client solve port", "fftw-client solve bug");
  recorded("fftw-client many 3", "--capture other.h5");
  const Result unrelated = cli("compare cpu.h5 other.h5");
  EXPECT_EQ(unrelated.status, 3);
  EXPECT_THAT(unrelated.out, HasSubstr("cannot be lined up"));
  recorded("fftw-client solve bug", "--capture bare.h5 --budget 0");
  EXPECT_THAT(cli("compare cpu.h5 bare.h5").out, HasSubstr("--keep-from 80"));
}

TEST_F(Recorder, SpreadPassesAPortAndCatchesItsBug) {
  shell("for side in port bug ''; do fftw-client solve $side; cp u.txt u-$side.txt; done");
  EXPECT_EQ(cli("spread --result u.txt --capture s.h5 -- fftw-client solve").status, 0);
  EXPECT_EQ(folder.read("u.txt"), folder.read("u-.txt"));
  const Result port = cli("compare u.txt u-port.txt --spread s.h5");
  EXPECT_EQ(port.status, 0) << port.out;
  EXPECT_THAT(port.out, HasSubstr("statistical"));
  EXPECT_EQ(cli("compare u.txt u-bug.txt --spread s.h5").status, 1);
}

TEST_F(Recorder, SpreadLeavesTheFolderAsOneRunDoes) {
  const Result result = shell(
      "mkdir work data; echo 0 >data/count; cd work; ln -s ../data linked; echo port | fftscope-cli spread "
      "--result u.txt --capture s.h5 -- "
      "sh -c 'read option; test $option = port -a $(wc -l <linked/count) = 1 && echo 1 >>linked/count && "
      "fftw-client solve && cat u.txt >>history'");
  EXPECT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(folder.read("work/history"), folder.read("work/u.txt"));
  EXPECT_EQ(folder.read("data/count"), "0\n1\n");
}

TEST_F(Recorder, SpreadRefusesWhatACopyOfTheFolderCannotHold) {
  const auto refusal = [&](const std::string& result, const std::string& program) {
    return cli(fmt::format("spread --result {} --capture s.h5 -- {}", result, program)).err;
  };
  EXPECT_THAT(refusal("../u.txt", "touch ran"), HasSubstr("outside this folder"));
  EXPECT_THAT(refusal("u.txt", R"(touch ran "$PWD/u.txt")"), HasSubstr("absolute path"));
  EXPECT_THAT(refusal("u.txt", R"(sh -c "cd '$PWD' && touch ran")"), HasSubstr("changes to a folder"));
  shell("truncate -s 2G large");
  EXPECT_THAT(refusal("u.txt", "touch ran"), HasSubstr("holds only what it needs"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("ran")));
}

TEST_F(Recorder, SpreadOfAChaoticOrIrreproducibleProgramIsInconclusive) {
  shell("fftw-client solve; mv u.txt other.txt");
  for (const auto& [option, word] : {std::pair("chaos", "chaotic"), {"random", "other bits"}}) {
    EXPECT_EQ(cli(fmt::format("spread --result u.txt --capture s.h5 -- fftw-client solve {}", option)).status,
              3);
    const Result result = cli("compare u.txt other.txt --spread s.h5");
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.out, HasSubstr(word));
  }
  EXPECT_THAT(cli("spread --result absent.txt --capture s.h5 -- fftw-client solve").err,
              HasSubstr("did not write"));
}

TEST_F(Recorder, PairsCallsByTheirNumberWhenSomeWereSkipped) {
  recorded("fftw-client solve", "--capture all.h5");
  recorded("fftw-client solve port", "--capture some.h5 --sample 10");
  const Result same = cli("compare all.h5 some.h5");
  EXPECT_EQ(same.status, 3);
  EXPECT_THAT(same.out, HasSubstr("The inputs and outputs of 16 calls agree."));
  recorded("fftw-client solve bug", "--capture bug.h5 --sample 10");
  const Result apart = cli("compare all.h5 bug.h5");
  EXPECT_EQ(apart.status, 3);
  EXPECT_THAT(apart.out, HasSubstr("without --sample"));
}

TEST_F(Recorder, ANormalisationMayMoveAcrossAnInverseButNotVanish) {
  recorded("fftw-client solve", "--capture early.h5");
  recorded("fftw-client solve divides-late", "--capture late.h5");
  recorded("fftw-client solve never-divides", "--capture never.h5");
  const Result moved = cli("compare early.h5 late.h5");
  EXPECT_EQ(moved.status, 0);
  EXPECT_THAT(moved.out, HasSubstr("normalise at different places"));
  const Result forgotten = cli("compare early.h5 never.h5 --json");
  EXPECT_EQ(forgotten.status, 1);
  EXPECT_EQ(forgotten.json()["call"], 3);
}

TEST_F(Recorder, PairsIndependentCallsInAnyOrderAndAfterAWarmUp) {
  recorded("fftw-client slices 012", "--capture a.h5");
  for (const auto& [order, status] : {std::pair("021", 0), {"3012", 0}, {"0132", 3}, {"013", 3}}) {
    recorded(fmt::format("fftw-client slices {}", order), "--capture b.h5");
    const Result result = cli("compare a.h5 b.h5");
    EXPECT_EQ(result.status, status) << order << result.out;
  }
}

TEST_F(Recorder, GoesOnAfterACallThatDoesNotFitIntoMemory) {
#ifdef FFTSCOPE_SANITIZED
  GTEST_SKIP() << "A sanitizer needs all of the address space.";
#endif
  const Result result = shell(
      "ulimit -S -v 250000; MALLOC_ARENA_MAX=1 OMP_NUM_THREADS=1 fftscope-cli record --json -- sh -c 'ulimit "
      "-S -v $(ulimit -H -v); fftw-client large'");
  EXPECT_EQ(result.json()["calls"], 4);
  EXPECT_THAT(result.json()["message"].get<std::string>(),
              testing::AllOf(HasSubstr("All 3 judged"), HasSubstr("1 because their arrays did not fit")));
}

TEST_F(Recorder, AReportsCommandNamesTheCallThatWasReplayed) {
  recorded("fftw-client many 3", "--capture r.h5");
  cli("replay r.h5 --call 2 --engines fftw --report call.html; fftscope-cli compare r.h5 --report all.html");
  EXPECT_THAT(folder.read("call.html"), HasSubstr("--call 2"));
  EXPECT_THAT(folder.read("all.html"), HasSubstr("fftscope-cli compare r.h5"));
}

TEST_F(Recorder, ASpreadThatLeavesCallsUndisturbedProvesNoBug) {
  shell("fftw-client solve bug; mv u.txt bug.txt");
  EXPECT_THAT(cli("spread --result u.txt --capture s.h5 -- fftw-client hartley-and-solve").out,
              HasSubstr("1 transform could not be disturbed"));
  EXPECT_EQ(cli("compare u.txt bug.txt --spread s.h5").status, 3);
  shell("sed '5s/^[^ ]*/nan/' u.txt >nan.txt");
  EXPECT_EQ(cli("compare u.txt nan.txt --spread s.h5").status, 1);
}

class CudaRecorder : public Recorder {
 protected:
  void SetUp() override {
    if (const std::string reason = unavailable("cuda:0"); !reason.empty()) GTEST_SKIP() << reason;
  }
};

TEST_F(CudaRecorder, JudgesEveryFamilyOfPlansAndChangesNoBit) {
  expect_right_and_unchanged("cufft-client families", 11, 1);
  expect_right_and_unchanged("cufft-client several-gpus", 13, 0);
}

TEST_F(CudaRecorder, NamesEachMisuseAtItsCall) {
  expect_found("cufft-client", {{"nan", 2, "non-finite"},
                                {"inverse-twice", 3, "input-overwritten"},
                                {"short", 2, "short-buffer"},
                                {"misaligned", 2, "failed-call"},
                                {"destroyed-plan", 2, "failed-call"},
                                {"other-type", 2, "wrong-type"},
                                {"two-streams", 0, "shared-plan"},
                                {"shared-plan", 0, "shared-plan"}});
}

TEST_F(CudaRecorder, NeitherWaitsForAStreamNorBlamesStreamsThatAreKeptApart) {
  expect_right("timeout 60 cufft-client held-stream", 10, 0);
  expect_right("cufft-client two-streams event", 40, 0);
  expect_right("cufft-client two-streams own-areas", 40, 0);
}

TEST_F(CudaRecorder, RunsAPortInLockstep) {
  EXPECT_EQ(cli("lockstep 'fftw-client solve' 'cufft-client solve'").status, 0);
  EXPECT_EQ(cli("lockstep --json 'fftw-client solve' 'cufft-client solve bug'").json()["call"], 80);
}

TEST_F(CudaRecorder, LinesUpAPortAndReplaysItsCalls) {
  expect_lined_up("cufft-client solve", "cufft-client solve bug", testing::AnyOf("rounding", "inconclusive"));
  EXPECT_EQ(cli("replay port.h5 --call 8 --engines fftw,cuda:0").status, 0);
  EXPECT_THAT(cli("replay port.h5 --call 8 --source r.cu && nvcc r.cu -lcufft && ./a.out").out,
              HasSubstr("Execution 3 is right"));
}

}  // namespace
}  // namespace fftscope::test
