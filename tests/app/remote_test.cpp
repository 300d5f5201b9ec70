#include "core/capture/capture.hpp"
#include "tests/app/ssh_server.hpp"
#include "tests/support/example_capture.hpp"

namespace fftscope::test {
namespace {

const std::string small_run = "run pattern:noise::shape=96x80 --kernel gaussian:2 ";

TEST_F(OverSsh, AHostGivesTheSameBitsAsThisMachine) {
  const Result result = over_ssh(small_run + "--engines fftw,gpu1/fftw --json");
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  EXPECT_EQ(result.json()["verdict"], "identical");
  EXPECT_THAT(result.json()["engines"][1]["label"].get<std::string>(), HasSubstr("on gpu1"));
  EXPECT_THAT(over_ssh("devices gpu1").out, HasSubstr("FFTW"));
  EXPECT_EQ(over_ssh("sweep --sizes 30,17x8 --engines gpu1/fftw --json").json()["points"].size(), 12);
  EXPECT_GT(
      over_ssh("bench pattern:noise::shape=64x64 --engines gpu1/fftw --json").json()["engines"][0]["total"],
      0);
}

TEST_F(OverSsh, StepsRunThereWithAllTheirFiles) {
  std::string run = "run pattern:noise::shape=40x36 --step 'nufft radial:30' --step gridding";
  for (int seed = 1; seed <= 6; ++seed)
    run += fmt::format(" --step 'wiener pattern:noise::shape=3x3,seed={} 0.1'", seed);
  EXPECT_EQ(over_ssh(run + " --engines fftw,gpu1/fftw --capture steps.h5 --json").json()["verdict"],
            "identical");
  const Result replayed = over_ssh("replay steps.h5 --engines gpu1/injected:unnormalised --json");
  EXPECT_EQ(replayed.json()["step"], 2);
  EXPECT_EQ(replayed.json()["wrong"], nlohmann::json::array({2}));
}

TEST_F(OverSsh, AFaultThereIsNamed) {
  const Result result = over_ssh(small_run + "--engines fftw,gpu1/injected:unnormalised --json");
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.json()["at_fault"], "b");
  EXPECT_EQ(result.json()["causes"][0]["name"], "scale");
}

TEST_F(OverSsh, EachWayOfNotGettingInHasItsFix) {
  const auto complaint = [&](const std::string& host) {
    const Result result = over_ssh(small_run + "--engines fftw," + host + "/fftw --json");
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.json()["engines"][0]["error"], nullptr);
    return result.json()["engines"][1]["error"].get<std::string>();
  };
  EXPECT_THAT(complaint("stranger"), HasSubstr("The host key of stranger is not known yet"));
  EXPECT_THAT(complaint("keyless"), HasSubstr("ssh-copy-id"));
  shell("rm far/fftscope-cli");
  if (!std::filesystem::exists("/usr/bin/fftscope-cli")) {
    EXPECT_THAT(complaint("gpu1"),
                HasSubstr("fftscope-cli is missing on gpu1. Copy the fftscope archive there"));
  }
}

class OtherMachines : public CommandLine {
 protected:
  Result run_on(const std::string& command, const std::string& options = "") {
    return cli(fmt::format("{}--machine {} --engines fftw,far/fftw --json {}", small_run,
                           shell_quoted("far=" + command), options));
  }

  /// What became of the machine. The side that ran here must have kept its result.
  std::string complaint(const std::string& command, const std::string& options = "") {
    const Result result = run_on(command, options + " --output kept.npy");
    EXPECT_EQ(result.status, 2) << result.out;
    EXPECT_EQ(load_array(folder.path("kept.npy")).shape(), (Shape{96, 80}));
    std::filesystem::remove(folder.path("kept.npy"));
    return result.json()["engines"][1]["error"].get<std::string>();
  }

  bool comes_to_end(const std::string& pid_file) {
    return shell(fmt::format("timeout 30 sh -c 'while grep -qs \"^State:.[^Z]\" /proc/$(cat {})/status; do "
                             "sleep 0.1; done'",
                             pid_file))
               .status == 0;
  }
};

