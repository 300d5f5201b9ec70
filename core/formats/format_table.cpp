#include "core/formats/format_table.hpp"

#include <fmt/ranges.h>

#include "core/formats/format_module.hpp"
#include "core/formats/formats.hpp"

namespace fftscope {
namespace {

using namespace std::string_view_literals;
using Signatures = std::vector<Format::Signature>;

Signatures starting_with(std::initializer_list<std::string_view> starts) {
  Signatures signatures;
  for (const std::string_view start : starts) signatures.push_back({0, start});
  return signatures;
}

/// HDF5 allows a user block of any power of two from 512 bytes on.
Signatures hdf5_signatures() {
  Signatures signatures;
  for (Index offset = 0; offset < Index{1} << 32; offset = std::max<Index>(512, 2 * offset))
    signatures.push_back({offset, "\x89HDF\r\n\x1a\n"});
  return signatures;
}

bool has_bytes(const InputFile& file, const Format::Signature& signature) {
  if (signature.offset + std::ssize(signature.bytes) > file.size()) return false;
  if (signature.offset + signature.bytes.size() <= file.head().size())
    return file.head().substr(signature.offset).starts_with(signature.bytes);
  return file.text_at(signature.offset, std::ssize(signature.bytes)) == signature.bytes;
}

bool is_bitmap(const InputFile& file) { return has_bytes(file, {6, "\0\0\0\0"sv}); }

bool is_text(const InputFile& file) {
  return std::ranges::none_of(file.head(), [](char c) { return c >= 0 && c < '\t'; });
}

bool is_riff(const InputFile& file) {
  return std::ranges::count(name_list("RIFF", "RIFX", "RF64", "BW64"), file.head().substr(0, 4)) > 0;
}

const Format* format_of_extension(std::string_view extension) {
  const auto found = std::ranges::find_if(
      formats(), [&](const Format& format) { return std::ranges::count(format.extensions, extension) > 0; });
  return found != formats().end() ? &*found : nullptr;
}

const Format& text_format() { return *format_of_extension(".txt"); }
const Format& raw_format() { return *format_of_extension(".raw"); }

[[noreturn]] void refuse_misnamed(const InputFile& file, const Format& named) {
  const auto is_cut_in = [&](const Format::Signature& signature) {
    return file.size() < signature.offset + std::ssize(signature.bytes) &&
           (signature.offset > 0 || signature.bytes.starts_with(file.head()));
  };
  if (is_cut_in(named.signatures.front()))
    file.refuse_damaged(fmt::format("it ends before a {} file's header does", named.name));
  file.refuse(fmt::format(
      "is named as a {} file, but is not one, nor in another format that fftscope reads: check what wrote it",
      named.name));
}

std::vector<Format> all_formats() {
  using enum Format::Trait;
  constexpr FormatLibrary nifti{"nifti", "libnifti2-dev"};
  constexpr FormatLibrary fits{"fits", "libcfitsio-dev"};
  constexpr FormatLibrary exr{"exr", "libopenexr-dev"};
  constexpr FormatLibrary sound{"sound", "libsndfile1-dev"};
  // clang-format off
  return {
      {"NumPy", {".npy"}, starting_with({"\x93NUMPY"}), read_npy, write_npy, {}, nullptr, read_first_slab_of_npy},
      {"PyTorch", {".pt", ".pth"}, starting_with({"PK\3\4", "\x80\2\x8A\x0A\x6C\xFC"}), read_torch, {}, {container}, is_torch_file},
      {"NumPy archive", {".npz"}, starting_with({"PK\3\4", "PK\5\6"}), read_npz, {}, {container}},
      // Before TIFF, since a DICOM file may start with a TIFF header.
      {"DICOM", {".dcm", ".ima"}, {{128, "DICM"}}, dicom_library.reader(), {}, {container, rescaled, signature_is_optional, library_can_crash}},
      {"TIFF", {".tif", ".tiff"}, starting_with({"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}), read_tiff, write_tiff, {container, rescaled, keeps_orientation}},
      {"MATLAB", {".mat"}, starting_with({"MATLAB 5.0 MAT", "MATLAB 7.3 MAT"}), read_mat, write_mat, {container, signature_is_optional, library_can_crash}},
      {"HDF5 and ISMRMRD", {".h5", ".hdf5", ".mrd"}, hdf5_signatures(), read_hdf5, write_hdf5, {container, keeps_orientation, library_can_crash}},
      {"NIfTI", {".nii", ".nii.gz"}, {{344, "n+1\0"sv}, {344, "ni1\0"sv}, {4, "n+2\0"sv}, {4, "ni2\0"sv}}, nifti.reader(), nifti.writer(), {rescaled, keeps_orientation}},
      {"FITS", {".fits", ".fit", ".fts", ".fz"}, starting_with({"SIMPLE  ="}), fits.reader(), fits.writer(), {container, rescaled, library_can_crash}},
      {"MRC and CCP4", {".mrc", ".mrcs", ".map", ".ccp4", ".rec", ".st"}, {{208, "MAP "}}, read_mrc, write_mrc, {signature_is_optional}, has_mrc_header},
      {"safetensors", {".safetensors"}, {{8, "{"}}, read_safetensors, {}, {container}, has_safetensors_header},
      {"BART", {".cfl", ".hdr"}, starting_with({"# Dimensions"}), read_cfl, write_cfl, {signature_is_optional}, is_half_of_bart_pair, read_first_slab_of_cfl},
      {"OpenEXR", {".exr"}, starting_with({"v/1\1"}), exr.reader(), {}, {container}},
      {"WAV", {".wav"}, {{8, "WAVE"}}, sound.reader(), {}, {}, is_riff},
      {"FLAC", {".flac"}, starting_with({"fLaC"}), sound.reader()},
      {"PNG", {".png"}, starting_with({"\x89PNG"}), read_image, write_png, {writes_a_picture}},
      {"JPEG", {".jpg", ".jpeg", ".jp2"}, starting_with({"\xFF\xD8\xFF", "\0\0\0\x0CjP"sv}), read_image},
      {"Netpbm", {".pgm", ".ppm", ".pbm", ".pam", ".pfm"}, starting_with({"P"}), read_netpbm, {}, {}, has_netpbm_header},
      {"BMP", {".bmp"}, starting_with({"BM"}), read_image, {}, {}, is_bitmap},
      {"WebP", {".webp"}, {{8, "WEBP"}}, read_image, {}, {}, is_riff},
      {"Radiance", {".pic"}, starting_with({"#?RADIANCE", "#?RGBE"}), read_image},
      {"text", {".txt", ".csv", ".tsv"}, {}, read_text, {}, {container}},
      {"raw dumps", {".bin", ".raw"}, {}, read_raw}};
  // clang-format on
}
}  // namespace

std::span<const Format> formats() {
  // Never destroyed, since an abandoned job may still be reading at exit.
  static const auto* const table = new std::vector<Format>(all_formats());
  return *table;
}

const Format* recognised_format(const InputFile& file) {
  const auto is_confirmed = [&](const Format& format) {
    return format.confirms == nullptr || format.confirms(file);
  };
  const Format* named = format_of_extension(file.extension());
  // A .cfl holds nothing but values, which may look like anything.
  if (file.extension() == ".cfl") return named;
  for (const Format& format : formats()) {
    if (std::ranges::any_of(format.signatures,
                            [&](const auto& signature) { return has_bytes(file, signature); }) &&
        is_confirmed(format))
      return &format;
  }
  const bool is_known_by_name = named != nullptr && named->is(Format::Trait::signature_is_optional) &&
                                (named->confirms != nullptr ? named->confirms(file) : !is_text(file));
  return is_known_by_name ? named : nullptr;
}

const Format& format_to_read(const InputFile& file, const Source& source) {
  if (!source.dtype.empty()) {
    // A raw dump may start with any bytes, so the name must agree with them.
    const Format* named = format_of_extension(file.extension());
    if (source.offset == 0 && named != nullptr && !named->is(Format::Trait::signature_is_optional) &&
        named == recognised_format(file))
      file.refuse(fmt::format("is a {} file, whose header states its type: leave out dtype=", named->name));
    return raw_format();
  }
  if (const Format* format = recognised_format(file)) return *format;
  const Format* named = format_of_extension(file.extension());
  if (named != &raw_format() && (file.head().starts_with("\xFF\xFE") || file.head().starts_with("\xFE\xFF")))
    file.refuse("is UTF-16 text: save it as UTF-8");
  if (named != nullptr && !named->signatures.empty() && !named->is(Format::Trait::signature_is_optional))
    refuse_misnamed(file, *named);
  return is_text(file) ? text_format() : raw_format();
}

const Format& format_to_write(const std::string& path) {
  const auto is_named = [name = lower_case(path)](const Format& format) {
    return format.write && std::ranges::any_of(format.extensions, [&](std::string_view extension) {
             return name.ends_with(extension);
           });
  };
  const auto found = std::ranges::find_if(formats(), is_named);
  if (found == formats().end())
    throw InputError(
        fmt::format("{} names no format that can be written: end it in {}.", path, writable_extensions()));
  return *found;
}

bool is_known_extension(std::string_view extension) { return format_of_extension(extension) != nullptr; }

bool is_text_extension(std::string_view extension) {
  return format_of_extension(extension) == &text_format();
}

std::string readable_formats() {
  std::vector<std::string> names;
  for (const Format& format : formats())
    names.push_back(fmt::format("{} ({})", format.name, format.extensions.front()));
  return fmt::format("{}", fmt::join(names, ", "));
}

std::string writable_extensions() {
  std::vector<std::string> extensions;
  for (const Format& format : formats()) {
    if (format.write) extensions.emplace_back(format.extensions.front());
  }
  return listed(extensions, "or");
}

}  // namespace fftscope
