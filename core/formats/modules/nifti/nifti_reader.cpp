#include <fmt/ranges.h>

#include <cstring>
#include <filesystem>

#include "core/formats/byte_order.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/format_module.hpp"
#include "core/formats/modules/nifti/nifti.hpp"
#include "core/formats/sample_decoder.hpp"
#include "core/system/library_messages.hpp"

namespace fftscope {
namespace {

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

template <class Header>
NiftiImage interpreted(const InputFile& file, nifti_image* (*convert)(Header, const char*)) {
  Header header{};
  if (file.head().size() < sizeof header) file.refuse_damaged("its header is incomplete");
  std::memcpy(&header, file.head().data(), sizeof header);
  // The library trusts the number of axes of a NIfTI-2 header, and would write past its array of lengths.
  const auto rank = unsigned_from(file.head().substr(offsetof(Header, dim), sizeof header.dim[0]),
                                  file.head().front() == 0);
  if (rank < 1 || rank > 7) file.refuse_damaged("its header has an impossible number of axes");
  const LibraryMessages unwanted;
  NiftiImage image(convert(header, nullptr), nifti_image_free);
  if (!image || image->ndim < 1) file.refuse_damaged("its header has an impossible type or shape");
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

/// Comments, histories and copies of other headers say nothing on what the values mean.
bool is_plain_metadata(Index extension_code) {
  constexpr std::array codes{NIFTI_ECODE_IGNORE,    NIFTI_ECODE_DICOM, NIFTI_ECODE_AFNI,
                             NIFTI_ECODE_COMMENT,   NIFTI_ECODE_XCEDE, NIFTI_ECODE_WORKFLOW_FWDS,
                             NIFTI_ECODE_FREESURFER};
  return std::ranges::count(codes, extension_code) > 0;
}

/// Those between `begin` and `end` that are more than plain metadata, such as CIFTI's map of its indices.
std::string extensions_in(const InputFile& file, Index begin, Index end, bool is_big_endian) {
  std::string kept;
  if (begin > end || file.text_at(begin - 4, 1).front() == 0) return kept;
  while (begin + 8 <= end) {
    const std::string start = file.text_at(begin, 8);
    const auto size = static_cast<Index>(unsigned_from(start.substr(0, 4), is_big_endian));
    const auto code = static_cast<Index>(unsigned_from(start.substr(4), is_big_endian));
    // The format has readers ignore an extension that does not fit.
    if (size < 8 || begin + size > end) break;
    if (!is_plain_metadata(code)) kept += fmt::format("{} {}", code, file.text_at(begin + 8, size - 8));
    begin += size;
  }
  return kept;
}

Array read_values(const InputFile& file, Index offset, const FileAxes& axes, SampleType type,
                  const Rescale& rescale) {
  const Array values = read_samples(file, offset, shape_of(axes), type, rescale);
  return with_unread_bytes(values, file, file.size() - offset - values.size() * type.bytes());
}

}  // namespace

Array read_nifti(const InputFile& file, const Source& source) {
  // A header starts with its own size.
  const bool is_big_endian = file.head().front() == 0;
  const bool is_second_version =
      unsigned_from(file.head().substr(0, 4), is_big_endian) == sizeof(nifti_2_header);
  const NiftiImage image = is_second_version ? interpreted(file, nifti_convert_n2hdr2nim)
                                             : interpreted(file, nifti_convert_n1hdr2nim);
  const std::string_view type_name = nifti_type_name(image->datatype);
  if (type_name.empty())
    file.refuse(fmt::format("holds values of type {}, which fftscope does not read: save them as float64",
                            nifti_datatype_string(image->datatype)));
  SampleType type = SampleType::named(type_name);
  type.big_endian = is_big_endian;
  const bool is_colour = image->datatype == DT_RGB24 || image->datatype == DT_RGBA32;
  FileAxes axes = nifti_axes(*image);
  if (is_colour) axes.push_back({image->nbyper, "", AxisRole::colour});
  const bool is_scaled = image->scl_slope != 0 && !is_colour && !source.keeps_stored_values;
  const Rescale rescale = is_scaled ? Rescale{image->scl_slope, image->scl_inter} : Rescale();
  const bool is_pair = file.head()[is_second_version ? 5 : 345] == 'i';
  const Index header_end = 4 + (is_second_version ? sizeof(nifti_2_header) : sizeof(nifti_1_header));
  const Index offset = is_pair ? image->iname_offset : std::max<Index>(image->iname_offset, header_end);
  const Array values =
      described(is_pair ? read_values(InputFile(image_path(file)), offset, axes, type, rescale)
                        : read_values(file, offset, axes, type, rescale),
                axes, nifti_entries(*image));
  ArrayMetadata metadata = values.metadata();
  add_nifti_metadata(*image, metadata);
  const std::string extensions =
      extensions_in(file, header_end, is_pair ? file.size() : offset, is_big_endian);
  metadata.attributes.push_back({"header extensions", digest_unless_empty(extensions)});
  if (!extensions.empty())
    metadata.warnings.push_back(fmt::format("{} has header extensions, which are compared but not converted.",
                                            short_name(file.name())));
  return values.with_metadata(std::move(metadata));
}

}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read = fftscope::read_nifti,
                                                        .write = fftscope::write_nifti};
