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

}  // namespace
}  // namespace fftscope::test
