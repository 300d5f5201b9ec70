#include <bit>

#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

TEST_F(Files, MrcFollowsItsByteOrderAndItsOrderOfAxes) {
  for (const bool big_endian : {false, true}) {
    std::vector<std::int32_t> words(256);
    std::ranges::copy(std::array{3, 2, 2, 1, 0, 0, 0, 10, 10, 10}, words.begin());
    std::ranges::transform(std::array{10.0F, 20.0F, 30.0F}, words.begin() + 10,
                           std::bit_cast<std::int32_t, float>);
    std::ranges::copy(std::array{3, 1, 2, 0, 0, 0, 1, 4}, words.begin() + 16);
    folder.write("a.mrc", bytes_of(words, big_endian) + "more" +
                              bytes_of<std::int16_t>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, big_endian));
    EXPECT_TRUE(same_bits(loaded("a.mrc"), ramp({2, 2, 3})));
    EXPECT_THAT(spacings_of(loaded("a.mrc")), ElementsAre(2, 1, 3));
  }
  folder.write("a.mrc", folder.read("a.mrc").substr(0, 1030));
  EXPECT_THAT(refusal("a.mrc"), HasSubstr("needs 24 bytes, and it has 2"));
}

TEST_F(Files, MrcAndMatComeBackBitForBit) {
  for (const char* name : {"a.mrc", "a.mat"}) {
    for (const Array& values : {noise({3, 5}), noise({2, 3, 4}, float32), noise({2, 3, 4, 5})}) {
      save_array(folder.path(name), values);
      EXPECT_TRUE(same_bits(loaded(name), values)) << name << format_shape(values.shape());
    }
  }
  EXPECT_THAT(error_of([&] { save_array(folder.path("a.mrc"), noise({3}, float64)); }),
              HasSubstr("could not hold"));
}

}  // namespace
}  // namespace fftscope::test
