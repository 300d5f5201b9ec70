#include "tests/app/command_line.hpp"

namespace fftscope::test {
namespace {

class LockstepCommand : public CommandLine {
 protected:
  Result lockstep(const std::string& a, const std::string& b, const std::string& options = "") {
    return cli(fmt::format("lockstep --json {} {} {}", options, shell_quoted(a), shell_quoted(b)));
  }
  Result against_solver(const std::string& b, const std::string& options = "--results u.txt u.txt") {
    return lockstep("fftw-client solve", b, options);
  }
};

TEST_F(LockstepCommand, PassesAPortAndChangesNoFile) {
  static_cast<void>(folder.write("u.txt", "mine"));
  const Result result = against_solver("fftw-client solve port");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_EQ(result.json()["agreed"], 120);
  EXPECT_EQ(folder.read("u.txt"), "mine");
}

TEST_F(LockstepCommand, NamesTheTwoLinesAndKeepsTheVerdictInItsCapture) {
  const Result result = against_solver("fftw-client solve bug", "--capture l.h5 --report l.html --csv l.csv");
  const nlohmann::json answer = result.json();
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(answer["call"], 80);
  EXPECT_EQ(answer["where"], "program");
  EXPECT_THAT(answer["message"].get<std::string>(),
              HasSubstr("in your own code, between call 79 (fftw_client.cpp:"));
  EXPECT_NE(answer["callers"]["b"][0], answer["callers"]["b"][1]);
  EXPECT_THAT(answer["causes"][0]["detail"].get<std::string>(), HasSubstr("A multiplies by"));
  EXPECT_THAT(folder.read("l.html"), HasSubstr("What each multiplies by"));
  EXPECT_THAT(folder.read("l.csv"), HasSubstr("call 80,inputs,mismatch"));
  const nlohmann::json reopened = cli("compare l.h5 --json").json();
  for (const char* key : {"verdict", "message", "call", "callers", "agreed"})
    EXPECT_EQ(reopened[key], answer[key]) << key;
}

TEST_F(LockstepCommand, LetsANormalisationMoveButNotVanish) {
  EXPECT_EQ(against_solver("fftw-client solve divides-late").status, 0);
  const nlohmann::json forgotten = against_solver("fftw-client solve never-divides").json();
  EXPECT_EQ(forgotten["verdict"], "mismatch");
  EXPECT_EQ(forgotten["call"], 3);
}

TEST_F(LockstepCommand, ProvesNothingByWhatFollowsACrossedThreshold) {
  const nlohmann::json answer = against_solver("fftw-client solve crosses").json();
  EXPECT_EQ(answer["verdict"], "inconclusive");
  EXPECT_THAT(answer["message"].get<std::string>(), HasSubstr("call 41"));
}

TEST_F(LockstepCommand, TakesARecordingAsItsFirstSide) {
  cli("record --capture a.h5 -- fftw-client solve; fftscope-cli record --capture part.h5 --budget 0.1 -- "
      "fftw-client solve");
  EXPECT_EQ(lockstep("a.h5", "fftw-client solve port", "--results u.txt u.txt").status, 0);
  EXPECT_EQ(lockstep("a.h5", "fftw-client solve bug").json()["call"], 80);
  EXPECT_THAT(lockstep("part.h5", "fftw-client solve").out, HasSubstr("record it again with --budget"));
  EXPECT_EQ(lockstep("part.h5", "fftw-client solve port", "--calls 10").status, 0);
  EXPECT_THAT(lockstep("a.h5", "a.h5").out, HasSubstr("must be a program"));
}

TEST_F(LockstepCommand, BlamesATransformThatIsMisused) {
  const nlohmann::json answer = lockstep("fftw-client planned-first", "fftw-client misaligned").json();
  EXPECT_EQ(answer["where"], "transform");
  EXPECT_EQ(answer["causes"][0]["name"], "misaligned");
}

TEST_F(LockstepCommand, AnswersEveryWayToFail) {
  const auto expect = [&](const std::string& a, const std::string& b, int status, const char* words) {
    const Result result = lockstep(a, b);
    EXPECT_EQ(result.status, status) << result.out;
    EXPECT_THAT(result.out, HasSubstr(words));
  };
  expect("fftw-client many 9", "fftw-client crash", 2, "B was ended by signal 9");
  expect("echo no licence; exit 4", "fftw-client many 3", 2, "no licence");
  expect("fftw-client solve", "fftw-client many 3", 3, "found no partner");
  expect("fftw-client solve; fftw-client solve chaos", "fftw-client solve", 3, "of A found no partner");
  expect("fftw-client solve", "true", 3, "No FFT call");
  expect("fftw-client solve", "fftw-client solve random", 3, "seed its random numbers");
  expect("fftw-client solve random", "fftw-client solve", 3, "A gives another input");
  EXPECT_THAT(against_solver("fftw-client solve", "--results u.txt absent.txt").out,
              HasSubstr("No program wrote absent.txt"));
  EXPECT_THAT(against_solver("fftw-client solve", "--results u.txt ../u.txt").out,
              HasSubstr("outside this folder"));
}

TEST_F(LockstepCommand, EndsBothProgramsAndTheirFoldersOnASignal) {
  const Result result = shell(
      "mkdir tmp work; mkfifo ready; here=$PWD; cd work; TMPDIR=\"$here/tmp\" fftscope-cli lockstep "
      "'fftw-client "
      "many 99999999' "
      "\"echo \\$\\$ >'$here/ready'; exec fftw-client many 99999999\" & read program <../ready; kill $!; "
      "wait "
      "$!; echo $?; "
      "kill -0 $program 2>/dev/null && echo alive; ls ../tmp");
  EXPECT_EQ(result.out, "143\n");
}

TEST_F(LockstepCommand, EndsBothProgramsWhenItIsKilled) {
  const Result result = shell(R"(mkdir work; mkfifo ready; here=$PWD; cd work
    fftscope-cli lockstep "echo \$\$ >'$here/ready'; exec fftw-client many 99999999" 'fftw-client many 99999999' &
    read program <../ready; sleep 0.2; kill -9 $!
    timeout 30 sh -c "while grep -qs '^State:.[^Z]' /proc/$program/status; do sleep 0.1; done" || { kill $program; false; })");
  EXPECT_EQ(result.status, 0);
}

TEST_F(LockstepCommand, ChangesNoFileThatIsNamedByAnAbsolutePath) {
  static_cast<void>(folder.write("work.sh", R"sh(set -e
    for name in "$1/work/" "$1/"; do
      echo new >"$name"replaced; echo more >>"$name"appended; echo new >"$name"moved; mv "$name"moved "$name"target
      rm "$name"removed
      test "$(cat "$name"replaced "$name"appended "$name"target | xargs)" = "new old more new"
    done
    echo new >"$1/work/made"
    mv "$1/kept" "$1/kept.old" || true
    fftw-client solve)sh"));
  const Result result = shell(R"sh(mkdir work kept; here=$PWD; echo old >kept/file
    for name in replaced appended moved target removed; do echo old >$name; echo old >work/$name; done
    cd work; fftscope-cli lockstep "sh '$here/work.sh' '$here'" "sh '$here/work.sh' '$here'")sh");
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(shell("cat replaced appended moved target removed work/* kept/* | uniq -c | xargs").out,
            "11 old\n");
}

TEST_F(LockstepCommand, JudgesOnlyTheDumpsOfThisRun) {
  shell("mkdir d; fftw-client solve; cp u.txt d/u-1.txt; cp u.txt d/u-2.txt");
  const std::string first_only = "fftw-client solve; cp u.txt d/u-1.txt";
  const Result result = lockstep(first_only + "; cp u.txt d/u-2.txt", first_only, "--results d d");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, HasSubstr("u-2.txt"));
  EXPECT_EQ(shell("ls d | xargs").out, "u-1.txt u-2.txt\n");
}

TEST_F(LockstepCommand, LetsNoFewWholeNumbersExcuseADifference) {
  const auto with_result = [&](const std::string& numbers) {
    const std::string save = "; echo " + numbers + " >peak.txt";
    return lockstep("fftw-client scaled 1" + save, "fftw-client scaled 3" + save,
                    "--results peak.txt peak.txt");
  };
  EXPECT_EQ(with_result("0.123456789 2.345678901").status, 0);
  const Result coarse = with_result("3 17");
  EXPECT_EQ(coarse.status, 3);
  EXPECT_THAT(coarse.out, HasSubstr("a few whole numbers"));
}

TEST_F(LockstepCommand, AsksForTheResultsWhereAFactorMayBeMadeUpForAtTheEnd) {
  const Result result = lockstep("fftw-client scaled 1", "fftw-client scaled 3");
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.out, HasSubstr("--results"));
}

}  // namespace
}  // namespace fftscope::test
