#include <fmt/format.h>
#include <tiffio.h>

#include <numeric>

#include "core/formats/format_table.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

/// Pages of 2×3 bytes that count up.
struct TiffSketch {
  std::string description;
  int pages = 1;
  int samples = 1;
  /// The first page's strip may hold the values of further ones.
  int pages_in_strip = 1;
  int first_value = 0;
  const char* mode = "w";
  std::function<void(TIFF*, int page)> set_more = [](TIFF* /*tiff*/, int /*page*/) {};
};

class Tiffs : public Files {
 protected:
  std::string written(const TiffSketch& sketch, const std::string& name = "a.tif") {
    TIFF* tiff = TIFFOpen(folder.path(name).c_str(), sketch.mode);
    for (int page = 0; page < sketch.pages; ++page) {
      for (const auto& [tag, value] :
           {std::pair(TIFFTAG_IMAGEWIDTH, 3),
            {TIFFTAG_IMAGELENGTH, 2},
            {TIFFTAG_BITSPERSAMPLE, 8},
            {TIFFTAG_SAMPLESPERPIXEL, sketch.samples},
            {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
            {TIFFTAG_PHOTOMETRIC, sketch.samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}})
        TIFFSetField(tiff, tag, value);
      TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 4.0);
      TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 2.0);
      if (page == 0) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, sketch.description.c_str());
      sketch.set_more(tiff, page);
      std::vector<std::uint8_t> strip(std::size_t{6} * sketch.samples * sketch.pages_in_strip);
      std::iota(strip.begin(), strip.end(), sketch.first_value + page * strip.size());
      TIFFWriteRawStrip(tiff, 0, strip.data(), std::ssize(strip));
      TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return name;
  }
};

TEST_F(Tiffs, HaveTheShapeAndSpacingThatTheyDescribe) {
  for (const char* mode : {"wl", "wb"}) {
    EXPECT_TRUE(same_bits(loaded(written({R"({"shape": [4, 2, 3], "truncated": true})", 1, 1, 4, 0, mode})),
                          ramp({4, 2, 3})));
    EXPECT_TRUE(
        same_bits(loaded(written({R"({"shape": [2, 2, 3, 3]})", 2, 3, 1, 0, mode})), ramp({2, 2, 3, 3})));
  }
  EXPECT_THAT(spacings_of(loaded(written({"ImageJ=1.54\nslices=4\nunit=micron\nspacing=3\n", 4}))),
              ElementsAre(3, 0.5, 0.25));
  EXPECT_THAT(spacings_of(loaded(written({R"({"shape": [2, 2, 2, 3]})", 4}))), ElementsAre(0, 0, 12.7, 6.35));
  const std::string image =
      R"(<o:Image><o:Pixels DimensionOrder='XYCZT' SizeC="1" SizeT="1" SizeZ="2" PhysicalSizeZ="7" PhysicalSizeZUnit="&#181;m">)";
  written(
      {fmt::format(
           R"(<o:OME UUID="urn:1">{0}{1}{0}<o:TiffData IFD="3"/><o:TiffData FirstZ="1" IFD="2"/>{1}</o:OME>)",
           image, "</o:Pixels></o:Image>"),
       4});
  const Array second = loaded("a.tif::series1");
  EXPECT_THAT(std::vector({second[0], second[6]}), ElementsAre(18.0, 12.0));
  EXPECT_EQ(second.metadata().label(0), (AxisLabel{"z", 7, "µm"}));
}

TEST_F(Tiffs, InTilesGetTheirAxes) {
  TIFF* tiff = TIFFOpen(folder.path("s.tif").c_str(), "wb");
  for (int page = 0; page < 6; ++page) {
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, 20),
                                     {TIFFTAG_IMAGELENGTH, 3},
                                     {TIFFTAG_BITSPERSAMPLE, 16},
                                     {TIFFTAG_TILEWIDTH, 16},
                                     {TIFFTAG_TILELENGTH, 16}})
      TIFFSetField(tiff, tag, value);
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.53\nimages=6\nchannels=2\nslices=3\n");
    for (int tile = 0; tile < 2; ++tile)
      TIFFWriteEncodedTile(tiff, tile, std::vector<std::uint16_t>(256, 1000 * page + tile).data(), 512);
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
  const Array stack = load_array(folder.path("s.tif"));
  ASSERT_EQ(stack.shape(), (Shape{3, 2, 3, 20}));
  EXPECT_EQ(stack[ravel({2, 1, 2, 19}, stack.shape())], 5001.0);
  EXPECT_EQ(stack.metadata().role(0), AxisRole::slice);
}