TEST_F(OtherMachines, ABannerIsSkipped) {
  EXPECT_EQ(run_on("echo Welcome; printf 'quota: 3%%'; echo Loading modules >&2; fftscope-cli serve").status,
            0);
}

TEST_F(OtherMachines, EachFailureSaysWhatHappened) {
  EXPECT_THAT(complaint("/absent/fftscope-cli serve"), HasSubstr("fftscope-cli is missing on far"));
  EXPECT_THAT(complaint("no-such-scheduler fftscope-cli serve"),
              HasSubstr("names a program that was not found"));
  EXPECT_THAT(complaint("fftscope-cli no-such-command"), HasSubstr("too old"));
  EXPECT_THAT(complaint("echo fftscope server, protocol 99, release 9.0; cat >/dev/null"),
              HasSubstr("far has release 9.0, which speaks another protocol"));
  EXPECT_THAT(complaint("printf 'Password: ' >&2; sleep 60"), HasSubstr("asks for a password"));
  EXPECT_THAT(complaint("sleep 60", "--timeout 1"), HasSubstr("did not answer for 1 s"));
  EXPECT_THAT(complaint("yes"), HasSubstr("is not fftscope-cli serve"));
}

TEST_F(OtherMachines, ALinkThatBreaksSaysHow) {
  const std::string greets = "fftscope-cli serve </dev/null; ";
  EXPECT_THAT(complaint(greets + "true"), HasSubstr("The link to far was cut"));
  EXPECT_THAT(complaint("fftscope-cli serve </dev/null | grep -a -m 1 protocol; sleep 60", "--timeout 2"),
              HasSubstr("The link has stalled"));
  EXPECT_THAT(complaint(greets + "seq 1000; sleep 60"), HasSubstr("The stream from far is garbled"));
  EXPECT_THAT(
      complaint(greets +
                "head -c1 >/dev/null; echo 'slurmstepd: *** STEP 7.0 CANCELLED DUE TO PREEMPTION ***' >&2"),
      HasSubstr("The job on far was pre-empted"));
  EXPECT_THAT(complaint("fftscope-cli serve | stdbuf -o0 tr k K"), HasSubstr("garbled"));
}

TEST_F(OtherMachines, ABannerThatSpeaksOfAQueueDoesNotLiftTheTimeout) {
  const Result result = shell(
      "timeout 60 fftscope-cli devices far --timeout 1 --machine 'far=echo 0 jobs queued; exec sleep 600'");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out + result.err, HasSubstr("did not answer"));
}

TEST_F(OtherMachines, OnlyAJobThatIsStillQueuedOutlastsTheTimeout) {
  for (const char* command :
       {"echo Waiting for lock >&2; sleep 60", "while sleep 0.02; do echo Waiting for lock; done",
        "echo srun: job 7 queued and waiting for resources >&2; sleep 0.3; "
        "echo srun: job 7 has been allocated resources >&2; sleep 60"})
    EXPECT_THAT(complaint(command, "--timeout 1"), HasSubstr("did not answer for 1 s")) << command;
}

TEST_F(OtherMachines, MistakesWithSrunAndKeysHaveTheirOwnAdvice) {
  EXPECT_THAT(complaint("fftscope-cli serve </dev/null; fftscope-cli serve"),
              HasSubstr("as srun does for each task"));
  EXPECT_THAT(complaint("fftscope-cli serve | sed -u 's/^/0: /'"), HasSubstr("Leave out srun's --label"));
  EXPECT_THAT(complaint("echo 'Permission denied (publickey).' >&2; exit 255"), HasSubstr("accepted no key"));
  EXPECT_THAT(complaint("echo 'Permission denied (password).' >&2; exit 255"),
              HasSubstr("asks for a password"));
}

TEST_F(OtherMachines, AQueuedJobIsWaitedFor) {
  const Result result = run_on(
      "echo 'srun: job 7 queued and waiting for resources' >&2; sleep 4; fftscope-cli serve", "--timeout 3");
  EXPECT_EQ(result.status, 0) << result.out;
  EXPECT_THAT(result.err, HasSubstr("far is queued (srun: job 7 queued and waiting for resources)"));
}

