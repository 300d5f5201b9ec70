#include <fmt/format.h>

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

  Verdict verdict_on(std::string_view a, std::string_view b) {
    return answered({.results = {{folder.write("a.csv", a)}, {folder.write("b.csv", b)}}}).verdict();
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
        "real part (V),imag part (V)\n1,-2\n0,3", "re,im,remark\n1,-2,\n0,3,",
        "out[0] = 1 + -2i\nout[1] = 0 + i*3", "1.0 - 2.0im\n0.0 + 3.0im"}) {
    EXPECT_THAT(values_of(read(text)), ElementsAre(Complex(1, -2), Complex(0, 3))) << text;
  }
  EXPECT_THAT(values_of(read("1 -2\n0 3", "::complex")), ElementsAre(Complex(1, -2), Complex(0, 3)));
  EXPECT_TRUE(std::isnan(read("1 -nan -inf")[1].real()));
}

TEST_F(TextFiles, TakeACommaBeforeASignOrUnderAHeadingForASeparator) {
  EXPECT_THAT(values_of(read("1,-2,3\n4,-5,6")), ElementsAre(1.0, -2.0, 3.0, 4.0, -5.0, 6.0));
  EXPECT_THAT(values_of(read("Run 7\nk,power (W)\n0,1e-05\n1,2e-05", "::power (W)")),
              ElementsAre(1e-5, 2e-5));
  EXPECT_THAT(values_of(read("Power, in W\n0,1e-05\n1,2e-05")), ElementsAre(0.1e-5, 1.2e-5));
  EXPECT_THAT(values_of(read("Power at 1,5 kHz\n0,1e-05\n1,2e-05")), ElementsAre(0.1e-5, 1.2e-5));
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
  for (const std::string marker : {"NaNQ", "-NaNQ", "None", "<NA>", "null", "\"\"", "--"}) {
    EXPECT_THAT(refusal(marker + "\n1.5\n2.5"), HasSubstr("line 1")) << marker;
    EXPECT_THAT(refusal("1.5\n2.5\n" + marker), HasSubstr("line 3")) << marker;
  }
  EXPECT_THAT(refusal("value\nabout 0.25\n1.50\n2.50"), HasSubstr("line 2"));
  EXPECT_THAT(refusal("０．２５\n1.50\n2.50"), HasSubstr("line 1"));
  EXPECT_EQ(read("Run 7\n\"\"\nvalue\n1.50\n2.50\nDone in 0.25 s").size(), 2);
  EXPECT_EQ(read(std::string(40, '*') + "\n1.5\n2.5").size(), 2);
}

TEST_F(TextFiles, KeepAFirstRowThatFollowsItsTitle) {
  EXPECT_THAT(values_of(read("result: 1.5 -2.0\n3.0 40.0")), ElementsAre(1.5, -2.0, 3.0, 40.0));
  EXPECT_THAT(values_of(read("x = [[1.5 -2.]\n [3. 40.]]")), ElementsAre(1.5, -2.0, 3.0, 40.0));
  EXPECT_THAT(values_of(read("N = 2\n1.5\n2.5")), ElementsAre(1.5, 2.5));
  EXPECT_THAT(values_of(read("dt = 0.01\n1.5125\n2.5125")), ElementsAre(1.5125, 2.5125));
  EXPECT_THAT(values_of(read("size: 2 2\n1.5 -2\n3 40")), ElementsAre(1.5, -2.0, 3.0, 40.0));
  EXPECT_THAT(refusal("result: 0.5125\n1.5125\n2.5125"), HasSubstr("a title or the first row"));
}

TEST_F(TextFiles, RefuseADisplayThatIsNotTheValues) {
  EXPECT_THAT(refusal("1.0e+03 *\n\n1.5 2.5 3.5\n4.5 5.5 6.5"), HasSubstr("a factor for all its values"));
  EXPECT_THAT(refusal("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 0.5"),
              HasSubstr("Matrix Market"));
}

