#include <nifti2_io.h>

#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

template <class Header>
std::string nifti_file(Header* (*make)(const std::int64_t*, int), int version, bool big_endian) {
  const std::array<std::int64_t, 8> dimensions{3, 3, 2, 1, 1, 1, 1, 1};
  const std::unique_ptr<Header, void (*)(void*)> header(make(dimensions.data(), DT_INT16), std::free);
  header->pixdim[1] = 0.5;
  header->xyzt_units = NIFTI_UNITS_MICRON;
  header->scl_slope = 0.25;
  header->scl_inter = -1;
  header->vox_offset = sizeof(Header) + 4;
  if (big_endian) swap_nifti_header(header.get(), version);
  return std::string(reinterpret_cast<const char*>(header.get()), sizeof(Header)) + std::string(4, '\0') +
         bytes_of<std::int16_t>({0, 1, 2, 3, 4, 5}, big_endian);
}

TEST_F(Files, NiftiOfEitherVersionAndByteOrderIsRescaled) {
  for (const bool big_endian : {false, true}) {
    for (const std::string& content : {nifti_file(nifti_make_new_n1_header, 1, big_endian),
                                       nifti_file(nifti_make_new_n2_header, 2, big_endian)}) {
      folder.write("a.nii", content);
      EXPECT_THAT(values_of(loaded("a.nii")), ElementsAre(-1.0, -0.75, -0.5, -0.25, 0.0, 0.25));
      EXPECT_TRUE(same_bits(loaded("a.nii::raw"), ramp({1, 2, 3})));
      EXPECT_EQ(loaded("a.nii").metadata().label(2), (AxisLabel{"x", 0.5, "µm"}));
      expect_cuts_are_refused("a.nii", 0.99);
    }
  }
}

TEST_F(Files, NiftiWithAnImpossibleNumberOfAxesIsRefused) {
  std::string content = nifti_file(nifti_make_new_n2_header, 2, false);
  content[offsetof(nifti_2_header, dim) + 1] = 12;
  folder.write("a.nii", content);
  EXPECT_THAT(refusal("a.nii"), HasSubstr("number of axes"));
}

TEST_F(Files, NiftiThatWeWriteKeepsNanAndIsReadByItsLibrary) {
  for (const Shape& shape : {Shape{3, 4}, Shape{2, 40000}}) {
    const Array values = described(with_element(noise(shape), 1, NAN),
                                   {{shape[0], "y"}, {shape[1], "x", AxisRole::none, 500, "µm"}});
    save_array(folder.path("a.nii.gz"), values);
    EXPECT_TRUE(same_bits(loaded("a.nii.gz"), values));
    const std::unique_ptr<nifti_image, void (*)(nifti_image*)> image(
        nifti_image_read(folder.path("a.nii.gz").c_str(), 1), nifti_image_free);
    ASSERT_NE(image, nullptr);
    EXPECT_EQ(std::tuple(image->nx, image->dx, Complex(static_cast<std::complex<float>*>(image->data)[5])),
              std::tuple(shape[1], 0.5, values[5]));
  }
  expect_cuts_are_refused("a.nii.gz");
}

Array placed_volume(const Affine& affine) { return ramp({2, 3, 4}).with_metadata({.affine = affine}); }

constexpr Affine mirrored_affine{{{-2, 0, 0, 10}, {0, 0, 4, -20}, {0, 3, 0, 30}}};

TEST_F(Files, NiftiKeepsLeftAndRightThroughOtherFormats) {
  save_array(folder.path("a.nii"), placed_volume(mirrored_affine));
  for (const char* name : {"b.nii.gz", "b.h5", "b.tif"}) {
    save_array(folder.path(name), loaded("a.nii"));
    save_array(folder.path("c.nii"), loaded(name));
    EXPECT_EQ(objections("a.nii", "c.nii"), "") << name;
    const std::unique_ptr<nifti_image, void (*)(nifti_image*)> image(
        nifti_image_read(folder.path("c.nii").c_str(), 0), nifti_image_free);
    ASSERT_NE(image, nullptr);
    for (int i = 0; i < 12; ++i) {
      EXPECT_EQ(image->sto_xyz.m[i / 4][i % 4], mirrored_affine[i / 4][i % 4]) << name;
      EXPECT_NEAR(image->qto_xyz.m[i / 4][i % 4], mirrored_affine[i / 4][i % 4], 1e-2) << name;
    }
  }
}

TEST_F(Files, NiftiDoesNotPassMirroredOrWithFurtherBytes) {
  Affine other = mirrored_affine;
  other[0][0] = 2;
  save_array(folder.path("a.nii"), placed_volume(mirrored_affine));
  save_array(folder.path("b.nii"), placed_volume(other));
  EXPECT_THAT(objections("a.nii", "b.nii"), HasSubstr("orientation or position"));
  EXPECT_EQ(objections("a.nii::only=values", "b.nii::only=values"), "");
  folder.write("b.nii", folder.read("a.nii") + "more");
  EXPECT_THAT(objections("a.nii", "b.nii"), HasSubstr("4 bytes"));
}

}  // namespace
}  // namespace fftscope::test
