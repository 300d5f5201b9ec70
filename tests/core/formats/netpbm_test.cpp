#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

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

TEST_F(Files, NetpbmNeitherShiftsNorDropsValues) {
  folder.write("crlf.pfm", "Pf\r\n1 2\r\n-1\r\n" + bytes_of<float>({5, 7}));
  EXPECT_THAT(values_of(loaded("crlf.pfm")), ElementsAre(7.0, 5.0));
  for (const std::string image : {"P5 2 1 255\nab", "P2 2 1 255\n1 2\n# the end\n"}) {
    folder.write("two.pgm", image + image);
    EXPECT_THAT(refusal("two.pgm"), HasSubstr("one image in each file"));
  }
}

TEST_F(Files, NetpbmSaysWhichValueIsWhite) {
  folder.write("a.pgm", "P2 2 1 1\n0 1\n");
  folder.write("dim.pgm", "P2 2 1 255\n0 1\n");
  folder.write("negative.pbm", "P1 2 1\n0 1\n");
  EXPECT_THAT(objections("a.pgm", "dim.pgm"), HasSubstr("their full scale"));
  EXPECT_THAT(objections("a.pgm", "negative.pbm"), HasSubstr("their photometric"));
}

}  // namespace
}  // namespace fftscope::test
