#include <hdf5.h>
#include <matio.h>
#include <sys/resource.h>
#include <zip.h>

#include <csignal>

#include "core/formats/format_module.hpp"
#include "core/formats/image_layout.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

std::string npy_with(const std::string& dictionary, const std::string& data) {
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(dictionary.size()) + '\0' + dictionary + data;
}

/// 8×8 pixels of middle grey, with a thumbnail or EXIF data in an application segment.
std::string grey_jpeg(const std::string& application) {
  const auto segment = [](char marker, const std::string& body) {
    const std::size_t length = body.size() + 2;
    return std::string{'\xFF', marker, static_cast<char>(length / 256), static_cast<char>(length % 256)} +
           body;
  };
  const std::string one_code = '\1' + std::string(16, '\0');
  return "\xFF\xD8" + segment('\xE1', application) + segment('\xDB', '\0' + std::string(64, '\1')) +
         segment('\xC0', {8, 0, 8, 0, 8, 1, 1, 0x11, 0}) +
         segment('\xC4', '\0' + one_code + '\x10' + one_code) + segment('\xDA', {1, 1, 0, 0, 63, 0}) +
         "\x3F\xFF\xD9";
}

TEST_F(Files, ComeBackBitForBitAndAreKnownByTheirContent) {
  for (const char* name : {"a.npy", "a.tif", "a.h5"}) {
    for (const ElementType type : {float32, float64, complex64, complex128}) {
      for (const Shape& shape : {Shape{7}, Shape{3, 5}, Shape{2, 3, 1, 4}}) {
        const Array values = with_element(noise(shape, type), 1, NAN);
        save_array(folder.path(name), values);
        std::filesystem::rename(folder.path(name), folder.path("renamed.dat"));
        EXPECT_TRUE(same_bits(load_array(folder.path("renamed.dat"), Access::map), values))
            << name << format_shape(shape);
      }
    }
  }
}

TEST_F(Files, CflKeepsCoilsAndRefusesToLoseDigits) {
  const Array coils =
      noise({2, 3, 4}).with_metadata({.roles = {AxisRole::coil, AxisRole::none, AxisRole::none}});
  save_array(folder.path("k.cfl"), coils);
  EXPECT_EQ(folder.read("k.hdr"), "# Dimensions\n4 3 1 2\n");
  EXPECT_TRUE(same_bits(load_array(folder.path("k")), coils));
  EXPECT_EQ(load_array(folder.path("k.hdr")).metadata().role(0), AxisRole::coil);
  EXPECT_THAT(error_of([&] { save_array(folder.path("k.cfl"), noise({3}, complex128)); }),
              HasSubstr("complex64"));
}

TEST_F(Files, CflReplacesNoFileThatWasNotNamed) {
  for (const auto& [named, other] : {std::pair("a.cfl", "a.hdr"), {"b.hdr", "b.cfl"}}) {
    folder.write(other, "precious");
    EXPECT_THAT(error_of([&, name = named] { save_array(folder.path(name), noise({4})); }),
                HasSubstr("would replace"));
    EXPECT_EQ(folder.read(other), "precious");
  }
}

TEST_F(Files, ACflPairThatWasLeftUnfinishedHasItsOldOrItsNewArray) {
  const Array before = noise({2, 6});
  const Array after = noise({6, 2}, complex64, 2);
  for (const Array& values : {before, after}) {
    save_array(folder.path("k.cfl"), values);
    folder.write("k.hdr", "# Unfinished: fftscope-cli convert reads this pair\ndigest " +
                              digest_of(after.bytes()) + "\n2 6\n6 2\n");
    EXPECT_TRUE(same_bits(loaded("k.cfl"), values));
  }
  save_array(folder.path("k.cfl"), before);
  EXPECT_EQ(folder.read("k.hdr"), "# Dimensions\n6 2\n");
}

