#include <fmt/format.h>
// Nothing in a container is passed over, and whatever is returned is understood.

#include <hdf5.h>
#include <matio.h>
#include <tiffio.h>
#include <zip.h>

#include <numeric>

#include "core/formats/hdf5_file.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

void add_dataset(hid_t file, const char* name, hid_t type, const std::vector<float>& values) {
  const hsize_t length = values.size();
  const Hdf5Id dataset(H5Dcreate2(file, name, type, Hdf5Id(H5Screate_simple(1, &length, nullptr)),
                                  H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
  ASSERT_GE(H5Dwrite(dataset, H5T_NATIVE_FLOAT, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), 0);
}

void write_zip(const std::string& path, const std::vector<std::pair<std::string, std::string>>& entries) {
  zip_t* zip = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  for (const auto& [name, content] : entries)
    zip_file_add(zip, name.c_str(), zip_source_buffer(zip, content.data(), content.size(), 0), 0);
  zip_close(zip);
}

#if H5_VERSION_GE(2, 0, 0)
TEST_F(Files, Hdf5sOwnComplexTypeIsRead) {
  {
    const Hdf5Id file(H5Fcreate(folder.path("z.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    const std::array<float, 4> parts{1, 2, 3, -4};
    const hsize_t length = 2;
    const Hdf5Id dataset(H5Dcreate2(file, "z", H5T_COMPLEX_IEEE_F64BE,
                                    Hdf5Id(H5Screate_simple(1, &length, nullptr)), H5P_DEFAULT, H5P_DEFAULT,
                                    H5P_DEFAULT));
    ASSERT_GE(H5Dwrite(dataset, Hdf5Id(H5Tcomplex_create(H5T_NATIVE_FLOAT)), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                       parts.data()),
              0);
  }
  EXPECT_THAT(values_of(load_array(folder.path("z.h5"))), ElementsAre(Complex(1, 2), Complex(3, -4)));
}
#endif

TEST_F(Files, Hdf5ConvertsItsOwnTypesAndTakesAnyName) {
  {
    const Hdf5Id creation(H5Pcreate(H5P_FILE_CREATE));
    H5Pset_userblock(creation, 8192);
    const Hdf5Id file(H5Fcreate(folder.path("a.h5").c_str(), H5F_ACC_TRUNC, creation, H5P_DEFAULT));
    const Hdf5Id twelve_bits(H5Tcopy(H5T_STD_I16BE));
    H5Tset_precision(twelve_bits, 12);
    const Hdf5Id brain(H5Tcopy(H5T_IEEE_F32LE));
    H5Tset_fields(brain, 15, 7, 8, 0, 7);
    H5Tset_precision(brain, 16);
    H5Tset_size(brain, 2);
    add_dataset(file, "T=300,run=1", twelve_bits, {1, -2, 96});
    add_dataset(file, "shape=3", brain, {1, -2, 96});
    add_dataset(file, "long", H5T_NATIVE_LDOUBLE, {1, -2, 96});
    H5Lcreate_soft("/shape=3", file, "raw", H5P_DEFAULT, H5P_DEFAULT);
  }
  for (const char* source : {"a.h5::T=300,run=1", "a.h5::name=shape=3", "a.h5::raw"})
    EXPECT_THAT(values_of(loaded(source)), ElementsAre(1.0, -2.0, 96.0)) << source;
  EXPECT_EQ(loaded("a.h5::raw").metadata().stored_as, "bfloat16");
  EXPECT_THAT(refusal("a.h5"), HasSubstr("long cannot be read: its numbers have more digits"));
}

TEST_F(Files, AScalarNeverStandsInForWhatCannotBeRead) {
  save_array(folder.path("n.npy"), array_of({1}, {16}));
  std::string wide = folder.read("n.npy");
  wide.replace(wide.find("<f8', "), 6, "<f16',");
  write_zip(folder.path("a.npz"), {{"n.npy", folder.read("n.npy")}, {"spectrum.npy", wide}});
  EXPECT_THAT(refusal("a.npz"), testing::AllOf(HasSubstr("choose n,"), HasSubstr("spectrum cannot be read")));
}

TEST_F(Files, MatCellsAreArraysToChooseFrom) {
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    std::array<double, 2> values{3, 4};
    std::array<std::size_t, 2> pair{1, 2};
    std::array<std::size_t, 2> one{1, 1};
    const auto array = [&](const char* name, std::size_t* lengths) {
      return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, lengths, values.data(), 0);
    };
    std::array cells{array(nullptr, one.data()), array(nullptr, pair.data())};
    mat_t* mat = Mat_CreateVer(folder.path("c.mat").c_str(), nullptr, version);
    for (matvar_t* variable : {array("n", one.data()), Mat_VarCreate("stages", MAT_C_CELL, MAT_T_CELL, 2,
                                                                     pair.data(), cells.data(), 0)}) {
      Mat_VarWrite(mat, variable, MAT_COMPRESSION_NONE);
      Mat_VarFree(variable);
    }
    Mat_Close(mat);
    EXPECT_THAT(refusal("c.mat"), HasSubstr("choose n, stages{1} or stages{2}")) << version;
    EXPECT_THAT(values_of(loaded("c.mat::stages{2}")), ElementsAre(3.0, 4.0));
  }
}

/// Pages of 2×3 bytes that count up, or one page whose strip holds all the `values`.
void write_pages(const std::string& path, const char* mode, const std::string& description, int pages,
                 int samples, int values) {
  TIFF* tiff = TIFFOpen(path.c_str(), mode);
  for (int page = 0; page < pages; ++page) {
    for (const auto& [tag, value] :
         {std::pair(TIFFTAG_IMAGEWIDTH, 3),
          {TIFFTAG_IMAGELENGTH, 2},
          {TIFFTAG_BITSPERSAMPLE, 8},
          {TIFFTAG_SAMPLESPERPIXEL, samples},
          {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
          {TIFFTAG_PHOTOMETRIC, samples == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}})
      TIFFSetField(tiff, tag, value);
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 4.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 2.0);
    if (page == 0) TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    std::vector<std::uint8_t> strip(values / pages);
    std::iota(strip.begin(), strip.end(), page * strip.size());
    TIFFWriteRawStrip(tiff, 0, strip.data(), std::ssize(strip));
    TIFFWriteDirectory(tiff);
  }
  TIFFClose(tiff);
}

TEST_F(Files, ATiffHasTheShapeAndSpacingThatItDescribes) {
  for (const char* mode : {"wl", "wb"}) {
    const auto written = [&](const std::string& description, int pages, int samples, int values) {
      write_pages(folder.path("a.tif"), mode, description, pages, samples, values);
      return "a.tif";
    };
    EXPECT_TRUE(
        same_bits(loaded(written(R"({"shape": [4, 2, 3], "truncated": true})", 1, 1, 24)), ramp({4, 2, 3})));
    EXPECT_TRUE(same_bits(loaded(written(R"({"shape": [2, 2, 3, 3]})", 2, 3, 36)), ramp({2, 2, 3, 3})));
    EXPECT_THAT(spacings_of(loaded(written("ImageJ=1.54\nslices=4\nunit=micron\nspacing=3\n", 4, 1, 24))),
                ElementsAre(3, 0.5, 0.25));
    const std::string image =
        R"(<Pixels DimensionOrder="XYCZT" SizeC="1" SizeT="1" SizeZ="2" PhysicalSizeZ="7">)";
    written(
        fmt::format(
            R"(<OME UUID="urn:1">{0}</Pixels>{0}<TiffData IFD="3"/><TiffData FirstZ="1" IFD="2"/></Pixels></OME>)",
            image),
        4, 1, 24);
    const Array second = loaded("a.tif::series1");
    EXPECT_THAT(std::vector({second[0], second[6]}), ElementsAre(18.0, 12.0));
    EXPECT_EQ(second.metadata().label(0), (AxisLabel{"z", 7, "µm"}));
  }
}

TEST_F(Files, SafetensorsListWhatTheyCannotRead) {
  const std::string header =
      R"({"w":{"dtype":"BF16","shape":[1,2],"data_offsets":[2,6]},"q":{"dtype":"F8_E4M3","shape":[2],"data_offsets":[0,2]}})";
  folder.write("t.bin", bytes_of<std::uint64_t>({header.size()}) + header + "xx" +
                            bytes_of<std::uint16_t>({0x3FC0, 0xC000}));
  EXPECT_THAT(values_of(loaded("t.bin::w")), ElementsAre(1.5, -2.0));
  EXPECT_THAT(refusal("t.bin"), HasSubstr("q cannot be read: its type is F8_E4M3"));
  expect_cuts_are_refused("t.bin");
}

std::string pickled_text(const std::string& text) {
  return 'X' + bytes_of<std::uint32_t>({static_cast<std::uint32_t>(text.size())}) + text;
}

/// The transposed and conjugated view of a 2×2 storage from its second element on, as torch.save records it.
std::string pickled_view() {
  return "ctorch._utils\n_rebuild_tensor_v2\n((" + pickled_text("storage") + "ctorch\nComplexFloatStorage\n" +
         pickled_text("0") + pickled_text("cuda:0") +
         "K\5tQK\1K\2K\2\x86K\1K\2\x86\x89"
         "ccollections\nOrderedDict\n)R}" +
         pickled_text("conj") + "\x88stR";
}

TEST_F(Files, ATorchFileGivesItsTensorsAndRunsNothing) {
  const std::string command =
      "cposix\nsystem\n" + pickled_text("touch '" + folder.path("ran") + "'") + "\x85R";
  for (const bool big_endian : {false, true}) {
    write_zip(folder.path("a.pt"),
              {{"a/data.pkl",
                "\x80\2}(" + pickled_text("x") + pickled_view() + pickled_text("evil") + command + "u."},
               {"a/byteorder", big_endian ? "big" : "little"},
               {"a/data/0", bytes_of<float>({0, 0, 1, 1, 2, 2, 3, 3, 4, 4}, big_endian)}});
    EXPECT_THAT(values_of(loaded("a.pt::x")),
                ElementsAre(Complex(1, -1), Complex(3, -3), Complex(2, -2), Complex(4, -4)));
  }
  EXPECT_THAT(refusal("a.pt"), HasSubstr("evil cannot be read: it needs posix.system to be run"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("ran")));
  write_zip(folder.path("a.pt"), {{"a/data.pkl", pickled_view() + "."}, {"a/data/0", std::string(32, '\0')}});
  EXPECT_THAT(refusal("a.pt"), HasSubstr("reaches beyond its storage"));
}

TEST_F(Files, ATorchFileNamesEveryTensorAndListsNestedNumbersAsUnreadable) {
  std::string pairs = "](";
  for (int i = 0; i < 12; ++i) pairs += "](K\1K\2e";
  const auto write = [&](const std::string& items) {
    write_zip(folder.path("a.pt"),
              {{"a/data.pkl", "\x80\2}(" + items + "u."}, {"a/data/0", std::string(40, '\0')}});
  };
  write(pickled_text("spectrum") + pairs + "e" + pickled_text("n") + pickled_view());
  EXPECT_THAT(refusal("a.pt"), HasSubstr("spectrum cannot be read: it is a Python list"));
  write("K\1K\1\x86" + pickled_view() + "K\2K\2\x86" + pickled_view());
  EXPECT_THAT(refusal("a.pt"), HasSubstr("item0 or item1"));
}

}  // namespace
}  // namespace fftscope::test
