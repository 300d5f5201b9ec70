#include "tests/support/comparisons.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

TEST_F(Files, AFolderOfNumberedSlicesIsOneArray) {
  const auto save_slice = [&](int number, const Shape& shape) {
    save_array(folder.path("z" + std::to_string(number) + ".tif"),
               mapped(ramp(shape), [=](Complex value, Index /*i*/) { return value + 6.0 * (number - 8); }));
  };
  for (const int number : {8, 9, 10, 11}) save_slice(number, {2, 3});
  folder.write("notes.txt", "not a slice");
  EXPECT_TRUE(same_bits(loaded(""), ramp({4, 2, 3})));
  save_slice(13, {2, 3});
  EXPECT_THAT(loaded("").metadata().left_out, ElementsAre(HasSubstr("z11.tif and z13.tif")));
  EXPECT_THAT(objections("", ""), HasSubstr("missing"));
  save_slice(12, {3, 2});
  EXPECT_THAT(refusal(""), HasSubstr("z12.tif is 3x2"));
  save_array(folder.path("mask1.npy"), ramp({2, 3}));
  EXPECT_THAT(refusal(""), HasSubstr("choose mask#.npy or z#.tif"));
}

TEST_F(Files, StackedSlicesKeepWhatIsKnownOfEach) {
  ArrayMetadata metadata{.domain = Domain::frequency, .transformed = {0, 1}, .full_length = 4, .upward = {0}};
  for (const char* name : {"z1.h5", "z2.h5"})
    save_array(folder.path(name), noise({2, 3}).with_metadata(metadata));
  metadata = loaded("").metadata();
  EXPECT_EQ(metadata.full_length, 4);
  EXPECT_THAT(metadata.transformed, ElementsAre(1, 2));
  EXPECT_THAT(metadata.upward, ElementsAre(1));
}

}  // namespace
}  // namespace fftscope::test