TEST_F(Tiffs, OfOneOmeSetAreOneArray) {
  const auto write = [&](int channel, int identity) {
    std::string blocks;
    for (const int each : {0, 1})
      blocks += fmt::format(
          R"(<TiffData FirstC="{0}"><UUID FileName="../c{0}.ome.tif">urn:{0}</UUID></TiffData>)", each);
    written(
        {.description = fmt::format(
             R"(<OME UUID="urn:{}"><Image><Pixels DimensionOrder="XYZCT" SizeC="2" SizeZ="2">{}</Pixels></Image></OME>)",
             identity, blocks),
         .pages = 2,
         .first_value = 12 * channel},
        fmt::format("c{}.ome.tif", channel));
  };
  write(0, 0);
  EXPECT_THAT(loaded("c0.ome.tif").metadata().left_out,
              ElementsAre(HasSubstr("further planes in c1.ome.tif")));
  EXPECT_EQ(objections("c0.ome.tif::alone", "c0.ome.tif::alone"), "");
  write(1, 5);
  EXPECT_THAT(loaded("c0.ome.tif").metadata().left_out, ElementsAre(HasSubstr("another set")));
  write(1, 1);
  for (const char* source : {"c0.ome.tif", "c1.ome.tif", ""}) {
    EXPECT_TRUE(same_bits(loaded(source), ramp({2, 2, 2, 3}))) << source;
    EXPECT_THAT(loaded(source).metadata().notices(), IsEmpty());
  }
}

TEST_F(Tiffs, ThatLackDescribedPagesAreIncomplete) {
  for (const char* description :
       {"ImageJ=1.53\nimages=6\nchannels=2\nslices=3\n", R"({"shape": [6, 2, 3]})",
        R"(<OME><Image><Pixels DimensionOrder="XYZCT" SizeZ="6"><TiffData/></Pixels></Image></OME>)"}) {
    const Array values = loaded(written({description, 4}));
    EXPECT_TRUE(same_bits(values, ramp({4, 2, 3})));
    EXPECT_THAT(values.metadata().left_out, ElementsAre(testing::ContainsRegex("has 4 .* 6"))) << description;
  }
}

TEST_F(Tiffs, GetImagejsCalibration) {
  written({"ImageJ=1.54\ncf=0\nc0=-100.0\nc1=0.5\n"});
  EXPECT_EQ(loaded("a.tif")[3], -98.5);
  EXPECT_EQ(loaded("a.tif::raw")[3], 3.0);
  written({.description = "ImageJ=1.54\nimages=2\ncf=0\nc0=-32768.0\nc1=1.0\n", .pages_in_strip = 2});
  EXPECT_EQ(loaded("a.tif")[7], -32761.0);
  written({"ImageJ=1.54\ncf=1\nc0=0\nc1=1\nc2=1\n"});
  EXPECT_THAT(loaded("a.tif").metadata().left_out, ElementsAre(HasSubstr("no straight line")));
  EXPECT_THAT(loaded("a.tif::raw").metadata().left_out, IsEmpty());
}

TEST_F(Tiffs, ThatMeanDifferentThingsCannotPass) {
  written({.pages = 2});
  const auto objections_to = [&](const std::function<void(TIFF*, int)>& set_more) {
    return objections("a.tif", written({.pages = 2, .set_more = set_more}, "b.tif"));
  };
  const auto palette = [](int first, int step) {
    return [=](TIFF* tiff, int /*page*/) {
      std::vector<std::uint16_t> levels(256);
      for (int i = 0; i < 256; ++i) levels[i] = 257 * (first + step * i);
      TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE);
      TIFFSetField(tiff, TIFFTAG_COLORMAP, levels.data(), levels.data(), levels.data());
    };
  };
  EXPECT_EQ(
      objections_to([](TIFF* tiff, int) { TIFFSetField(tiff, TIFFTAG_DATETIME, "2020:01:01 00:00:00"); }),
      "");
  EXPECT_EQ(objections_to(palette(0, 1)), "");
  EXPECT_THAT(objections_to(palette(255, -1)), HasSubstr("their palette"));
  EXPECT_THAT(
      objections_to([](TIFF* tiff, int) { TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE); }),
      HasSubstr("their photometric"));
  EXPECT_THAT(objections_to([](TIFF* tiff, int page) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, 1 + page); }),
              HasSubstr("their later slices'"));
  EXPECT_THAT(objections_to([](TIFF* tiff, int) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, 3); }),
              HasSubstr("their orientation"));
  save_array(folder.path("c.tif"), loaded("b.tif"));
  EXPECT_EQ(objections("b.tif", "c.tif"), "");
}

TEST_F(Tiffs, InAFolderEachHaveTheirSay) {
  for (const std::string name : {"a", "b"}) {
    std::filesystem::create_directory(folder.path(name));
    written({}, name + "/1.tif");
    written({}, name + "/2.tif");
  }
  EXPECT_EQ(objections("a", "b"), "");
  written({.set_more = [](TIFF* tiff, int) { TIFFSetField(tiff, TIFFTAG_ORIENTATION, 3); }}, "b/2.tif");
  EXPECT_THAT(objections("a", "b"), HasSubstr("their later slices'"));
  written({"ImageJ=1.54\ncf=1\n"}, "b/2.tif");
  EXPECT_THAT(objections("a", "b"), HasSubstr("2.tif has a calibration"));
}

