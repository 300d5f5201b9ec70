#include "tests/app/command_line.hpp"

// A sanitizer reserves far more address space than these limits allow.
#ifndef FFTSCOPE_SANITIZED
namespace fftscope::test {
namespace {

class LittleMemory : public CommandLine {
 protected:
  Result within(int mebibytes, const std::string& arguments) {
    return shell(fmt::format("ulimit -v {}; OMP_NUM_THREADS=2 fftscope-cli {}", 1024 * mebibytes, arguments));
  }
};

TEST_F(LittleMemory, FftwNeverAborts) {
  for (const int mebibytes : {300, 450, 600, 750, 900}) {
    const Result result = within(mebibytes, "run pattern:noise::shape=2000003 --op fft --engines fftw");
    if (result.status == 0) break;
    EXPECT_EQ(result.status, 2) << mebibytes;
    EXPECT_THAT(result.out + result.err, HasSubstr("memory")) << mebibytes;
  }
}

TEST_F(LittleMemory, ARunIsRefusedBeforeItsPatternIsMade) {
  EXPECT_THAT(within(500, "run pattern:noise::shape=30000x30000").err,
              HasSubstr("Running 30000x30000 needs"));
}

TEST_F(LittleMemory, TextSaysWhatItNeeds) {
  shell("yes 1 | head -n 10000000 >ones.txt");
  EXPECT_THAT(within(400, "info ones.txt").err, HasSubstr("Reading ones.txt needs"));
}

TEST_F(LittleMemory, TheVerdictOutlivesItsDiagnosis) {
  const Array values = noise({2048, 2048});
  save("a.npy", values);
  save("b.npy",
       mapped(values, [&](Complex /*value*/, Index i) { return values[i * i * 2 % values.size() ^ i]; }));
  // The least limit under which the two can be judged at all leaves no room to look for a cause.
  for (int mebibytes = 150; mebibytes < 600; mebibytes += 10) {
    const Result result = within(mebibytes, "compare a.npy b.npy");
    if (result.out.empty()) continue;
    EXPECT_EQ(result.status, 3);
    EXPECT_THAT(result.out, HasSubstr("The search for a cause ran out of memory."));
    EXPECT_EQ(within(mebibytes, "compare a.npy b.npy --accept scale").status, 3);
    return;
  }
  FAIL() << "The two were never judged.";
}

}  // namespace
}  // namespace fftscope::test
#endif
