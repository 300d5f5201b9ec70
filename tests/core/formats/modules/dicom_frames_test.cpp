#include <fmt/format.h>

#include <map>

#include "tests/support/comparisons.hpp"
#include "tests/support/files.hpp"

/// DICOM files that GDCM would not write, made element by element.
namespace fftscope::test {
namespace {

struct DicomValue {
  std::string type;
  std::string bytes;
};

/// By their tags, such as 0x00280010.
using DicomValues = std::map<std::uint32_t, DicomValue>;

std::string words(const std::vector<std::uint16_t>& values) { return bytes_of(values); }
std::string length_of(const std::string& bytes) {
  return bytes_of(std::vector{static_cast<std::uint32_t>(bytes.size())});
}
std::string dicom_item(const std::string& bytes) {
  return words({0xFFFE, 0xE000}) + length_of(bytes) + bytes;
}

/// With explicit types, in little-endian order. Pixels of type OB are taken to be compressed fragments.
std::string encoded(const DicomValues& values) {
  std::string all;
  for (const auto& [tag, value] : values) {
    std::string bytes = value.bytes;
    bytes.resize((bytes.size() + 1) / 2 * 2, value.type == "UI" ? '\0' : ' ');
    all += words({static_cast<std::uint16_t>(tag >> 16U), static_cast<std::uint16_t>(tag)}) + value.type;
    if (tag == 0x7FE00010 && value.type == "OB") {
      all += words({0, 0xFFFF, 0xFFFF}) + dicom_item("") + dicom_item(bytes) + words({0xFFFE, 0xE0DD, 0, 0});
    } else {
      const bool is_long = value.type == "SQ" || value.type.starts_with('O');
      all += (is_long ? words({0}) + length_of(bytes) : length_of(bytes).substr(0, 2)) + bytes;
    }
  }
  return all;
}

DicomValue sequence_of(const std::vector<DicomValues>& items) {
  DicomValue sequence{"SQ", ""};
  for (const DicomValues& item : items) sequence.bytes += dicom_item(encoded(item));
  return sequence;
}

constexpr const char* axial = R"(1\0\0\0\1\0)";

DicomValue height(double z) { return {"DS", fmt::format(R"(0\0\{})", z)}; }

DicomValues frame_at(double z, std::uint32_t time = 1, const std::string& orientation = axial) {
  return {{0x00209111, sequence_of({{{0x00209157, {"UL", bytes_of(std::vector{time})}}}})},
          {0x00209113, sequence_of({{{0x00200032, height(z)}}})},
          {0x00209116, sequence_of({{{0x00200037, {"DS", orientation}}}})}};
}

class DicomFrames : public Files {
 protected:
  /// An MR image whose frames are one pixel of 16 bits, but for what `values` says.
  void write(const std::string& name, const std::vector<std::uint16_t>& pixels, DicomValues values,
             const std::string& syntax = "1.2.840.10008.1.2.1") const {
    values.insert({{0x00080016, {"UI", "1.2.840.10008.5.1.4.1.1.4"}},
                   {0x0020000E, {"UI", "1.2.3"}},
                   {0x00280004, {"CS", "MONOCHROME2"}},
                   {0x00280010, {"US", words({1})}},
                   {0x00280011, {"US", words({1})}},
                   {0x00280100, {"US", words({16})}},
                   {0x7FE00010, {"OW", words(pixels)}}});
    const std::string meta = encoded({{0x00020010, {"UI", syntax}}});
    folder.write(name, std::string(128, '\0') + "DICM" + encoded({{0x00020000, {"UL", length_of(meta)}}}) +
                           meta + encoded(values));
  }

  void write_enhanced(const std::vector<std::uint16_t>& pixels,
                      const std::vector<DicomValues>& frames) const {
    write("a.dcm", pixels,
          {{0x00280008, {"IS", std::to_string(frames.size())}}, {0x52009230, sequence_of(frames)}});
  }

