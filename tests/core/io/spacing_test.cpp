#include <bit>

#include "core/io/format_module.hpp"
#include "tests/support/files.hpp"
#include "tests/support/studies.hpp"

namespace fftscope::test {
namespace {

Array measured_volume() {
  return described(noise({4, 6, 10}, float32), {{4, "z", AxisRole::slice, 2, "mm"},
                                                {6, "y", AxisRole::none, 0.5, "mm"},
                                                {10, "x", AxisRole::none, 0.25, "mm"}});
}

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

TEST_F(Files, NetpbmValuesAreNeverRescaledOrReordered) {
  folder.write("a.pgm", "P2\n# a comment\n3 2\n100\n0 1 2\n3 4 5\n");
  EXPECT_TRUE(same_bits(loaded("a.pgm"), ramp({2, 3})));
  folder.write("a.pam", "P7\nWIDTH 1\nHEIGHT 1\nDEPTH 3\nMAXVAL 999\nTUPLTYPE RGB\nENDHDR\n" +
                            bytes_of<std::uint16_t>({1, 2, 300}, true));
  EXPECT_THAT(values_of(loaded("a.pam")), ElementsAre(1.0, 2.0, 300.0));
  folder.write("a.pbm", "P4 3 2\n\xA0\x40");
  EXPECT_THAT(values_of(loaded("a.pbm")), ElementsAre(1.0, 0.0, 1.0, 0.0, 1.0, 0.0));
  for (const bool big_endian : {false, true}) {
    folder.write("a.pfm", std::string("Pf\n1 2\n") + (big_endian ? "1\n" : "-1\n") +
                              bytes_of<float>({5, 7}, big_endian));
    EXPECT_THAT(values_of(loaded("a.pfm")), ElementsAre(7.0, 5.0));
  }
}

TEST_F(Files, OneOfAnUnknownKindIsNotCalledDamaged) {
  for (const char* name : {"a.png", "a.h5", "a.xyz"}) {
    folder.write(name, std::string("\0\1\2\3", 4) + std::string(600, '\7'));
    EXPECT_THAT(refusal(name), testing::AllOf(HasSubstr(name), Not(HasSubstr("damaged"))));
  }
  EXPECT_THAT(error_of([] {
                static_cast<void>(FormatLibrary{"absent", "libabsent-dev"}.open_for("a.abs"));
              }),
              HasSubstr("Install libabsent-dev"));
}

TEST_F(Files, AFolderOfNumberedSlicesIsOneArray) {
  const auto save_slice = [&](int number, const Shape& shape) {
    save_array(folder.path("z" + std::to_string(number) + ".tif"),
               mapped(ramp(shape), [=](Complex value, Index /*i*/) { return value + 6.0 * (number - 8); }));
  };
  for (const int number : {8, 9, 10, 11}) save_slice(number, {2, 3});
  folder.write("notes.txt", "not a slice");
  EXPECT_TRUE(same_bits(loaded(""), ramp({4, 2, 3})));
  save_slice(13, {2, 3});
  EXPECT_THAT(loaded("").meaning().warnings, ElementsAre(HasSubstr("z11.tif and z13.tif")));
  EXPECT_THAT(compared(loaded(""), ramp({5, 2, 3})).notes, Contains(HasSubstr("missing")));
  save_slice(12, {3, 2});
  EXPECT_THAT(refusal(""), HasSubstr("z12.tif is 3x2"));
  save_array(folder.path("mask1.npy"), ramp({2, 3}));
  EXPECT_THAT(refusal(""), HasSubstr("choose mask#.npy or z#.tif"));
}

TEST_F(Files, SpacingSurvivesTransformsCapturesAndConversion) {
  const Array spectrum = result_of({.operation = Operation::fft}, measured_volume());
  EXPECT_THAT(
      spectrum.meaning().labels,
      ElementsAre(AxisLabel{"z", 2, "mm"}, AxisLabel{"ky", 1 / 3.0, "1/mm"}, AxisLabel{"kx", 0.4, "1/mm"}));
  EXPECT_EQ(result_of({.operation = Operation::ifft}, spectrum).meaning().labels,
            measured_volume().meaning().labels);
  for (const char* name : {"a.h5", "a.tif"}) {
    save_array(folder.path(name), spectrum);
    EXPECT_EQ(loaded(name).meaning().labels, spectrum.meaning().labels) << name;
  }
  save_array(folder.path("a.mrc"), measured_volume());
  EXPECT_THAT(spacings_of(loaded("a.mrc")), ElementsAre(2e7, 5e6, 2.5e6));
  write_capture(folder.path("c.h5"), capture_of(studied({{}, {measured_volume()}, {"fftw", "reference"}})));
  EXPECT_EQ(read_capture(folder.path("c.h5")).runs.at(0).stages.at(Stage::output).values.meaning().labels,
            measured_volume().meaning().labels);
}

TEST_F(Files, ADraftHasNoNameThatAKillCouldLeave) {
  OutputFile draft(folder.path("large.npy"));
  draft.append("half of it");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
  draft.commit();
  EXPECT_EQ(folder.read("large.npy"), "half of it");
}

}  // namespace
}  // namespace fftscope::test