TEST_F(OtherMachines, TheFarEndExitsWithTheLink) {
  ASSERT_EQ(run_on("echo $$ >server.pid; exec fftscope-cli serve").status, 0);
  EXPECT_TRUE(comes_to_end("server.pid"));
  shell(
      "fftscope-cli devices far --machine 'far=echo queued >&2; echo $$ >job.pid; exec sleep 600' & "
      "until [ -s job.pid ]; do sleep 0.05; done; kill -9 $!");
  EXPECT_TRUE(comes_to_end("job.pid"));
}

TEST_F(OtherMachines, OperandsGoOnceAndKnownStagesComeAsHashes) {
  constexpr std::size_t input_bytes = std::size_t{512} * 512 * 4;
  const Result result =
      cli("run pattern:noise::shape=512x512 --engines fftw,far/fftw,far/fftw "
          "--machine 'far=tee sent | fftscope-cli serve | tee received'");
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_GT(folder.read("sent").size(), input_bytes);
  EXPECT_LT(folder.read("sent").size(), 1.1 * input_bytes);
  EXPECT_LT(folder.read("received").size(), 0.1 * input_bytes);
}

TEST_F(OtherMachines, NoNameIsShellTextAndNoFileConnects) {
  for (const std::string name : {"-oProxyCommand=id", "a;touch x", "$(touch x)"})
    EXPECT_THAT(cli(small_run + "--engines=" + shell_quoted("fftw," + name + "/fftw")).err, HasSubstr(name));
  EXPECT_FALSE(std::filesystem::exists(folder.path("x")));

  shell("mkdir fftscope && echo 'far = touch started; fftscope-cli serve' >fftscope/machines");
  const std::string with_settings = "rm -f started; XDG_CONFIG_HOME=$PWD fftscope-cli ";
  EXPECT_EQ(shell(with_settings + small_run + "--engines far/fftw --capture far.h5").status, 0);
  EXPECT_TRUE(std::filesystem::exists(folder.path("started")));
  EXPECT_EQ(shell(with_settings + "replay far.h5").status, 0);
  EXPECT_FALSE(std::filesystem::exists(folder.path("started")));
}

TEST_F(OtherMachines, AServerRefusesWhatIsNoMessage) {
  const Result result = shell("seq 1000 | fftscope-cli serve");
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("garbled"));
}

TEST_F(OtherMachines, AFleetOf64NamesItsOddOnesOut) {
  const std::string fleet =
      "--timeout 120 --machine 'node[01-64]=test {} != node40 && exec fftscope-cli serve' "
      "--engines 'node[01-16,18-64]/fftw,node17/injected:bad-bin' ";
  const Result run = cli(small_run + fleet);
  EXPECT_THAT(run.out, HasSubstr("62  node[01-16,18-39,41-64]/fftw  rounding"));
  EXPECT_THAT(run.out, HasSubstr("The odd ones out are node40/fftw,node17/injected:bad-bin."));
  EXPECT_THAT(cli("sweep --sizes 48,20x30 --json " + fleet).json()["odd_ones_out"],
              ElementsAre("node40/fftw", "node17/injected:bad-bin"));
}

TEST_F(OtherMachines, ACaptureIsReadBehindABanner) {
  ASSERT_EQ(cli(small_run + "--engines fftw --capture here.h5").status, 0);
  shell("(echo Welcome to node7; fftscope-cli replay - --engines fftw --capture - <here.h5) >there.h5");
  EXPECT_EQ(cli("compare here.h5 there.h5").status, 0);
}

TEST_F(OtherMachines, ReplaySaysFirstThatNoGpuRan) {
  const std::string replay = "CUDA_VISIBLE_DEVICES= fftscope-cli replay gpu.h5";
  folder.write("gpu.h5", example_capture());
  EXPECT_THAT(shell(replay).out, testing::StartsWith("Inconclusive. No GPU ran here"));
  const Result result = shell(replay + " --json");
  EXPECT_EQ(result.status, 3);
  EXPECT_EQ(result.json()["gpu_ran"], false);
  EXPECT_EQ(shell(replay + " --engines fftw").status, 0);
}

}  // namespace
}  // namespace fftscope::test