  void write_echo(const std::string& name, int echo, int slice) const {
    write(name, {static_cast<std::uint16_t>(10 * echo + slice)},
          {{0x00180081, {"DS", std::to_string(5 * echo)}},
           {0x00200013, {"IS", std::to_string(slice + 1)}},
           {0x00200032, height(slice)},
           {0x00200037, {"DS", axial}}});
  }
};

TEST_F(DicomFrames, OfEchoesWithEqualInstanceNumbersStayApart) {
  write_echo("a.dcm", 1, 0);
  write_echo("b.dcm", 2, 1);
  write_echo("c.dcm", 1, 1);
  write_echo("d.dcm", 2, 0);
  EXPECT_EQ(loaded("").shape(), (Shape{2, 2, 1, 1}));
  EXPECT_THAT(values_of(loaded("")), ElementsAre(10.0, 11.0, 20.0, 21.0));
  EXPECT_EQ(objections("", ""), "");
  write_echo("b.dcm", 3, 1);
  EXPECT_THAT(objections("", ""), HasSubstr("different echoes or times"));
  std::filesystem::remove(folder.path("b.dcm"));
  EXPECT_THAT(refusal(""), HasSubstr("a slice is missing"));
}

TEST_F(DicomFrames, FollowTheirDimensionIndicesAndStillEqualTheStoredOrder) {
  write_enhanced({21, 10, 20, 11}, {frame_at(1, 2), frame_at(0, 1), frame_at(0, 2), frame_at(1, 1)});
  EXPECT_EQ(loaded("a.dcm").shape(), (Shape{2, 2, 1, 1}));
  EXPECT_THAT(values_of(loaded("a.dcm")), ElementsAre(10.0, 11.0, 20.0, 21.0));
  EXPECT_THAT(values_of(loaded("a.dcm::stored")), ElementsAre(21.0, 10.0, 20.0, 11.0));
  for (const char* source : {"a.dcm", "a.dcm::stored"}) {
    save_array(folder.path("b.npy"), loaded(source));
    EXPECT_EQ(answered({.results = given_sources({folder.path("a.dcm"), folder.path("b.npy")})}).verdict(),
              Verdict::identical);
  }
}

TEST_F(DicomFrames, OfTwoOrientationsKeepTheirOrder) {
  const std::string coronal = R"(1\0\0\0\0\-1)";
  write_enhanced({1, 2, 3, 4},
                 {frame_at(0), frame_at(10), frame_at(5, 1, coronal), frame_at(15, 1, coronal)});
  EXPECT_THAT(values_of(loaded("a.dcm")), ElementsAre(1.0, 2.0, 3.0, 4.0));
  EXPECT_FALSE(loaded("a.dcm").metadata().affine);
}

TEST_F(DicomFrames, GiveAnAffineThatCountsTowardsTheRight) {
  for (const int slice : {0, 1})
    write(std::to_string(slice), {0},
          {{0x00200032, {"DS", fmt::format(R"(10\20\{})", 30 + 3 * slice)}},
           {0x00200037, {"DS", axial}},
           {0x00280030, {"DS", R"(0.5\2)"}}});
  EXPECT_EQ(loaded("").metadata().affine, (Affine{{{-2, 0, 0, -10}, {0, -0.5, 0, -20}, {0, 0, 3, 30}}}));
}

TEST_F(DicomFrames, HoldTheirValuesBelowTheHighBit) {
  for (const auto& [is_signed, value] : {std::pair<std::uint16_t, double>(0, 0xFFB), {1, -5}}) {
    write("a.dcm", {0xBFEE},
          {{0x00280101, {"US", words({12})}},
           {0x00280102, {"US", words({13})}},
           {0x00280103, {"US", words({is_signed})}}});
    EXPECT_EQ(loaded("a.dcm")[0], value);
  }
}

TEST_F(DicomFrames, InRleMayHaveColoursOfSixteenBits) {
  const auto write_rle = [&](const std::vector<std::uint32_t>& segments) {
    std::string frame = bytes_of(segments);
    frame.resize(64);
    // Each segment is one literal byte.
    frame += words({0x0100, 0x0200, 0x0300, 0x0400, 0x0500, 0x0600});
    write("a.dcm", {},
          {{0x00280002, {"US", words({3})}}, {0x00280004, {"CS", "RGB"}}, {0x7FE00010, {"OB", frame}}},
          "1.2.840.10008.1.2.5");
  };
  write_rle({6, 64, 66, 68, 70, 72, 74});
  EXPECT_EQ(loaded("a.dcm").shape(), (Shape{3, 1, 1}));
  EXPECT_THAT(values_of(loaded("a.dcm")), ElementsAre(258.0, 772.0, 1286.0));
  write_rle({0});
  EXPECT_THAT(refusal("a.dcm"), HasSubstr("has 0 segments"));
  write_rle({6, 64, 66, 68, 70, 72, 99});
  EXPECT_THAT(refusal("a.dcm"), HasSubstr("outside its frame"));
}

TEST_F(DicomFrames, WithAPaletteAreItsColours) {
  const auto write_indexed = [&](const std::string& name, std::uint16_t unused_blue) {
    write(name, {8},
          {{0x00280004, {"CS", "PALETTE COLOR"}},
           {0x00281101, {"US", words({2, 7, 16})}},
           {0x00281201, {"OW", words({1, 60000})}},
           {0x00281202, {"OW", words({2, 500})}},
           {0x00281203, {"OW", words({unused_blue, 9})}}});
  };
  write_indexed("a.dcm", 3);
  write_indexed("b.dcm", 4);
  EXPECT_THAT(values_of(loaded("a.dcm")), ElementsAre(60000.0, 500.0, 9.0));
  EXPECT_THAT(values_of(loaded("a.dcm::raw")), ElementsAre(8.0));
  EXPECT_THAT(objections("a.dcm::raw", "b.dcm::raw"), HasSubstr("palette"));
}

TEST_F(DicomFrames, InAMosaicAreCutIntoSlices) {
  DicomValues mosaic{{0x00080008, {"CS", R"(ORIGINAL\PRIMARY\M\MOSAIC)"}},
                     {0x00280010, {"US", words({2})}},
                     {0x00280011, {"US", words({4})}}};
  write("a.dcm", {0, 1, 2, 3, 4, 5, 0, 0}, mosaic);
  EXPECT_THAT(objections("a.dcm", "a.dcm"), HasSubstr("does not say how to cut it"));
  mosaic.insert({{0x00190010, {"LO", "SIEMENS MR HEADER"}}, {0x0019100A, {"US", words({3})}}});
  write("a.dcm", {0, 1, 2, 3, 4, 5, 0, 0}, mosaic);
  EXPECT_TRUE(same_bits(loaded("a.dcm"), ramp({3, 1, 2})));
  EXPECT_EQ(loaded("a.dcm::stored").shape(), (Shape{2, 4}));
  write("b.dcm", {0, 1, 2, 3, 4, 5, 0, 7}, mosaic);
  EXPECT_THAT(objections("a.dcm", "b.dcm"), HasSubstr("values beyond its 3 slices"));
}

TEST_F(DicomFrames, DoNotPassIfTheyMeanSomethingElse) {
  const DicomValues placed{{0x00200032, height(0)}, {0x00200037, {"DS", axial}}};
  const auto objections_to = [&](DicomValues changes) {
    changes.insert(placed.begin(), placed.end());
    write("b.dcm", {1}, changes);
    return objections("a.dcm", "b.dcm");
  };
  write("a.dcm", {1}, placed);
  EXPECT_EQ(objections_to({{0x00080020, {"DA", "20200101"}}}), "");
  EXPECT_THAT(objections_to({{0x00200032, height(1)}}), HasSubstr("orientation or position"));
  EXPECT_THAT(objections_to({{0x00280004, {"CS", "MONOCHROME1"}}}), HasSubstr("photometric"));
  EXPECT_THAT(objections_to({{0x00281054, {"LO", "OD"}}}), HasSubstr("pixel unit"));
  EXPECT_THAT(objections_to({{0x7FE00010, {"OW", words({1, 2})}}}), HasSubstr("which were not read"));
}

TEST_F(DicomFrames, MustAgreeInWhatGivesTheirValuesAMeaning) {
  const auto number_in_item = [](std::uint32_t tag, double value) {
    return sequence_of({{{tag, {"FD", bytes_of(std::vector{value})}}}});
  };
  for (const auto& [tag, a, b] : std::vector<std::tuple<std::uint32_t, DicomValue, DicomValue>>{
           {0x00180050, {"DS", "1"}, {"DS", "5"}},
           {0x00281054, {"LO", "HU"}, {"LO", "US"}},
           {0x20500020, {"CS", "IDENTITY"}, {"CS", "INVERSE"}},
           {0x00186011, number_in_item(0x0018602C, 0.02), number_in_item(0x0018602C, 0.04)},
           {0x00409096, number_in_item(0x00409225, 1), number_in_item(0x00409225, 2)}}) {
    write("a.dcm", {1}, {{0x00080060, {"CS", "CT"}}, {tag, a}});
    write("b.dcm", {1}, {{0x00080060, {"CS", "CT"}}, {tag, b}});
    EXPECT_THAT(objections("a.dcm", "b.dcm"), HasSubstr("differ in their")) << std::hex << tag;
    EXPECT_EQ(objections("a.dcm", "a.dcm"), "");
  }
}

}  // namespace
}  // namespace fftscope::test