TEST_F(TextFiles, PutEachRowWhereItsLabelSays) {
  for (const char* text : {"out[2] = 3\nout[0] = 1\nout[1] = 2", "x(3) = 3\nx(1) = 1\nx(2) = 2",
                           "2: 3\n0: 1\n1: 2", "[2] 3\n[0] 1\n[1] 2"}) {
    EXPECT_THAT(values_of(read(text)), ElementsAre(1.0, 2.0, 3.0)) << text;
    EXPECT_EQ(compared(read(text), read("y[0] = 1\ny[1] = 2\ny[2] = 3")).verdict(), Verdict::identical)
        << text;
  }
  const Array grid = read("a(1,1) = 1\na(2,1) = 3\na(1,2) = 2\na(2,2) = 4");
  EXPECT_EQ(grid.shape(), (Shape{2, 2}));
  EXPECT_THAT(values_of(grid), ElementsAre(1.0, 2.0, 3.0, 4.0));
  EXPECT_THAT(values_of(read("[1] 1 2\n[3] 3 4")), ElementsAre(1.0, 2.0, 3.0, 4.0));

  const char* two = "in[0] = 1\nout[0] = 5\nin[1] = 2\nout[1] = 6";
  EXPECT_THAT(refusal(two), HasSubstr("choose in or out"));
  EXPECT_THAT(values_of(read(two, "::out")), ElementsAre(5.0, 6.0));
}

TEST_F(TextFiles, DoNotPassUnderOtherLabels) {
  for (const auto& [a, b] : {std::pair("x[0] = 1\nx[1] = 2\nx[8] = 3", "x[0] = 1\nx[1] = 2\nx[9] = 3"),
                             {"x[0] = 1\nx[1] = 2", "x[4] = 1\nx[5] = 2"},
                             {"x[0] = 1\nx[0] = 2", "x[0] = 1\nx[1] = 2"},
                             {"p,q\n1,2\n4,3", "q,p\n1,2\n4,3"}}) {
    EXPECT_EQ(compared(read(a), read(a)).verdict(), Verdict::identical) << a;
    EXPECT_EQ(compared(read(a), read(b)).verdict(), Verdict::inconclusive) << b;
  }
}

TEST_F(TextFiles, KeepTheColumnsBesideRealAndImaginaryParts) {
  const char* table = "k,re,im,power\n0,1.5,2,6.25\n1,3,4,25\n";
  EXPECT_EQ(compared(read(table), read(table)).verdict(), Verdict::identical);
  EXPECT_THAT(values_of(read(table, "::Power")), ElementsAre(6.25, 25.0));
  for (const char* other : {"k,re,im,power\n0,1.5,2,6.25\n1,3,4,26\n", "k,re,im\n0,1.5,2\n1,3,4\n"})
    EXPECT_THAT(explanation(compared(read(table), read(other))), HasSubstr("column 'power'"));
  const Array plain = read("1.5+2i\n3+4i");
  EXPECT_EQ(compared(read("k,re,im\n0,1.5,2\n1,3,4\n"), plain).verdict(), Verdict::identical);
  EXPECT_EQ(compared(read(",re,im\n0,1.5,2\n1,3,4\n"), plain).verdict(), Verdict::identical);
  EXPECT_EQ(compared(read(table, "::only=values"), plain).verdict(), Verdict::identical);
}

TEST_F(TextFiles, HaveEachColumnJudgedOnItsOwnScale) {
  for (const Index columns : {1, 3, 40}) {
    const Array values = noise({300, columns}, float32, 1);
    const auto table = [&](double gain, int decimals) {
      std::string text;
      for (Index i = 0; i < values.size(); ++i) {
        const Index row = i / columns;
        if (i % columns == 0) text += fmt::format("\n{:.6f}", 73.251234 * static_cast<double>(row));
        text += fmt::format(" {:.{}e}", values[i].real() * (i % columns == 0 ? gain : 1), decimals);
      }
      return read(text);
    };
    EXPECT_EQ(compared(table(1, 7), table(1 + 1e-7, 3)).verdict(), Verdict::rounding) << columns;
    EXPECT_THAT(explanation(compared(table(1, 7), table(1.0002, 7))), HasSubstr("Column 1 is weaker"))
        << columns;
  }
}

TEST_F(TextFiles, EarnNoPassWithDigitsThatHoldNothing) {
  for (const char* text :
       {"0.000000\n-0.000000\n0.000000", "0.000001\n-0.000002\n0.000000",
        "0 1.250000 0.000000\n1 2.500000 0.000000\n2 0.750000 0.000000\n3 1.500000 0.000000"})
    EXPECT_THAT(explanation(compared(read(text), read(text))), HasSubstr("hardly a digit")) << text;
  for (const char* text : {"0.000000e+00\n0.000000e+00", "0\n0", "0.1\n0.2"})
    EXPECT_EQ(compared(read(text), read(text)).verdict(), Verdict::identical) << text;
}