TEST_F(Files, CutShortAnywhereGetASentenceWithTheirName) {
  for (const std::string name : {"a.npy", "a.tif", "a.h5", "a.cfl", "a.png"}) {
    if (name == "a.png" && !unavailable("opencv").empty()) continue;
    save_array(folder.path(name), noise({30, 40}));
    const std::string whole = folder.read(name);
    for (const std::size_t length : {std::size_t{0}, std::size_t{3}, std::size_t{20}, whole.size() / 2}) {
      folder.write(name, whole.substr(0, length));
      EXPECT_THAT(refusal(name), testing::AllOf(HasSubstr(name), testing::ContainsRegex("empty|damaged")))
          << length;
    }
  }
  EXPECT_THAT(refusal("none.npy"), HasSubstr("No such file"));
}

TEST_F(Files, NpyHonoursByteOrderAndColumnMajorData) {
  const Array values =
      load_array(folder.write("f.npy", npy_with("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 2), }",
                                                std::string("\0\1\0\2\xFF\xFD\1\0", 8))));
  EXPECT_THAT(values_of(values), ElementsAre(1.0, -3.0, 2.0, 256.0));
  EXPECT_EQ(values.metadata().stored_as, "int16");
  EXPECT_THAT(values_of(load_array(
                  folder.write("h.npy", npy_with("{'descr': '<f2', 'fortran_order': False, 'shape': (2,), }",
                                                 std::string("\0\xC1\1\0", 4))))),
              ElementsAre(-2.5, 0x1p-24));
  folder.write("lie.npy",
               npy_with("{'descr': '<f8', 'fortran_order': False, 'shape': (100000, 100000), }", "12345678"));
  EXPECT_THAT(refusal("lie.npy"), HasSubstr("needs 80000000000 bytes, and it has 8"));
}

TEST_F(Files, NothingInAnNpyIsLeftOutOrTakenForValuesUnsaid) {
  save_array(folder.path("a.npy"), ramp({4}));
  EXPECT_THAT(refusal("a.npy::dtype=float32"), HasSubstr("leave out dtype="));
  EXPECT_TRUE(same_bits(loaded("a.npy::dtype=float32,offset=128"), ramp({4})));
  folder.write("two.npy", folder.read("a.npy") + folder.read("a.npy"));
  EXPECT_THAT(refusal("two.npy"), HasSubstr("several arrays"));
  folder.write("more.npy", folder.read("a.npy") + "12345678");
  EXPECT_THAT(loaded("more.npy").metadata().left_out, ElementsAre(HasSubstr("8 bytes beyond")));
}

TEST_F(Files, RawDumpsNeedALayoutThatFits) {
  const Array values = noise({4, 6});
  folder.write("d.bin", std::string(16, '\0').append(reinterpret_cast<const char*>(values.bytes().data()),
                                                     values.bytes().size()));
  EXPECT_TRUE(same_bits(load_array(folder.path("d.bin::shape=4x6,dtype=complex64,offset=16")), values));
  EXPECT_THROW(load_array(folder.path("d.bin")), WhichLayout);
  EXPECT_THAT(refusal("d.bin::shape=4x6,dtype=complex64"),
              HasSubstr("holds 208 bytes, and 4x6 of complex64 needs 192"));
}

TEST_F(Files, TwoRealOnesMakeOneComplexArray) {
  save_array(folder.path("re.tif"), array_of({2}, {1, 2}));
  save_array(folder.path("im, too.tif"), array_of({2}, {3, 4}));
  EXPECT_THAT(values_of(load_array(folder.path("re.tif::imag=") + folder.path("im, too.tif"))),
              ElementsAre(Complex(1, 3), Complex(2, 4)));
}

TEST_F(Files, AnNpzWithSeveralArraysAsksWhich) {
  zip_t* zip = zip_open(folder.path("two.npz").c_str(), ZIP_CREATE, nullptr);
  for (const std::string name : {"x.npy", "y.npy"}) {
    save_array(folder.path(name), noise({3}, float32, name[0]));
    zip_file_add(zip, name.c_str(), zip_source_file(zip, folder.path(name).c_str(), 0, 0), 0);
  }
  zip_close(zip);
  EXPECT_THAT(refusal("two.npz"), HasSubstr("choose x or y"));
  EXPECT_TRUE(same_bits(load_array(folder.path("two.npz::y")), noise({3}, float32, 'y')));
}

