#include <fmt/format.h>
// Nothing in a container is passed over, and whatever is returned is understood.

#include <hdf5.h>
#include <matio.h>
#include <zip.h>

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

void add_attribute(hid_t file, const char* dataset, const char* name, const std::vector<double>& numbers) {
  const hsize_t length = numbers.size();
  const Hdf5Id attribute(H5Acreate_by_name(file, dataset, name, H5T_NATIVE_DOUBLE,
                                           Hdf5Id(H5Screate_simple(1, &length, nullptr)), H5P_DEFAULT,
                                           H5P_DEFAULT, H5P_DEFAULT));
  ASSERT_GE(H5Awrite(attribute, H5T_NATIVE_DOUBLE, numbers.data()), 0);
}

TEST_F(Files, Hdf5ValuesAreUnpackedAsNetcdfSays) {
  {
    const Hdf5Id file(H5Fcreate(folder.path("a.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    for (const char* name : {"x", "raw", "odd"}) {
      add_dataset(file, name, H5T_NATIVE_SHORT, {4, -9, 6, 7});
      add_attribute(file, name, "scale_factor", *name == 'o' ? std::vector{1.0, 2.0} : std::vector{0.5});
      add_attribute(file, name, "add_offset", {100});
      add_attribute(file, name, "_FillValue", {-9});
      add_attribute(file, name, "missing_value", {7, 4.5});
    }
    add_dataset(file, "single", H5T_NATIVE_FLOAT, {1e20F, 3});
    add_attribute(file, "single", "missing_value", {1e20});
  }
  const auto missing = testing::ResultOf([](Complex value) { return std::isnan(value.real()); }, true);
  for (const char* source : {"a.h5::x", "a.h5::raw"})
    EXPECT_THAT(values_of(loaded(source)), ElementsAre(102.0, missing, 103.0, missing)) << source;
  for (const char* source : {"a.h5::x,raw", "a.h5::/raw,raw"})
    EXPECT_THAT(values_of(loaded(source)), ElementsAre(4.0, -9.0, 6.0, 7.0)) << source;
  EXPECT_EQ(loaded("a.h5::x,raw,imag=odd")[0], Complex(4, 4));
  EXPECT_THAT(values_of(loaded("a.h5::single")), ElementsAre(missing, 3.0));
  EXPECT_EQ(loaded("a.h5::single").type(), float32);
  EXPECT_THAT(loaded("a.h5::odd").metadata().left_out, ElementsAre(HasSubstr("scale_factor")));
}

TEST_F(Files, Hdf5SampleRatesMustAgree) {
  {
    const Hdf5Id file(H5Fcreate(folder.path("r.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    for (const auto& [name, rate] : {std::pair("a", 8e3), {"b", 8e3}, {"c", 16e3}}) {
      add_dataset(file, name, H5T_NATIVE_FLOAT, {1, 2});
      add_attribute(file, name, "sample_rate", {rate});
    }
  }
  EXPECT_EQ(objections("r.h5::a", "r.h5::b"), "");
  EXPECT_THAT(objections("r.h5::a", "r.h5::c"), HasSubstr("sample_rate"));
}

TEST_F(Files, Hdf5UnitsMustAgreeAndDatesNeedNot) {
  {
    const Hdf5Id file(H5Fcreate(folder.path("u.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    const Hdf5Id text(H5Tcopy(H5T_C_S1));
    H5Tset_size(text, 2);
    for (const auto& [name, unit] : {std::pair("a", "K"), {"b", "K"}, {"c", "V"}}) {
      add_dataset(file, name, H5T_NATIVE_FLOAT, {1, 2});
      add_attribute(file, name, "date", {1.0 * *name});
      const Hdf5Id units(H5Acreate_by_name(file, name, "units", text, Hdf5Id(H5Screate(H5S_SCALAR)),
                                           H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
      H5Awrite(units, text, unit);
    }
  }
  EXPECT_EQ(objections("u.h5::a", "u.h5::b"), "");
  EXPECT_THAT(objections("u.h5::a", "u.h5::c"), HasSubstr("differ in their unit"));
}

TEST_F(Files, AnHdf5DatasetThatWasNeverWrittenHoldsItsFillValue) {
  {
    const Hdf5Id file(H5Fcreate(folder.path("a.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    const hsize_t length = 2;
    const float fill = 5;
    const Hdf5Id creation(H5Pcreate(H5P_DATASET_CREATE));
    H5Pset_fill_value(creation, H5T_NATIVE_FLOAT, &fill);
    for (const char* name : {"plain", "chunked"}) {
      const Hdf5Id dataset(H5Dcreate2(file, name, H5T_NATIVE_FLOAT,
                                      Hdf5Id(H5Screate_simple(1, &length, nullptr)), H5P_DEFAULT, creation,
                                      H5P_DEFAULT));
      H5Pset_chunk(creation, 1, &length);
    }
  }
  for (const char* source : {"a.h5::plain", "a.h5::chunked"}) {
    EXPECT_THAT(values_of(loaded(source)), ElementsAre(5.0, 5.0));
    EXPECT_THAT(loaded(source).metadata().warnings, ElementsAre(HasSubstr("never written")));
  }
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

TEST_F(Files, SafetensorsListWhatTheyCannotRead) {
  const std::string header =
      R"({"w":{"dtype":"BF16","shape":[1,2],"data_offsets":[2,6]},"q":{"dtype":"F8_E4M3","shape":[2],"data_offsets":[0,2]}})";
  folder.write("t.bin", bytes_of<std::uint64_t>({header.size()}) + header + "xx" +
                            bytes_of<std::uint16_t>({0x3FC0, 0xC000}));
  EXPECT_THAT(values_of(loaded("t.bin::w")), ElementsAre(1.5, -2.0));
  EXPECT_THAT(refusal("t.bin"), HasSubstr("q cannot be read: its type is F8_E4M3"));
  expect_cuts_are_refused("t.bin");
  EXPECT_THAT(loaded("t.bin::w").metadata().left_out, IsEmpty());
  folder.write("t.bin", folder.read("t.bin") + "more");
  EXPECT_THAT(loaded("t.bin::w").metadata().left_out, ElementsAre(HasSubstr("4 bytes beyond")));
}

TEST_F(Files, NestingHasOneLimit) {
  const auto write_all = [&](int depth) {
    const std::string header = R"({"x":{"dtype":"U8","shape":[1],"data_offsets":[0,1],"y":)" +
                               std::string(depth - 2, '[') + std::string(depth - 2, ']') + "}}";
    folder.write("a.safetensors", bytes_of<std::uint64_t>({header.size()}) + header + "\7");
    const Hdf5Id file(H5Fcreate(folder.path("a.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    std::string path;
    for (int level = 0; level < depth; ++level)
      const Hdf5Id group(H5Gcreate2(file, (path += "/g").c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    add_dataset(file, (path + "/x").c_str(), H5T_NATIVE_FLOAT, {7});
    std::array<std::size_t, 2> one{1, 1};
    double seven = 7;
    matvar_t* variable = Mat_VarCreate("c", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, one.data(), &seven, 0);
    for (int level = 0; level < depth; ++level)
      variable = Mat_VarCreate("c", MAT_C_CELL, MAT_T_CELL, 2, one.data(), static_cast<void*>(&variable), 0);
    for (const auto& [name, version, compression] :
         {std::tuple("plain.mat", MAT_FT_MAT5, MAT_COMPRESSION_NONE),
          {"packed.mat", MAT_FT_MAT5, MAT_COMPRESSION_ZLIB},
          {"hdf5.mat", MAT_FT_MAT73, MAT_COMPRESSION_NONE}}) {
      mat_t* mat = Mat_CreateVer(folder.path(name).c_str(), nullptr, version);
      Mat_VarWrite(mat, variable, compression);
      Mat_Close(mat);
    }
    Mat_VarFree(variable);
  };
  const auto names = name_list("a.safetensors", "a.h5", "plain.mat", "packed.mat", "hdf5.mat");
  write_all(32);
  for (const std::string_view name : names)
    EXPECT_THAT(values_of(loaded(std::string(name))), ElementsAre(7.0)) << name;
  write_all(33);
  for (const std::string_view name : names)
    EXPECT_THAT(refusal(std::string(name)), HasSubstr("more than 32 deep"));
  write_zip(folder.path("a.pt"), {{"a/data.pkl", "\x80\2N" + std::string(100000, '\x85') + "."}});
  EXPECT_THAT(refusal("a.pt"), HasSubstr("more than 32 deep"));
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

TEST_F(Files, NumbersAndUnitsBesideATensorMustAgree) {
  const auto write = [&](const char* name, const std::string& item) {
    write_zip(folder.path(name),
              {{"a/data.pkl", "\x80\2}(" + pickled_text("x") + pickled_view() + item + "u."},
               {"a/data/0", std::string(40, '\0')}});
  };
  const auto real = [](double value) { return 'G' + bytes_of(std::vector{value}, true); };
  for (const auto& [key, a, b, objection] :
       std::vector<std::array<std::string, 4>>{{"scale", real(1), real(2), "value of 'scale'"},
                                               {"peaks", "](K\1K\2e", "](K\1K\2K\3e", "value of 'peaks'"},
                                               {"unit", pickled_text("m"), pickled_text("mm"), "their unit"},
                                               {"elapsed", real(1), real(2), "^$"}}) {
    write("a.pt", pickled_text(key) + a);
    write("b.pt", pickled_text(key) + b);
    EXPECT_THAT(objections("a.pt", "b.pt"), testing::ContainsRegex(objection));
  }
}

/// With a text called "unit" before the values, which are the last thing in the file.
void write_mat_with_unit(const std::string& path, mat_ft version, std::string unit, const Array& values) {
  std::array<std::size_t, 2> letters{1, unit.size()};
  std::array<std::size_t, 2> lengths{1, static_cast<std::size_t>(values.size())};
  mat_t* mat = Mat_CreateVer(path.c_str(), nullptr, version);
  for (matvar_t* variable :
       {Mat_VarCreate("unit", MAT_C_CHAR, MAT_T_UINT8, 2, letters.data(), unit.data(), 0),
        Mat_VarCreate("x", MAT_C_SINGLE, MAT_T_SINGLE, 2, lengths.data(), values.storage().get(), 0)}) {
    Mat_VarWrite(mat, variable, MAT_COMPRESSION_ZLIB);
    Mat_VarFree(variable);
  }
  Mat_Close(mat);
}

TEST_F(Files, AUnitBesideAnArrayIsReadFromEveryContainer) {
  save_array(folder.path("x.npy"), ramp({2}));
  std::string text = folder.read("x.npy");
  text.replace(text.find("<f4"), 3, "<U1").replace(text.size() - 8, 8, bytes_of<std::uint32_t>({0xB5, 'm'}));
  write_zip(folder.path("a.npz"), {{"x.npy", folder.read("x.npy")}, {"x_units.npy", text}});
  EXPECT_THAT(loaded("a.npz").metadata().attributes, ElementsAre(Attribute{"unit", "µm"}));
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    write_mat_with_unit(folder.path("a.mat"), version, "mm", ramp({2}));
    EXPECT_THAT(loaded("a.mat").metadata().attributes, ElementsAre(Attribute{"unit", "mm"})) << version;
  }
}

TEST_F(Files, ACompressedMatVariableMustMatchItsChecksum) {
  write_mat_with_unit(folder.path("a.mat"), MAT_FT_MAT5, "m", noise({2000}, float32));
  const std::string whole = folder.read("a.mat");
  EXPECT_EQ(loaded("a.mat").size(), 2000);
  for (const std::size_t count : {std::size_t{64}, whole.size() - 4000}) {
    folder.write("a.mat", std::string(whole).replace(4000, count, count, '\0'));
    EXPECT_THAT(refusal("a.mat"), HasSubstr("damaged")) << count;
  }
}

TEST_F(Files, Hdf5SampleRatesAreInheritedFromGroups) {
  for (const auto& [name, rate] : {std::pair("a.h5", 8e3), {"b.h5", 16e3}}) {
    const Hdf5Id file(H5Fcreate(folder.path(name).c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    const Hdf5Id group(H5Gcreate2(file, "g", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    add_dataset(file, "g/x", H5T_NATIVE_FLOAT, {1, 2});
    add_attribute(file, "/", "sample_rate", {rate});
  }
  EXPECT_THAT(objections("a.h5", "b.h5"), HasSubstr("sample_rate"));
  EXPECT_THAT(objections("a.h5::/g/x", "b.h5::g/x"), HasSubstr("sample_rate"));
}

TEST_F(Files, Hdf5DatasetsThatAllStopEarlyEarnNoPassAndSparseOnesDo) {
  {
    const Hdf5Id file(H5Fcreate(folder.path("a.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT));
    const hsize_t length = 4;
    const hsize_t one = 1;
    const float value = 7;
    for (const auto& [name, chunk] :
         {std::pair<std::string, hsize_t>("stopped", 0), {"sparse", 2}, {"filled", 0}}) {
      const Hdf5Id creation(H5Pcreate(H5P_DATASET_CREATE));
      H5Pset_chunk(creation, 1, &one);
      if (name == "filled") H5Pset_fill_value(creation, H5T_NATIVE_FLOAT, &value);
      const Hdf5Id space(H5Screate_simple(1, &length, nullptr));
      const Hdf5Id dataset(
          H5Dcreate2(file, name.c_str(), H5T_NATIVE_FLOAT, space, H5P_DEFAULT, creation, H5P_DEFAULT));
      H5Sselect_hyperslab(space, H5S_SELECT_SET, &chunk, nullptr, &one, nullptr);
      H5Dwrite(dataset, H5T_NATIVE_FLOAT, Hdf5Id(H5Screate_simple(1, &one, nullptr)), space, H5P_DEFAULT,
               &value);
    }
    add_dataset(file, "whole", H5T_NATIVE_FLOAT, {7, 0, 0, 0});
  }
  EXPECT_THAT(objections("a.h5::stopped", "a.h5::stopped"), HasSubstr("never written on any side"));
  EXPECT_EQ(objections("a.h5::stopped", "a.h5::whole"), "");
  for (const char* source : {"a.h5::sparse", "a.h5::filled"}) {
    EXPECT_EQ(objections(source, source), "");
    EXPECT_THAT(loaded(source).metadata().warnings, ElementsAre(HasSubstr("3 of 4 chunks")));
  }
}

}  // namespace
}  // namespace fftscope::test