TEST_F(TextFiles, MayBeWhatOctaveSaves) {
  const std::string text =
      "# Created by Octave 7.3.0\n# name: r\n# type: double_range\n# base, limit, increment\n0 0.3 0.1\n\n\n"
      "# name: m\n# type: complex matrix\n# rows: 2\n# columns: 1\n (1,2)\n (3,4)\n\n\n"
      "# name: v\n# type: matrix\n# ndims: 3\n 2 1 2\n 1\n 2\n 3\n 4\n\n\n"
      "# name: d\n# type: diagonal matrix\n# rows: 2\n# columns: 2\n1\n1\n";
  EXPECT_THAT(values_of(read(text, "::r")), ElementsAre(0.0, 0.1, 0.2, 0.3));
  EXPECT_THAT(values_of(read(text, "::m")), ElementsAre(Complex(1, 2), Complex(3, 4)));
  EXPECT_EQ(read(text, "::v").shape(), (Shape{2, 1, 2}));
  EXPECT_THAT(values_of(read(text, "::v")), ElementsAre(1.0, 3.0, 2.0, 4.0));
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("choose r, m or v"), HasSubstr("it is a diagonal matrix")));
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

constexpr const char* four_rows = "0.0,1.53125\n0.5,-2.71875\n1.0,0.40625\n1.5,7.09375\n";

TEST_F(TextFiles, UnitsAndNamedNumbersMustAgree) {
  for (const auto& [a, b] : {std::pair("f[Hz],amp\n", "f[kHz],amp\n"),
                             {"f (mHz) amp (V)\n", "f (MHz) amp (V)\n"},
                             {"f,phase_deg\n", "f,phase_rad\n"},
                             {"t,amp\ns,V\n", "t,amp\ns,mV\n"},
                             {"scale = 1\n", "scale = 1024\n"},
                             {"# N=4 rate: 8 Hz\n", "# N=4 rate: 8 kHz\n"},
                             {"cpu energy = 1.5\n", "gpu energy = 99.7\n"}}) {
    EXPECT_EQ(verdict_on(a + std::string(four_rows), b + std::string(four_rows)), Verdict::inconclusive) << a;
    EXPECT_EQ(verdict_on(a + std::string(four_rows), four_rows), Verdict::identical) << a;
  }
  EXPECT_EQ(verdict_on(four_rows + std::string("energy = 1.5\n"), four_rows + std::string("energy = 99.7\n")),
            Verdict::inconclusive);
}

TEST_F(TextFiles, TitlesDatesTimingsAndSideNamesNeedNotAgree) {
  for (const auto& [a, b] :
       {std::pair("f,cpu\n", "f,gpu\n"),
        {"f[Hz],amp_a\n", "freq_hz,amp_v2\n"},
        {"f,amp (cpu)\n", "f,amp (gpu)\n"},
        {"Result of the first try\n", "Result of another\n"},
        {"# Written: 2024-01-02 12:30:01\n", "# Written: 2025-03-04 09:10:11\n"},
        {"fft: 1.5 ms\n# elapsed = 3\n", "fft: 0.2 ms\n# elapsed = 1\n"},
        {"# time per step: 1.5 ms, threads = 8, GPU: 0\n", "# time per step: 9 ms, threads = 1, GPU: 1\n"},
        {"energy = 1.5000001\n", "energy = 1.5000002\n"}})
    EXPECT_EQ(verdict_on(a + std::string(four_rows), b + std::string(four_rows)), Verdict::identical) << a;
}

TEST_F(TextFiles, ColumnsArePairedByTheirHeadings) {
  const char* table = "t[s],left[V],right[mV]\n0,1.25,7.75\n1,-3.25,0.25\n2,4.75,-9.25\n";
  EXPECT_EQ(verdict_on(table, "right[mV],t[s],left[V]\n7.75,0,1.25\n0.25,1,-3.25\n-9.25,2,4.75\n"),
            Verdict::identical);
  EXPECT_FALSE(
      passes(verdict_on(table, "t[s],right[mV],left[V]\n0,7.75,1.25\n1,0.25,-3.25\n2,-9.25,5.75\n")));
  EXPECT_EQ(verdict_on(table, "t[s],right[mV],left[V]\n0,1.25,7.75\n1,-3.25,0.25\n2,4.75,-9.25\n"),
            Verdict::inconclusive);
}

}  // namespace
}  // namespace fftscope::test