TEST_F(Files, MatFilesKeepMatlabsIndices) {
  for (const mat_ft version : {MAT_FT_MAT4, MAT_FT_MAT5, MAT_FT_MAT73}) {
    std::array<double, 6> real{1, 2, 3, 4, 5, 6};
    std::array<double, 6> imaginary{0, 0, 0, 0, 0, 9};
    std::array<std::size_t, 2> lengths{2, 3};
    mat_complex_split_t parts{real.data(), imaginary.data()};
    mat_t* mat = Mat_CreateVer(folder.path("m.mat").c_str(), nullptr, version);
    matvar_t* variable =
        Mat_VarCreate("k", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, lengths.data(), &parts, MAT_F_COMPLEX);
    Mat_VarWrite(mat, variable, MAT_COMPRESSION_NONE);
    Mat_VarFree(variable);
    Mat_Close(mat);
    EXPECT_THAT(values_of(load_array(folder.path("m.mat"))),
                ElementsAre(1.0, 3.0, 5.0, 2.0, 4.0, Complex(6, 9)));
    const std::string whole = folder.read("m.mat");
    folder.write("m.mat", whole.substr(0, whole.size() - 12));
    EXPECT_THAT(refusal("m.mat"), HasSubstr("cut short")) << version;
  }
}

TEST_F(Files, AJpegIsWholeIfItsOwnScanEnds) {
  if (const std::string reason = unavailable("opencv"); !reason.empty()) GTEST_SKIP() << reason;
  const std::string photo = grey_jpeg(grey_jpeg(""));
  folder.write("motion.jpg", photo + "a video, in which \xFF\xDA is no marker");
  EXPECT_EQ(values_of(load_array(folder.path("motion.jpg"))), std::vector<Complex>(64, 128));
  for (std::size_t length = 3; length < photo.size(); ++length) {
    folder.write("cut.jpg", photo.substr(0, length));
    EXPECT_THAT(refusal("cut.jpg"), HasSubstr("cut short")) << length;
  }
}

TEST_F(Files, AJpegSaysWhichWayIsUpAndWhatFollowsIt) {
  if (const std::string reason = unavailable("opencv"); !reason.empty()) GTEST_SKIP() << reason;
  const auto photo = [](char orientation, const std::string& date) {
    return grey_jpeg(std::string("Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0", 25) + orientation +
                     std::string(6, '\0') + date);
  };
  folder.write("plain.jpg", grey_jpeg(""));
  for (const auto& [content, objection] :
       {std::pair(photo(1, "2020") + std::string(9, '\0'), "^$"),
        {photo(3, "2020"), "differ in their orientation"},
        {photo(1, "") + grey_jpeg(""), "several pictures"},
        {photo(1, "") + "video", "5 bytes beyond"},
        {grey_jpeg("").erase(grey_jpeg("").size() - 3, 1), "corrupt JPEG data"}}) {
    folder.write("b.jpg", content);
    EXPECT_THAT(objections("plain.jpg", "b.jpg"), testing::ContainsRegex(objection));
  }
}

TEST_F(Files, APngSaysItsGammaAndWhatFollowsIt) {
  if (const std::string reason = unavailable("opencv"); !reason.empty()) GTEST_SKIP() << reason;
  save_array(folder.path("a.png"), noise({6, 8}));
  const std::string plain = folder.read("a.png");
  constexpr std::size_t header_end = 33;
  // With its length and its checksum.
  const std::string linear_gamma("\0\0\0\4gAMA\0\1\x86\xA0\x31\xE8\x96\x5F", 16);
  folder.write("b.png", plain.substr(0, header_end) + linear_gamma + plain.substr(plain.find("IDAT") - 4));
  EXPECT_THAT(objections("a.png", "b.png"), HasSubstr("differ in their gamma"));
  folder.write("b.png", plain + plain);
  EXPECT_THAT(objections("a.png", "b.png"), HasSubstr("bytes beyond"));
  EXPECT_EQ(objections("a.png", "a.png"), "");
}

