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

TEST_F(Files, AnMrcMapKeepsItsPlaceInItsCell) {
  save_array(folder.path("a.mrc"),
             described(ramp({2, 3, 4}), {{2, "", {}, 1, "Å"}, {3, "", {}, 2, "Å"}, {4, "", {}, 3, "Å"}}));
  const std::string plain = folder.read("a.mrc");
  using Change = std::tuple<std::size_t, std::string, const char*>;
  for (const auto& [word, bytes, name] : {Change{4, bytes_of<std::int32_t>({-5}), "first indices"},
                                          {13, bytes_of<float>({60}), "cell angles"},
                                          {16, bytes_of<std::int32_t>({3, 1, 2}), "order of axes"},
                                          {22, bytes_of<std::int32_t>({4005}), "space group"},
                                          {49, bytes_of<float>({12.5}), "origin"}}) {
    folder.write("b.mrc", std::string(plain).replace(4 * word, bytes.size(), bytes));
    EXPECT_TRUE(same_bits(loaded("b.mrc"), ramp({2, 3, 4}))) << name;
    EXPECT_THAT(objections("a.mrc", "b.mrc"), HasSubstr(name));
    save_array(folder.path("c.mrc"), loaded("b.mrc"));
    EXPECT_EQ(objections("b.mrc", "c.mrc"), "") << name;
  }
  folder.write("b.mrc", plain + "more");
  EXPECT_THAT(objections("a.mrc", "b.mrc"), HasSubstr("4 bytes beyond"));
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
