#include <fmt/format.h>
#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageWriter.h>

#include <numeric>

#include <gdcmTrace.h>
#include "core/report/report.hpp"
#include "tests/support/comparisons.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

struct DicomSlices {
  /// The position of the first, counted in steps of 2.5 mm. Its values go on from those of the one before.
  int first = 0;
  int count = 1;
  gdcm::TransferSyntax::TSType syntax = gdcm::TransferSyntax::ExplicitVRLittleEndian;
  int series = 1;
  unsigned rows = 16;
};

void write_dicom(const std::string& path, const DicomSlices& slices) {
  gdcm::Trace::WarningOff();
  gdcm::ImageWriter writer;
  gdcm::Image& image = writer.GetImage();
  image.SetNumberOfDimensions(3);
  image.SetDimensions(std::array<unsigned, 3>{20, slices.rows, static_cast<unsigned>(slices.count)}.data());
  if (slices.count == 1) image.SetNumberOfDimensions(2);
  image.SetPixelFormat(gdcm::PixelFormat::INT16);
  image.SetPhotometricInterpretation(gdcm::PhotometricInterpretation::MONOCHROME2);
  image.SetSpacing(std::array{0.25, 0.5, 2.5}.data());
  image.SetOrigin(2, 2.5 * slices.first);
  image.SetIntercept(-1000);
  std::vector<std::int16_t> pixels(std::size_t{20} * slices.rows * slices.count);
  std::iota(pixels.begin(), pixels.end(), 1000 + 320 * slices.first);
  gdcm::DataElement data(gdcm::Tag(0x7FE0, 0x0010));
  data.SetVR(gdcm::VR::OW);
  data.SetByteValue(reinterpret_cast<const char*>(pixels.data()), 2 * pixels.size());
  image.SetDataElement(data);
  const auto set_text = [&](std::uint16_t group, std::uint16_t number, gdcm::VR type, std::string text) {
    text.resize((text.size() + 1) / 2 * 2, type == gdcm::VR::UI ? '\0' : ' ');
    gdcm::DataElement element(gdcm::Tag(group, number), 0, type);
    element.SetByteValue(text.data(), text.size());
    writer.GetFile().GetDataSet().Replace(element);
  };
  set_text(0x0008, 0x0016, gdcm::VR::UI,
           slices.count > 1 ? "1.2.840.10008.5.1.4.1.1.2.1" : "1.2.840.10008.5.1.4.1.1.2");
  set_text(0x0008, 0x0060, gdcm::VR::CS, "CT");
  set_text(0x0010, 0x0010, gdcm::VR::PN, "Private^Patient");
  set_text(0x0020, 0x000E, gdcm::VR::UI, fmt::format("1.2.{}", slices.series));
  set_text(0x0020, 0x0011, gdcm::VR::IS, std::to_string(slices.series));
  if (gdcm::TransferSyntax(slices.syntax).IsEncapsulated()) {
    gdcm::ImageChangeTransferSyntax change;
    change.SetTransferSyntax(slices.syntax);
    change.SetInput(image);
    ASSERT_TRUE(change.Change());
    writer.SetImage(change.GetOutput());
  } else {
    image.SetTransferSyntax(slices.syntax);
  }
  writer.SetFileName(path.c_str());
  ASSERT_TRUE(writer.Write());
}

TEST_F(Files, DicomIsTheSameInEverySyntax) {
  using Syntax = gdcm::TransferSyntax;
  for (const auto syntax : {Syntax::ImplicitVRLittleEndian, Syntax::ExplicitVRLittleEndian,
                            Syntax::ExplicitVRBigEndian, Syntax::RLELossless, Syntax::JPEGLosslessProcess14_1,
                            Syntax::JPEGLSLossless, Syntax::JPEG2000Lossless}) {
    SCOPED_TRACE(Syntax::GetTSString(syntax));
    write_dicom(folder.path("one"), {.syntax = syntax});
    EXPECT_TRUE(same_bits(loaded("one"), ramp({16, 20})));
    EXPECT_EQ(loaded("one::raw")[0], 1000.0);
    write_dicom(folder.path("enhanced"), {.count = 3, .syntax = syntax});
    EXPECT_TRUE(same_bits(loaded("enhanced"), ramp({3, 16, 20})));
    EXPECT_THAT(spacings_of(loaded("enhanced")), ElementsAre(2.5, 0.5, 0.25));
    expect_cuts_are_refused("enhanced", 0.99);
  }
}

TEST_F(Files, ADicomSeriesIsSortedByPositionAndChecked) {
  for (const int slice : {0, 1, 2, 3}) write_dicom(folder.path(std::to_string(9 - slice)), {slice});
  EXPECT_TRUE(same_bits(loaded(""), ramp({4, 16, 20})));
  EXPECT_THAT(spacings_of(loaded("")), ElementsAre(2.5, 0.5, 0.25));
  write_dicom(folder.path("far"), {5});
  EXPECT_THAT(loaded("").metadata().left_out, ElementsAre(HasSubstr("slices 3 and 4 are 5 mm apart")));
  write_dicom(folder.path("odd"), {.first = 4, .rows = 8});
  EXPECT_THAT(refusal(""), HasSubstr("odd is 8x20"));
  write_dicom(folder.path("odd"), {.series = 7, .rows = 8});
  EXPECT_THAT(refusal(""), HasSubstr("choose series1 or series7"));
  EXPECT_EQ(loaded("::series7").shape(), (Shape{8, 20}));
}

TEST_F(Files, ADicomSliceThatIsEmptyOrCutIsMissed) {
  for (const int slice : {0, 1, 2}) write_dicom(folder.path(fmt::format("{}.dcm", slice)), {slice});
  folder.write("README", "Three slices.");
  EXPECT_EQ(objections("", ""), "");
  for (const std::string& content : {std::string(), folder.read("2.dcm").substr(0, 400)}) {
    folder.write("2.dcm", content);
    EXPECT_THAT(loaded("").metadata().left_out, ElementsAre(HasSubstr("2.dcm")));
  }
}

TEST_F(Files, APatientsNameIsShownButNeverSaved) {
  write_dicom(folder.path("a.dcm"), {});
  const Array image = loaded("a.dcm");
  EXPECT_THAT(*image.metadata().header, Contains(testing::Pair("PatientName", "Private^Patient")));
  const Comparison comparison =
      comparison_of({nothing_stated, {image}, {file_run("a.dcm", image), file_run("b.dcm", image)}});
  write_capture(folder.path("c.h5"), capture_of(comparison));
  EXPECT_THAT(folder.read("c.h5") + html_report(comparison, ""), Not(HasSubstr("Private")));
}

}  // namespace
}  // namespace fftscope::test
