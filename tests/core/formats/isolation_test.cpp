#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "core/formats/isolation/packet.hpp"
#include "core/system/process.hpp"
#include "core/system/stall_limit.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

using namespace std::string_literals;

/// The readers that this thread has started.
std::vector<pid_t> reader_processes() {
  std::vector<pid_t> readers;
  std::ifstream children("/proc/thread-self/children");
  for (pid_t child = 0; children >> child;) {
    std::error_code ignored;
    if (std::filesystem::read_symlink(fmt::format("/proc/{}/exe", child), ignored).filename() ==
        "fftscope-reader")
      readers.push_back(child);
  }
  return readers;
}

[[noreturn]] void crash_in_reading(void (*crash)()) {
  end_on_crash_in_reading({.words = [](const std::string& complaint) { return complaint; }});
  const InputFile file("/proc/self/exe");
  crash();
  std::_Exit(0);
}

void overflow_the_stack() {
  const std::function<int(int)> descend = [&](int depth) { return depth < 0 ? 0 : descend(depth + 1) + 1; };
  descend(0);
}

TEST(Crashes, InReadingArePutDownToTheFile) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (void (*crash)() : {+[] { std::abort(); }, +[] { std::raise(SIGFPE); }, &overflow_the_stack})
    EXPECT_EXIT(crash_in_reading(crash), testing::ExitedWithCode(2), "/proc/self/exe is damaged");
}

TEST(Crashes, IncludeALoopThatNeverEnds) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto loop = [] {
    const StallLimit limit("scan.h5", 1000, 1);
    while (std::clock() < 30 * CLOCKS_PER_SEC) continue;
  };
  EXPECT_EXIT(crash_in_reading(loop), testing::ExitedWithCode(2), "scan.h5 is damaged");
}

TEST(Crashes, OutsideReadingAreNotBlamedOnAFile) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto crash = [] {
    end_on_crash_in_reading({.words = [](const std::string& complaint) { return complaint; }});
    { const ReadingMark finished("scan.dcm"); }
    std::abort();
  };
  EXPECT_EXIT(crash(), testing::KilledBySignal(SIGABRT), "");
}

TEST_F(Files, AHeaderThatAbortsItsLibraryIsAnErrorAndReadingGoesOn) {
  std::filesystem::create_directory(folder.path("study"));
  folder.write("study/IM1",
               std::string(128, '\0') + "DICM\2\0\0\0SQ\4\0\xc8\0\0\0"s + std::string(300, '\0'));
  EXPECT_THAT(refusal("study/IM1"), HasSubstr("IM1"));
  EXPECT_THAT(refusal("study"), HasSubstr("study"));
  save_array(folder.path("good.h5"), ramp({3, 4}));
  EXPECT_TRUE(same_bits(loaded("good.h5"), ramp({3, 4})));
}

TEST_F(Files, OneReaderServesManyFilesAndIsReplacedIfItDies) {
  save_array(folder.path("a.h5"), ramp({3, 4}));
  EXPECT_EQ(loaded("a.h5").size(), 12);
  const std::vector<pid_t> readers = reader_processes();
  if (readers.empty()) GTEST_SKIP() << "The idle reader is another thread's child, or the kernel lists none.";
  EXPECT_EQ(loaded("a.h5").size(), 12);
  EXPECT_EQ(reader_processes(), readers);
  for (const pid_t reader : readers) {
    kill(reader, SIGKILL);
    siginfo_t ending{};
    waitid(P_PID, reader, &ending, WEXITED | WNOWAIT);
  }
  EXPECT_TRUE(same_bits(loaded("a.h5"), ramp({3, 4})));
}

TEST_F(Files, ALargeArrayComesBackWholeFromTheReader) {
  const Array large = Array::generate({Packet::large_bytes / 8 + 1001}, float64, [](Index i) { return i; });
  save_array(folder.path("large.h5"), large);
  EXPECT_TRUE(same_bits(loaded("large.h5"), large));
}

TEST(Packets, KeepWhatJsonWouldLose) {
  const ArrayMetadata metadata{.header = std::make_shared<const FileHeader>(FileHeader{{"name", "Jos\xe9"}}),
                               .attributes = {{.name = "fill value", .numbers = {-INFINITY}}},
                               .warnings = {"It is odd."}};
  const Packet sent = Packet::of(ramp({2, 3}).with_metadata(metadata), Array());
  const Pipe pipe;
  sent.send_with_arrays(pipe.writing.number());
  Packet received = Packet::receive(pipe.reading.number()).value();
  const auto array = received.take<Array>();
  EXPECT_TRUE(same_bits(array, ramp({2, 3})));
  EXPECT_EQ(*array.metadata().header, *metadata.header);
  EXPECT_EQ(array.metadata().attributes, metadata.attributes);
  EXPECT_EQ(array.metadata().warnings, metadata.warnings);
  EXPECT_TRUE(received.take<Array>().empty());
  EXPECT_THROW(received.take<Array>(), Error);
}

}  // namespace
}  // namespace fftscope::test
