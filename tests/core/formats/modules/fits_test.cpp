#include <fitsio.h>

#include <numeric>

#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

TEST_F(Files, FitsExtensionsAreChosenScaledAndUnpacked) {
  fitsfile* fits = nullptr;
  int status = 0;
  fits_create_diskfile(&fits, folder.path("a.fits").c_str(), &status);
  fits_create_img(fits, SHORT_IMG, 0, nullptr, &status);
  std::array<long, 2> lengths{60, 50};
  std::vector<short> counts(3000);
  std::iota(counts.begin(), counts.end(), 0);
  for (const char* name : {"PLAIN", "PACKED"}) {
    fits_create_img(fits, SHORT_IMG, 2, lengths.data(), &status);
    fits_write_img(fits, TSHORT, 1, 3000, counts.data(), &status);
    fits_update_key_str(fits, "EXTNAME", name, nullptr, &status);
    fits_write_key_dbl(fits, "BSCALE", 0.1, 15, nullptr, &status);
    fits_write_key_lng(fits, "BLANK", 7, nullptr, &status);
    fits_write_key_dbl(fits, "CDELT1", -0.5, 15, nullptr, &status);
    fits_set_compression_type(fits, RICE_1, &status);
  }
  fits_close_file(fits, &status);
  ASSERT_EQ(status, 0);

  EXPECT_THAT(refusal("a.fits"), HasSubstr("choose 1 or 2"));
  for (const std::string source : {"a.fits::1", "a.fits::packed"}) {
    EXPECT_EQ(loaded(source)[33], 33 * 0.1) << source;
    EXPECT_FALSE(is_finite(loaded(source)[7])) << source;
    EXPECT_TRUE(same_bits(loaded(source + ",raw"), ramp({50, 60}))) << source;
    EXPECT_THAT(spacings_of(loaded(source)), ElementsAre(0, 0.5));
  }
}

/// A file of images with two bytes, each with these further cards.
std::string fits_with(const std::vector<std::vector<std::string>>& units) {
  std::string file;
  for (const std::vector<std::string>& more : units) {
    std::vector<std::string> cards{"SIMPLE  =                    T", "BITPIX  = 8", "NAXIS   = 1",
                                   "NAXIS1  = 2"};
    if (!file.empty()) cards.front() = "XTENSION= 'IMAGE   '";
    if (!file.empty()) cards.insert(cards.end(), {"PCOUNT  = 0", "GCOUNT  = 1"});
    cards.insert(cards.end(), more.begin(), more.end());
    cards.emplace_back("END");
    cards.resize(36);
    for (const std::string& card : cards) file += card + std::string(80 - card.size(), ' ');
    file += static_cast<char>(file.size() / 5760) + std::string(2879, '\0');
  }
  return file;
}

TEST_F(Files, FitsExtensionsOfOneNameAreToldApartByTheirVersion) {
  folder.write("a.fits", fits_with({{}, {"EXTNAME = 'SCI'"}, {"EXTNAME = 'SCI'", "EXTVER  = 2"}}));
  EXPECT_THAT(refusal("a.fits::SCI"), HasSubstr("2 extensions named SCI: choose 1 or 2"));
  EXPECT_EQ(loaded("a.fits::SCI,1")[0], 1.0);
  EXPECT_EQ(loaded("a.fits::sci,2")[0], 2.0);
}

TEST_F(Files, FitsUnitsAndCoordinatesMustAgreeAndAreWrittenBack) {
  const std::string plain = fits_with({{"BUNIT   = 'Jy'", "CRVAL1  = 200.5", "CDELT1  = -0.25"}});
  folder.write("a.fits", plain);
  for (const auto& [content, objection] :
       {std::pair(
            fits_with({{"CDELT1  = -2.5D-1", "CRVAL1  = 200.50", "PC1_1   = 1.0", "DATE    = '2020-01-01'"}}),
            "^$"),
        {fits_with({{"BUNIT   = 'mJy'"}}), "their unit"},
        {fits_with({{"CRVAL1  = 200.5001", "CDELT1  = -0.25"}}), "their world coordinates"},
        {fits_with({{"CRVAL1  = 200.5", "CDELT1  = 0.25"}}), "their world coordinates"},
        {plain + "more", "4 bytes beyond"}}) {
    folder.write("b.fits", content);
    EXPECT_THAT(objections("a.fits", "b.fits"), testing::ContainsRegex(objection));
  }
  save_array(folder.path("b.fits"), loaded("a.fits"));
  EXPECT_EQ(loaded("b.fits").metadata().attributes, loaded("a.fits").metadata().attributes);
}

TEST_F(Files, FitsThatWeWriteComesBackBitForBit) {
  for (const ElementType type : {float32, float64}) {
    const Array values = described(with_element(noise({70, 80}, type), 3, INFINITY),
                                   {{70, "y"}, {80, "x", AxisRole::none, 0.1, "µm"}});
    save_array(folder.path("a.fits"), values);
    EXPECT_TRUE(same_bits(loaded("a.fits"), values));
    EXPECT_EQ(loaded("a.fits").metadata().label(1), (AxisLabel{"x", 0.1, "um"}));
  }
  expect_cuts_are_refused("a.fits");
  EXPECT_THAT(error_of([&] { save_array(folder.path("a.fits"), noise({4})); }), HasSubstr("is real"));
}

TEST_F(Files, FitsValuesMustMatchTheirDatasumAndAnEditedHeaderIsNoDamage) {
  std::string content = fits_with({{"DATASUM = '16908288'", "CHECKSUM= 'stale'"}}).replace(2880, 2, "\1\2");
  folder.write("a.fits", content);
  EXPECT_THAT(values_of(loaded("a.fits")), ElementsAre(1.0, 2.0));
  folder.write("a.fits", content.replace(2880, 2, "\2\1"));
  EXPECT_THAT(refusal("a.fits"), HasSubstr("DATASUM"));
  EXPECT_THAT(values_of(loaded("a.fits::only=values")), ElementsAre(2.0, 1.0));
}

TEST_F(Files, FitsDistortionKeepsItsOrder) {
  folder.write("a.fits", fits_with({{"CRVAL1  = 30", "A_ORDER = 2", "A_2_0   = 0.001"}}));
  save_array(folder.path("b.fits"), loaded("a.fits"));
  EXPECT_THAT(folder.read("b.fits"), testing::AllOf(HasSubstr("A_ORDER = 2"), HasSubstr("A_2_0   = 0.001")));
}

}  // namespace
}  // namespace fftscope::test
