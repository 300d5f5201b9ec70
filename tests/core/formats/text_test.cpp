#include "core/formats/load.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

class TextFiles : public testing::Test {
 protected:
  Array read(std::string_view text, const std::string& items = "") {
    return load_array(folder.write("values.txt", text) + items);
  }
  std::string refusal(std::string_view text) {
    return error_of([&] { read(text); });
  }

  TempFolder folder;
};

TEST_F(TextFiles, ReadAMatrixHoweverItWasSaved) {
  for (const char* text :
       {"1.5 -2\n3 4e1\n", "1.5,-2\r\n3,40\r\n",
        "\xEF\xBB\xBF"
        "1,5;-2\n3;40",
        "1,5\t-2\r3\t40", "Result 7 of the GPU\n\n1.5 -2\n\n3 40\nDone.\n",
        "# a\n\"1.5\",\"-2\",\n,,\n\"3\",\"40\",\n", "[[ 1.5 -2. ]\n [ 3.  40. ]]",
        "1.5D+00-2.0D+00\n3.0d0 4.0D1", "a|b\n1.5|\u22122\n3|40", "\"1,5\",\"-2\"\n\"3\",\"40\"\n"}) {
    const Array values = read(text);
    EXPECT_EQ(values.shape(), (Shape{2, 2})) << text;
    EXPECT_THAT(values_of(values), ElementsAre(1.5, -2.0, 3.0, 40.0)) << text;
  }
}

TEST_F(TextFiles, ReadComplexNumbersInEveryForm) {
  for (const char* text :
       {"1-2i\n0+3i", "(1-2j) (3j)", "1 -2i\n0 +3i", "1 - 2i\n3i", "(1,-2)\n(0,3)",
        "( 1.0, -2.0) ( 0.0, 3.0)", "Real\tImag\nV\tV\n1\t-2\n0\t3", "k,IM,RE\n0,-2,1\n1,3,0",
        "out[0] = 1 + -2i\nout[1] = 0 + i*3", "1.0 - 2.0im\n0.0 + 3.0im"}) {
    EXPECT_THAT(values_of(read(text)), ElementsAre(Complex(1, -2), Complex(0, 3))) << text;
  }
  EXPECT_THAT(values_of(read("1 -2\n0 3", "::complex")), ElementsAre(Complex(1, -2), Complex(0, 3)));
  EXPECT_TRUE(std::isnan(read("1 -nan -inf")[1].real()));
}

TEST_F(TextFiles, SayWhatIsWrongOrAmbiguous) {
  EXPECT_THAT(refusal("1,5\n2,7"), HasSubstr("::decimal=comma"));
  EXPECT_THAT(values_of(read("1,5\n2,7", "::decimal=comma")), ElementsAre(1.5, 2.7));
  EXPECT_THAT(refusal("1 2\n3 x\n5 6"), HasSubstr("'x' on line 2"));
  EXPECT_THAT(refusal("1 2.o\n3 4"), HasSubstr("line 1"));
  EXPECT_THAT(refusal("Real\tImag\nabout 1\t2\n3\t4"), HasSubstr("line 2"));
  EXPECT_THAT(refusal("n/a 2\n3 4"), HasSubstr("line 1"));
  EXPECT_THAT(refusal("1 2\n(3.5) 4\n5 6"), HasSubstr("'(3.5)' on line 2"));
  EXPECT_THAT(refusal("1,,3\n4,5,6"), HasSubstr("an empty cell"));
  EXPECT_THAT(refusal("1 2 3\n4 5"), HasSubstr("3 values on line 1 and 2 on line 2"));
  EXPECT_THAT(refusal("1,234.5\t2\n3\t4"), HasSubstr("thousands"));
  EXPECT_THAT(refusal("only words"), HasSubstr("no numbers"));
  EXPECT_THAT(refusal(std::string_view("\xFF\xFE"
                                       "1\0",
                                       4)),
              HasSubstr("UTF-8"));
}

TEST_F(TextFiles, NeverDropAFirstOrLastValueThatIsMissing) {
  EXPECT_THAT(refusal("1.5\n2.5\n********"), HasSubstr("line 3"));
  EXPECT_THAT(refusal("NA\n1.5\n2.5"), HasSubstr("line 1"));
  EXPECT_THAT(refusal("1,2.5\n3,4.5\n#N/A,#N/A"), HasSubstr("line 3"));
  EXPECT_EQ(read(std::string(40, '*') + "\n1.5\n2.5").size(), 2);
}

TEST_F(TextFiles, MayHaveHeadingsThatLookLikeASignature) {
  for (const char* text : {"CHANNEL,WAVEFORM\n1.5,2\n3,4\n", "P1\tP2\n1.5\t2\n3\t4\n"})
    EXPECT_THAT(values_of(read(text)), ElementsAre(1.5, 2.0, 3.0, 4.0)) << text;
}

TEST_F(TextFiles, RememberTheirDigits) {
  EXPECT_DOUBLE_EQ(read("1.250 310.000").metadata().printed->half_unit(1.25), 5e-4);
  EXPECT_DOUBLE_EQ(read("1.25e+06 3.10e-03").metadata().printed->half_unit(1.25e6), 5e3);
  EXPECT_FALSE(read("1 2 3").metadata().printed.has_value());
  const Array exact = array_of({3}, {1.2504, 310.0003, -7.1});
  EXPECT_EQ(compared(read("1.250 310.000 -7.100"), exact).verdict(), Verdict::rounding);
  EXPECT_NE(compared(read("1.252 310.000 -7.100"), exact).verdict(), Verdict::rounding);
}

}  // namespace
}  // namespace fftscope::test
