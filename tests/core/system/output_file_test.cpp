#include "core/formats/overwriting.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

TEST_F(Files, ADraftHasNoNameThatAKillCouldLeave) {
  OutputFile draft(folder.path("large.npy"));
  draft.append("half of it");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  draft.commit();
  EXPECT_EQ(folder.read("large.npy"), "half of it");
}

TEST_F(Files, TwoOutputsCannotMeetThroughALinkToNothing) {
  std::filesystem::create_symlink("new.h5", folder.path("link.h5"));
  EXPECT_THROW(refuse_overwriting({}, {folder.path("new.h5"), folder.path("link.h5")}), InputError);
}

TEST_F(Files, NeitherFileOfAPairCanBeOverwritten) {
  for (const char* name : {"k.cfl", "k.hdr", "scan.hdr", "scan.img"}) folder.write(name, "x");
  for (const auto& [input, output] : {std::pair("k.cfl", "k.Cfl"), {"scan.hdr", "scan.img"}})
    EXPECT_THROW(refuse_overwriting({folder.path(input)}, {folder.path(output)}), InputError) << output;
}

}  // namespace
}  // namespace fftscope::test
