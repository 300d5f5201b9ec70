#include <fmt/format.h>

#include "core/compare/series/compare_series.hpp"
#include "core/compare/series/dump_folders.hpp"
#include "core/compare/series/dump_order.hpp"
#include "core/formats/load.hpp"
#include "core/report/report.hpp"
#include "core/report/series_wording.hpp"
#include "tests/support/dumps.hpp"

namespace fftscope::test {
namespace {

class Dumps : public testing::Test {
 protected:
  /// A against a side whose relative error at each step is `error(step)`.
  Comparison judged_with(const std::function<double(int)>& error, int steps = 40) {
    write_dumps(folder.path("a"), steps, state_at);
    write_dumps(folder.path("b"), steps, [&](int step) { return disturbed(state_at(step), error(step)); });
    return judged();
  }

  Comparison judged(Request request = {}) {
    if (request.results.empty()) request.results = given_sources({folder.path("a"), folder.path("b")});
    return compare(pool, request);
  }

  /// The rounding of a few dozen steps, all within the bounds of one transform.
  static double slight(int step) { return 5e-8 * step; }
  static double steady(int step) { return 5e-7 * step; }

  TempFolder folder;
  EnginePool pool;
};

TEST_F(Dumps, SteadyGrowthIsNeverABug) {
  const Comparison series = judged_with(steady);
  EXPECT_EQ(series.verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(series), AllOf(HasSubstr("float64 run"),
                                         HasSubstr("largest relative difference of all is 2e-5, at 40.npy")));
  EXPECT_EQ(series.timeline.growth, Growth::steady);
  EXPECT_NEAR(series.timeline.steps.back().measure.difference, 2e-5, 5e-6);
  EXPECT_EQ(judged_with(slight).verdict(), Verdict::rounding);

  // A gain that grows from rounding to a tenth would be a proved scale in any one pair.
  write_dumps(folder.path("b"), 40, [](int step) {
    return mapped(state_at(step),
                  [&](Complex value, Index /*i*/) { return value * (1 + 4e-8 * std::pow(step, 4)); });
  });
  EXPECT_EQ(judged().verdict(), Verdict::inconclusive);
  EXPECT_THAT(judged().causes, IsEmpty());
}

TEST_F(Dumps, ExponentialGrowthIsTheProblemsOwnHoweverFarApartTheDumps) {
  for (const double factor : {1.5, 5.0, 30.0, 300.0}) {
    const Comparison series =
        judged_with([&](int step) { return std::min(1.0, 1e-7 * std::pow(factor, std::max(0, step - 8))); });
    EXPECT_EQ(series.verdict(), Verdict::inconclusive) << factor;
    if (factor < 10) {
      EXPECT_EQ(series.timeline.growth, Growth::exponential);
      EXPECT_THAT(explanation(series), HasSubstr("a problem amplifies rounding"));
    }
  }
}

TEST_F(Dumps, AJumpIsAMismatchAtItsStepAndStaysOne) {
  const Comparison series = judged_with([](int step) { return step < 23 ? steady(step) : 1e-3; });
  EXPECT_EQ(series.timeline.deciding_step().name, "23.npy");
  EXPECT_EQ(series.timeline.growth, Growth::jump);
  EXPECT_EQ(std::ranges::count(series.timeline.steps, Verdict::mismatch, &StepResult::verdict), 18);
  EXPECT_THAT(series.causes.at(0).advice, HasSubstr("between 22.npy and 23.npy"));
  EXPECT_THAT(html_report(series, ""), HasSubstr("First jump: 23.npy"));
}

TEST_F(Dumps, AJumpIsDiagnosedWithTheRoundingThatHasGrownBeforeIt) {
  write_dumps(folder.path("a"), 40, state_at);
  write_dumps(folder.path("b"), 40, [](int step) {
    return rolled(disturbed(state_at(step), steady(step)), {0, step < 35 ? 0 : 1});
  });
  EXPECT_EQ(cause_names(judged()), "shift");
  EXPECT_EQ(judged({.accepted = {CauseKind::shift}}).verdict(), Verdict::inconclusive);
  write_dumps(folder.path("b"), 40, [](int step) {
    return rolled(disturbed(state_at(step), slight(step)), {0, step < 35 ? 0 : 1});
  });
  EXPECT_EQ(judged({.accepted = {CauseKind::shift}}).verdict(), Verdict::rounding);
}

TEST_F(Dumps, AValueThatCrossesAThresholdIsNoBug) {
  write_dumps(folder.path("a"), 20, [](int step) { return with_element(state_at(step), 77, 0.1); });
  write_dumps(folder.path("b"), 20, [](int step) {
    return with_element(disturbed(state_at(step), steady(step)), 77, step < 12 ? 0.1 : 0);
  });
  const Comparison series = judged();
  EXPECT_EQ(series.verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(series), AllOf(HasSubstr("12.npy"), HasSubstr("threshold")));
  write_dumps(folder.path("b"), 20, [](int step) {
    return with_element(disturbed(state_at(step), steady(step)), 77, step < 12 ? 0.1 : 1e4);
  });
  EXPECT_EQ(cause_names(judged()), "isolated");
}

TEST_F(Dumps, ValuesThatCrossAThresholdWhileAllOthersDriftAreNoBug) {
  write_dumps(folder.path("exact"), 20, widened_state_at);
  write_dumps(folder.path("a"), 20, [](int step) { return disturbed(state_at(step), 1e-5, 6); });
  write_dumps(folder.path("b"), 20, [](int step) {
    const Array drifted = disturbed(state_at(step), step < 12 ? 1e-4 : 7e-4);
    return step < 12 ? drifted : with_element(drifted, 77, drifted[77] + 6e-4 * magnitude_of(drifted).l2);
  });
  EXPECT_EQ(judged().verdict(), Verdict::inconclusive);
  EXPECT_EQ(judged({.reference = {folder.path("exact")}}).verdict(), Verdict::inconclusive);
}

TEST_F(Dumps, AResidualThatCollapsesIsNoJump) {
  const auto residual = [](int step) {
    return mapped(state_at(step), [&](Complex value, Index /*i*/) { return value * (step < 15 ? 1 : 1e-3); });
  };
  write_dumps(folder.path("a"), 20, residual);
  write_dumps(folder.path("b"), 20,
              [&](int step) { return disturbed(residual(step), step < 15 ? 1e-6 : 1e-3); });
  EXPECT_EQ(judged().verdict(), Verdict::inconclusive);
}

TEST_F(Dumps, EachQuantityIsFollowedOnItsOwn) {
  for (const char* quantity : {"ratio", "guess"}) {
    const bool is_ratio = quantity[0] == 'r';
    const std::string pattern = fmt::format("it{{}}-{}.npy", quantity);
    write_dumps(folder.path("a"), 20, state_at, pattern);
    write_dumps(
        folder.path("b"), 20,
        [&](int step) {
          return disturbed(state_at(step), is_ratio ? 2e-6 * step * step : (step < 14 ? 3e-7 : 1e-4));
        },
        pattern);
  }
  const Timeline timeline = judged().timeline;
  EXPECT_EQ(timeline.worst, Verdict::mismatch);
  EXPECT_EQ(timeline.deciding_step().name, "it14-guess.npy");
}

TEST_F(Dumps, MissingAndUnreadableDumpsNeverPassAndTheRestAreJudged) {
  judged_with(slight, 12);
  for (const char* side : {"a/", "b/"}) {
    folder.write(side + std::string("log.txt"), side[0] == 'a' ? "time 1.5\n" : "time 0.2\n");
    folder.write(side + std::string("notes.txt"), "Made on the cluster.\n");
  }
  EXPECT_EQ(judged().verdict(), Verdict::rounding);
  EXPECT_THAT(comparison_text(judged()), AllOf(HasSubstr("log.txt"), HasSubstr("notes.txt")));
  for (const char* name : {"b/3.npy", "b/11.npy", "b/12.npy"}) std::filesystem::remove(folder.path(name));
  folder.write("b/5.npy", folder.read("b/5.npy").substr(0, 300));
  const Comparison series = judged();
  EXPECT_EQ(series.verdict(), Verdict::inconclusive);
  EXPECT_THAT(explanation(series),
              AllOf(HasSubstr("B stops after 10.npy, and lacks the last 2 of 12 dumps. B also lacks 3.npy."),
                    HasSubstr("5.npy"), HasSubstr("The other 8 dumps pass.")));
  save_array(folder.path("b/10.npy"), noise(state_at(1).shape()));
  EXPECT_EQ(judged().verdict(), Verdict::mismatch);
}

TEST_F(Dumps, AJobsLogIsPassedOverAndAnArrayCalledLogIsNot) {
  judged_with(slight, 12);
  folder.write("a/slurm-123.out", "Started on node 7.\n");
  folder.write("b/slurm-124.out", "Started on node 9.\n");
  EXPECT_EQ(judged().verdict(), Verdict::rounding);
  save_array(folder.path("a/log.npy"), state_at(1));
  save_array(folder.path("b/log.npy"), rolled(state_at(1), Shape(state_at(1).rank(), 1)));
  EXPECT_EQ(judged().verdict(), Verdict::mismatch);
}

TEST_F(Dumps, NumbersAmongWordsForbidAPassUnlessTheyAreALog) {
  judged_with(slight, 2);
  const auto passes_with = [&](const std::string& name, const char* line, double gain) {
    for (const auto& [side, factor] : {std::pair("a/", 1.0), {"b/", gain}}) {
      std::string text;
      for (int k = 0; k < 8; ++k) text += fmt::format(fmt::runtime(line), k, factor / (k + 3));
      folder.write(side + name, text);
    }
    const Verdict verdict = judged().verdict();
    for (const char* side : {"a/", "b/"}) std::filesystem::remove(folder.path(side + name));
    return passes(verdict);
  };
  for (const char* line : {"k={} re={} im=0.0\n", "bin {} has magnitude {}\n", "{1:a}\n"}) {
    EXPECT_FALSE(passes_with("spectrum.txt", line, 2)) << line;
    EXPECT_TRUE(passes_with("spectrum.txt", line, 1)) << line;
    EXPECT_TRUE(passes_with("stdout.txt", line, 2)) << line;
  }
  EXPECT_TRUE(passes_with("output.txt", "step {} took {} s\n", 2));
}

TEST_F(Dumps, WhateverMightBeAResultIsJudgedOrNamed) {
  namespace fs = std::filesystem;
  const auto in_both = [&](const std::string& name,
                           const std::function<void(const std::string&, int)>& make) {
    for (const char* side : {"a", "b"}) fs::remove_all(folder.path(side));
    judged_with(slight, 2);
    for (const int side : {0, 1}) make((side == 0 ? "a/" : "b/") + name, side);
    const Comparison series = judged();
    EXPECT_FALSE(passes(series.verdict())) << name;
    EXPECT_THAT(explanation(series), HasSubstr(name));
  };
  in_both("steps/1.npy", [&](const std::string& name, int side) {
    write_dumps(fs::path(folder.path(name)).parent_path(), 1,
                [=](int step) { return state_at(step + side); });
  });
  in_both("link.npy",
          [&](const std::string& name, int /*side*/) { fs::create_symlink("gone.npy", folder.path(name)); });
  for (const char* table : {"log.txt", "spectrum.log"}) {
    in_both(table, [&](const std::string& name, int side) {
      folder.write(name, side == 0 ? "1.5 2.5\n3.5 4.5\n" : "1.5 2.5\n3.5 9.5\n");
    });
  }
  in_both("spectrum.txt",
          [&](const std::string& name, int /*side*/) { folder.write(name, "1.500\n********\n0.500\n"); });
  in_both("out.hdr", [&](const std::string& name, int side) {
    folder.write(name, "#?RADIANCE\n" + std::string(side + 9, '\0'));
  });
}

TEST_F(Dumps, ASmallEarlyDoubtHidesNoLaterError) {
  const Comparison series = judged_with([](int step) { return step < 3 ? 1e-5 : 0.16; }, 4);
  EXPECT_THAT(explanation(series), AllOf(HasSubstr("1.npy"), HasSubstr("0.16")));
}

TEST_F(Dumps, ANanHasNoFiniteDifference) {
  judged_with(slight, 8);
  save_array(folder.path("b/7.npy"), with_element(state_at(7), 3, NAN));
  const Comparison series = judged();
  EXPECT_EQ(cause_names(series), "non-finite");
  EXPECT_TRUE(std::isnan(series.timeline.deciding_step().measure.difference));
}

TEST_F(Dumps, OnlyWhatChangedIsMeasuredAgain) {
  const Timeline earlier = judged_with(slight, 12).timeline;
  save_array(folder.path("b/4.npy"), state_at(4));
  Timeline series = list_dumps({given_sources({folder.path("a"), folder.path("b")})});
  std::vector<std::string> loaded;
  series.load = [&, load = series.load](const Step& step) {
    loaded.push_back(step.name);
    return load(step);
  };
  EXPECT_EQ(compare_series(pool, series, {}, {}, earlier).timeline.steps[3].verdict, Verdict::identical);
  EXPECT_THAT(loaded, ElementsAre("4.npy", "12.npy"));
}

TEST_F(Dumps, AReferenceTellsTheSideAndHidesNoJump) {
  const auto write_exact = [&](double shared_error) {
    write_dumps(folder.path("exact"), 40,
                [&](int step) { return disturbed(widened_state_at(step), shared_error * step, 7); });
  };
  judged_with([](int step) { return step < 23 ? steady(step) : 2e-3; });
  write_exact(5e-7);
  const Request request{.results = given_sources({folder.path("b"), folder.path("a")}),
                        .reference = {folder.path("exact")}};
  EXPECT_EQ(judged(request).timeline.deciding_step().name, "23.npy");
  EXPECT_THAT(judged(request).at_fault(), ElementsAre(0));
  write_exact(3e-5);
  EXPECT_EQ(judged(request).verdict(), Verdict::mismatch);
  EXPECT_EQ(judged(request).timeline.deciding_step().name, "23.npy");
  EXPECT_THAT(judged(request).at_fault(), IsEmpty());
}

TEST_F(Dumps, NamesStayTextInTheCsvAndTheReport) {
  for (const char* side : {"a", "b"}) write_dumps(folder.path(side), 1, state_at, "=<b>,\"{}.npy");
  EXPECT_THAT(timeline_csv(judged().timeline), HasSubstr("\n1,\"'=<b>,\"\"1.npy\","));
  EXPECT_THAT(html_report(judged(), ""), Not(HasSubstr("=<b>")));
}

/// The names in the order of the program, if they were written in the order given.
std::string ordered(const std::vector<std::string>& names) {
  std::vector<DumpName> dumps;
  dumps.reserve(names.size());
  for (const std::string& name : names) dumps.push_back({name, std::ssize(dumps)});
  std::ranges::sort(dumps, {}, &DumpName::name);
  std::vector<std::string> result;
  for (const DumpName& dump : in_program_order(dumps)) result.push_back(dump.name);
  return sentences(result);
}

TEST(DumpOrder, FollowsCountersAndThenTheWriting) {
  for (const std::string names :
       {"ratio_9.h5 guess_9.h5 ratio_10.h5 guess_10.h5", "psf.npy fft2_1.npy fft2_2.npy final.npy",
        "t0.5.npy t0.75.npy t1.npy t1.25.npy",
        "r0-it1.npy r1-it1.npy r0-it2.npy r1-it2.npy r0-it3.npy r1-it3.npy",
        "o1-i1.npy o1-i2.npy o1-i3.npy o2-i1.npy o2-i2.npy o2-i3.npy", "input.npy fft2.npy cropped.npy"})
    EXPECT_EQ(ordered(split(names, ' ')), names);
  EXPECT_EQ(ordered({"10.npy", "1.npy", "2.npy"}), "1.npy 2.npy 10.npy");
  EXPECT_EQ(ordered({"2-spectrum.npy", "1-input.npy"}), "1-input.npy 2-spectrum.npy");
}

}  // namespace
}  // namespace fftscope::test