TEST_F(Tiffs, HideNothingInSubIfdsOrReducedImages) {
  const auto with_sub_ifd = [&](int kind, int first_value) {
    return TiffSketch{.pages = 2, .first_value = first_value, .set_more = [=](TIFF* tiff, int page) {
                        std::uint64_t offset = 0;
                        if (page == 0) TIFFSetField(tiff, TIFFTAG_SUBIFD, 1, &offset);
                        if (page == 1) TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, kind);
                      }};
  };
  written(with_sub_ifd(0, 0));
  EXPECT_THAT(refusal("a.tif"), HasSubstr("choose series0 or series1"));
  EXPECT_EQ(loaded("a.tif::series1")[0], 6.0);
  EXPECT_TRUE(same_bits(loaded(written(with_sub_ifd(FILETYPE_REDUCEDIMAGE, 0))), ramp({2, 3})));
  EXPECT_EQ(objections("a.tif", "a.tif"), "");
  EXPECT_THAT(objections("a.tif", written(with_sub_ifd(FILETYPE_REDUCEDIMAGE, 1), "b.tif")),
              HasSubstr("their reduced images"));
}

TEST_F(Tiffs, ThatWeWriteHaveTheirSpacingWhereOthersLook) {
  save_array(folder.path("a.tif"), described(ramp({2, 3}), {{2, "y", AxisRole::none, 0.5, "mm"},
                                                            {3, "x", AxisRole::none, 4, "µm"}}));
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(folder.path("a.tif").c_str(), "r"), TIFFClose);
  float across = 0;
  float down = 0;
  TIFFGetField(tiff.get(), TIFFTAG_XRESOLUTION, &across);
  TIFFGetField(tiff.get(), TIFFTAG_YRESOLUTION, &down);
  EXPECT_THAT(std::vector({down, across}), ElementsAre(20, 2500));
}

TEST_F(Tiffs, DeflatedStripsMustMatchTheirChecksums) {
  const Array values = noise({40, 50}, float32);
  for (const int predictor : {PREDICTOR_NONE, PREDICTOR_FLOATINGPOINT}) {
    TIFF* tiff = TIFFOpen(folder.path("a.tif").c_str(), "w");
    for (const auto& [tag, value] : {std::pair(TIFFTAG_IMAGEWIDTH, 50),
                                     {TIFFTAG_IMAGELENGTH, 40},
                                     {TIFFTAG_BITSPERSAMPLE, 32},
                                     {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP},
                                     {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
                                     {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
                                     {TIFFTAG_PREDICTOR, predictor}})
      TIFFSetField(tiff, tag, value);
    std::vector<std::byte> strip(values.bytes().begin(), values.bytes().end());
    TIFFWriteEncodedStrip(tiff, 0, strip.data(), std::ssize(strip));
    TIFFClose(tiff);
    EXPECT_TRUE(same_bits(loaded("a.tif"), values));
    const std::string whole = folder.read("a.tif");
    for (std::size_t at = 1000; at < 6000; at += 500) {
      folder.write("a.tif", std::string(whole).replace(at, 200, 200, '\0'));
      EXPECT_THAT(refusal("a.tif"), HasSubstr("damaged")) << at;
    }
  }
}

TEST_F(Tiffs, OfTimesAndOfSlicesCannotPassTogether) {
  EXPECT_THAT(objections(written({"ImageJ=1.54\nimages=4\nframes=4\n", 4}),
                         written({"ImageJ=1.54\nimages=4\nslices=4\n", 4}, "b.tif")),
              HasSubstr("times, slices and channels"));
}

TEST_F(Tiffs, KeepWhatTheyCanOfAPictureAndOtherFormatsSayWhatTheyLose) {
  const std::vector<Attribute> meaning{{"orientation", "2"},
                                       {"photometric interpretation", "white is zero"},
                                       {"georeference", "33550 2 0.1 0\n34735 1 1 0 0\n34737 WGS 84|\n"}};
  const Array picture =
      with_attribute(ramp({2, 2, 3}).with_metadata({.labels = {{}, {"y"}, {"x"}}, .attributes = meaning}),
                     {"palette", "f00d"});
  save_array(folder.path("a.tif"), picture);
  EXPECT_THAT(loaded("a.tif").metadata().attributes, testing::IsSupersetOf(meaning));
  for (const char* tagged : {"georeference", "white is zero"})
    EXPECT_EQ(folder.read("a.tif").find(tagged), std::string::npos);
  const auto losses = [](const char* name, const Array& array) {
    return sentences(losses_in_writing(format_to_write(name), array));
  };
  EXPECT_THAT(losses("b.tif", loaded("a.tif")),
              testing::StartsWith("Kept only where fftscope finds it: palette."));
  for (const char* name : {"b.png", "b.nii", "b.h5", "b.fits", "b.mrc", "b.npy"}) {
    EXPECT_THAT(losses(name, picture),
                testing::AllOf(HasSubstr("georeference"), HasSubstr("mirrored"), HasSubstr("inverted")))
        << name;
  }
  EXPECT_EQ(losses("b.fits", loaded(written({"ImageJ=1.54\nslices=4\n", 4}))), "");
}

}  // namespace
}  // namespace fftscope::test