TEST_F(Files, APngSaysTheShapeAndSizeOfItsPixels) {
  const auto attributes_at = [](std::uint32_t across, std::uint32_t down) {
    return image_layout_of("\x89PNG...." + bytes_of<std::uint32_t>({9}, true) + "pHYs" +
                           bytes_of<std::uint32_t>({across, down}, true) + "\1....")
        .attributes;
  };
  EXPECT_EQ(attributes_at(2835, 2835), attributes_at(3780, 3780));
  EXPECT_NE(attributes_at(3780, 3780), attributes_at(3780, 7560));
  EXPECT_NE(attributes_at(11811, 11811), attributes_at(23622, 23622));
}

TEST_F(Files, ARadiancePictureSaysItsExposureAndWhatFollowsIt) {
  if (const std::string reason = unavailable("opencv"); !reason.empty()) GTEST_SKIP() << reason;
  const std::string rest =
      "FORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n" + std::string("\2\2\0\10\x88\1\x88\2\x88\3\x88\x80", 12);
  folder.write("a.pic", "#?RADIANCE\n" + rest);
  folder.write("b.pic", "#?RADIANCE\nEXPOSURE=2\n" + rest + "more");
  EXPECT_EQ(objections("a.pic", "a.pic"), "");
  EXPECT_THAT(objections("a.pic", "b.pic"),
              testing::AllOf(HasSubstr("their exposure"), HasSubstr("4 bytes beyond")));
}

TEST_F(Files, Hdf5NeverFollowsLinksOrStorageOutOfTheFile) {
  save_array(folder.path("other.h5"), noise({2}));
  const hid_t file = H5Fcreate(folder.path("links.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  H5Lcreate_external(folder.path("other.h5").c_str(), "data", file, "linked", H5P_DEFAULT, H5P_DEFAULT);
  const hsize_t length = 2;
  const hid_t space = H5Screate_simple(1, &length, nullptr);
  const hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_external(creation, folder.path("other.h5").c_str(), 0, 8);
  H5Dclose(H5Dcreate2(file, "stored", H5T_NATIVE_FLOAT, space, H5P_DEFAULT, creation, H5P_DEFAULT));
  H5Pclose(creation);
  H5Sclose(space);
  H5Fclose(file);
  EXPECT_THAT(refusal("links.h5::linked"), HasSubstr("link to another file"));
  EXPECT_THAT(refusal("links.h5::stored"), HasSubstr("in other files"));
}

TEST_F(Files, AFailedWriteLeavesTheOldFileAndNothingElse) {
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  for (const char* name : {"a.npy", "a.tif", "a.h5", "a.cfl", "a.png", "a.mat", "a.mrc"}) {
    folder.write(name, "precious");
    const rlimit small{1000, usual.rlim_max};
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string message = error_of([&] { save_array(folder.path(name), noise({99, 99})); });
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_THAT(message, HasSubstr("cannot be written"));
    EXPECT_EQ(folder.read(name), "precious");
  }
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 7);
  EXPECT_THAT(error_of([&] { save_array(folder.path("missing/a.npy"), noise({2})); }),
              HasSubstr("No such file"));
}

TEST_F(Files, AnAnimationIsNotReadAsItsFirstFrame) {
  save_array(folder.path("a.png"), noise({6, 8}));
  constexpr std::size_t header_end = 33;
  const std::string control = std::string("\0\0\0\10acTL\0\0\0\2", 12) + std::string(8, '\0');
  folder.write("a.png", folder.read("a.png").insert(header_end, control));
  folder.write("a.webp", std::string("RIFF\26\0\0\0WEBPVP8X\12\0\0\0\2", 21) + std::string(9, '\0'));
  for (const char* name : {"a.png", "a.webp"})
    EXPECT_THAT(refusal(name), HasSubstr("is an animation")) << name;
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

}  // namespace
}  // namespace fftscope::test
