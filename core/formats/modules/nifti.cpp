#include <fmt/format.h>
#include <nifti2_io.h>

#include <cstring>
#include <filesystem>

#include "core/formats/file_axes.hpp"
#include "core/formats/format_module.hpp"
#include "core/formats/gzip.hpp"
#include "core/formats/sample_decoder.hpp"

/// nifti_clib interprets the header. Its loader would turn NaN and Inf into zero, so the values are read
/// here.
namespace fftscope {
namespace {

using NiftiImage = std::unique_ptr<nifti_image, void (*)(nifti_image*)>;

std::string_view nifti_type_name(int datatype) {
  switch (datatype) {
    case DT_UINT8:
    case DT_RGB24:
    case DT_RGBA32: return "uint8";
    case DT_INT8: return "int8";
    case DT_INT16: return "int16";
    case DT_UINT16: return "uint16";
    case DT_INT32: return "int32";
    case DT_UINT32: return "uint32";
    case DT_INT64: return "int64";
    case DT_UINT64: return "uint64";
    case DT_FLOAT32: return "float32";
    case DT_FLOAT64: return "float64";
    case DT_COMPLEX64: return "complex64";
    case DT_COMPLEX128: return "complex128";
    default: return {};
  }
}

std::string nifti_unit(int code) {
  if (code == NIFTI_UNITS_UNKNOWN) return "";
  const std::string name = nifti_units_string(code);
  return name.starts_with('u') ? "µ" + name.substr(1) : name;
}

template <class Header>
NiftiImage interpreted(const InputFile& file, nifti_image* (*convert)(Header, const char*)) {
  Header header{};
  if (file.head().size() < sizeof header) file.refuse_damaged("its header is incomplete");
  std::memcpy(&header, file.head().data(), sizeof header);
  nifti_set_debug_level(0);
  NiftiImage image(convert(header, nullptr), nifti_image_free);
  if (!image) file.refuse_damaged("its header has an impossible type or shape");
  return image;
}

const nifti_dmat44& affine_of(const nifti_image& image) {
  return image.sform_code > 0 ? image.sto_xyz : image.qto_xyz;
}

/// Whether a voxel axis runs mainly to the front or to the top of the head, which pictures have at the top.
bool points_up(const nifti_image& image, Index column) {
  const auto& m = affine_of(image).m;
  return std::max(m[1][column], m[2][column]) >
         std::max({std::abs(m[0][column]), -m[1][column], -m[2][column]});
}

FileAxes nifti_axes(const nifti_image& image) {
  FileAxes axes;
  for (Index dimension = image.ndim; dimension >= 1; --dimension) {
    FileAxis& axis = axes.emplace_back(FileAxis{image.dim[dimension], std::string(1, " xyztuvw"[dimension])});
    axis.points_up = dimension <= 3 && points_up(image, dimension - 1);
    if (dimension == 3) axis.role = AxisRole::slice;
    if (dimension == 4) axis.role = AxisRole::time;
    if (dimension > 4) continue;
    axis.spacing = std::abs(image.pixdim[dimension]);
    axis.unit = nifti_unit(dimension == 4 ? image.time_units : image.xyz_units);
  }
  return axes;
}

FileHeader nifti_entries(const nifti_image& image) {
  const nifti_dmat44& affine = affine_of(image);
  FileHeader header{{"datatype", nifti_datatype_string(image.datatype)},
                    {"scl_slope", format_number(image.scl_slope, 9)},
                    {"scl_inter", format_number(image.scl_inter, 9)},
                    {"intent", nifti_intent_string(image.intent_code)},
                    {"qform", nifti_xform_string(image.qform_code)},
                    {"sform", nifti_xform_string(image.sform_code)},
                    {"descrip", image.descrip}};
  for (int row = 0; row < 3; ++row)
    header.emplace_back(fmt::format("affine {}", "xyz"[row]),
                        fmt::format("{:g}", fmt::join(affine.m[row], " ")));
  return header;
}

/// The .img beside a .hdr.
std::string image_path(const InputFile& header) {
  std::filesystem::path path = header.name();
  if (path.extension() == ".gz") path.replace_extension();
  path.replace_extension(".img");
  return std::filesystem::exists(path) ? path.string() : path.string() + ".gz";
}

Array read_nifti(const InputFile& file, const Source& source) {
  const bool is_second_version = file.head().substr(4, 3).ends_with('2');
  const NiftiImage image = is_second_version ? interpreted(file, nifti_convert_n2hdr2nim)
                                             : interpreted(file, nifti_convert_n1hdr2nim);
  const std::string_view type_name = nifti_type_name(image->datatype);
  if (type_name.empty())
    file.refuse(fmt::format("holds values of type {}, which fftscope does not read: save them as float64",
                            nifti_datatype_string(image->datatype)));
  SampleType type = SampleType::named(type_name);
  type.big_endian = file.head().front() == 0;
  const bool is_colour = image->datatype == DT_RGB24 || image->datatype == DT_RGBA32;
  FileAxes axes = nifti_axes(*image);
  if (is_colour) axes.push_back({image->nbyper, "", AxisRole::colour});
  const bool is_scaled = image->scl_slope != 0 && !is_colour && !source.keeps_stored_values;
  const Rescale rescale = is_scaled ? Rescale{image->scl_slope, image->scl_inter} : Rescale();
  const bool is_pair = file.head()[is_second_version ? 5 : 345] == 'i';
  const Array values =
      is_pair ? read_samples(InputFile(image_path(file)), image->iname_offset, shape_of(axes), type, rescale)
              : read_samples(file, std::max<Index>(image->iname_offset, is_second_version ? 544 : 352),
                             shape_of(axes), type, rescale);
  return described(values, axes, nifti_entries(*image));
}

void set_spacings(nifti_image& image, const Array& array) {
  std::ranges::fill(image.pixdim, 1);
  for (int dimension = 1; dimension <= std::min(array.rank(), 4); ++dimension) {
    const AxisLabel label = array.metadata().label(array.rank() - dimension);
    const auto per_base_unit = dimension == 4 ? units_per_second(label.unit) : units_per_metre(label.unit);
    if (!label.spacing || (!per_base_unit && !label.unit.empty())) continue;
    image.pixdim[dimension] =
        per_base_unit ? *label.spacing / *per_base_unit * (dimension == 4 ? 1 : 1e3) : *label.spacing;
    if (per_base_unit && dimension == 4) image.time_units = NIFTI_UNITS_SEC;
    if (per_base_unit && dimension < 4) image.xyz_units = NIFTI_UNITS_MM;
  }
  std::tie(image.dx, image.dy, image.dz, image.dt) =
      std::tie(image.pixdim[1], image.pixdim[2], image.pixdim[3], image.pixdim[4]);
}

/// With the four bytes that say that no extension follows.
template <class Header>
std::string header_bytes(nifti_image& image, int (*convert)(const nifti_image*, Header*)) {
  Header header{};
  image.iname_offset = sizeof header + 4;
  convert(&image, &header);
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) + std::string(4, '\0');
}

void write_nifti(const std::string& path, const Array& array) {
  if (array.empty() || array.rank() > 7)
    throw InputError(
        fmt::format("{} cannot hold an array of {}, as NIfTI has 1 to 7 axes: write .npy or .h5.", path,
                    format_shape(array.shape())));
  std::array<std::int64_t, 8> dimensions{array.rank(), 1, 1, 1, 1, 1, 1, 1};
  std::ranges::reverse_copy(array.shape(), dimensions.begin() + 1);
  const bool is_single = array.type().precision == Precision::f32;
  const int datatype =
      array.is_complex() ? (is_single ? DT_COMPLEX64 : DT_COMPLEX128) : (is_single ? DT_FLOAT32 : DT_FLOAT64);
  const NiftiImage image(nifti_make_new_nim(dimensions.data(), datatype, 0), nifti_image_free);
  set_spacings(*image, array);
  const bool fits_first_version = std::ranges::max(array.shape()) <= INT16_MAX;
  image->nifti_type = fits_first_version ? NIFTI_FTYPE_NIFTI1_1 : NIFTI_FTYPE_NIFTI2_1;
  const std::string header = fits_first_version ? header_bytes(*image, nifti_convert_nim2n1hdr)
                                                : header_bytes(*image, nifti_convert_nim2n2hdr);
  const std::array parts{std::as_bytes(std::span(header)), array.bytes()};
  OutputFile file(path);
  if (lower_case(path).ends_with(".gz")) {
    write_gzip(file, path, parts);
  } else {
    for (const auto part : parts) file.append(part);
  }
  file.commit();
}

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read = fftscope::read_nifti,
                                                        .write = fftscope::write_nifti};
