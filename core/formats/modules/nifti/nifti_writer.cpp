#include <fmt/format.h>

#include "core/array/rearrange.hpp"
#include "core/formats/gzip.hpp"
#include "core/formats/modules/nifti/nifti.hpp"

namespace fftscope {
namespace {

/// The bytes of a picture whose colours come last, as NIfTI's own colour types have them. Empty for any other
/// array.
std::vector<std::uint8_t> colour_bytes(const Array& array) {
  const ArrayMetadata& metadata = array.metadata();
  if (array.rank() < 2 || metadata.role(array.rank() - 1) != AxisRole::colour ||
      metadata.stored_as != "uint8" || array.shape().back() < 3 || array.shape().back() > 4)
    return {};
  std::vector<std::uint8_t> bytes(array.size());
  for (Index i = 0; i < array.size(); ++i) {
    if (!(array[i].real() >= 0 && array[i].real() <= UINT8_MAX)) return {};
    bytes[i] = static_cast<std::uint8_t>(array[i].real());
    if (array[i] != Complex(bytes[i])) return {};
  }
  return bytes;
}

/// An affine describes NIfTI's first three dimensions, so colours and times must not fall among those.
Array with_space_last(const Array& array) {
  const ArrayMetadata& metadata = array.metadata();
  Axes space = all_axes(array.rank());
  std::erase_if(space, [&](int axis) {
    return metadata.role(axis) != AxisRole::none && metadata.role(axis) != AxisRole::slice;
  });
  space.erase(space.begin(), space.end() - std::min<Index>(3, std::ssize(space)));
  const Axes order = order_with_last(array.rank(), space);
  const Index others = array.rank() - std::ssize(space);
  const Index missing = others > 0 ? 3 - std::ssize(space) : 0;
  const Array moved = transposed(array, order);
  Shape shape = moved.shape();
  shape.insert(shape.begin() + others, missing, 1);
  ArrayMetadata arranged = metadata.without_axes();
  arranged.affine = metadata.affine;
  for (const int axis : order) arranged.labels.push_back(metadata.label(axis));
  arranged.labels.insert(arranged.labels.begin() + others, missing, {});
  return moved.reshaped(shape).with_metadata(std::move(arranged));
}

int unit_code(const std::string& unit, std::initializer_list<int> codes, int otherwise) {
  const int* found = std::ranges::find(codes, unit, nifti_unit);
  return found != codes.end() ? *found : otherwise;
}

/// Many tools ignore the unit and assume millimetres. Only a scan with an affine keeps another, so that the
/// numbers of that affine stay as they were.
void set_spacings(nifti_image& image, const ArrayMetadata& metadata) {
  const auto label_of = [&](int dimension) {
    return dimension <= image.ndim ? metadata.label(static_cast<int>(image.ndim) - dimension) : AxisLabel();
  };
  const int length_unit =
      metadata.affine ? unit_code(label_of(1).unit, {NIFTI_UNITS_METER, NIFTI_UNITS_MICRON}, NIFTI_UNITS_MM)
                      : NIFTI_UNITS_MM;
  const double per_metre = *units_per_metre(nifti_unit(length_unit));
  std::ranges::fill(image.pixdim, 1);
  for (int dimension = 1; dimension <= 3; ++dimension) {
    const AxisLabel label = label_of(dimension);
    if (const auto own = units_per_metre(label.unit); label.spacing && own) {
      image.pixdim[dimension] = *label.spacing / *own * per_metre;
      image.xyz_units = length_unit;
    } else if (label.spacing && label.unit.empty()) {
      image.pixdim[dimension] = *label.spacing;
    } else if (const auto& affine = metadata.affine) {
      const int column = dimension - 1;
      image.pixdim[dimension] =
          std::hypot((*affine)[0][column], (*affine)[1][column], (*affine)[2][column]) * per_metre / 1e3;
    }
  }
  if (const AxisLabel label = label_of(4); label.spacing) {
    const auto per_second = units_per_second(label.unit);
    image.time_units = per_second ? NIFTI_UNITS_SEC
                                  : unit_code(label.unit, {NIFTI_UNITS_HZ, NIFTI_UNITS_PPM, NIFTI_UNITS_RADS},
                                              NIFTI_UNITS_UNKNOWN);
    if (image.time_units != NIFTI_UNITS_UNKNOWN || label.unit.empty())
      image.pixdim[4] = *label.spacing / per_second.value_or(1);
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

void write_file(const std::string& path, const Shape& shape, int datatype, const ArrayMetadata& metadata,
                std::span<const std::byte> values) {
  if (values.empty() || shape.size() > 7)
    throw InputError(
        fmt::format("{} cannot hold an array of {}, as NIfTI has 1 to 7 axes: write .npy or .h5.", path,
                    format_shape(shape)));
  std::array<std::int64_t, 8> dimensions{std::ssize(shape), 1, 1, 1, 1, 1, 1, 1};
  std::ranges::reverse_copy(shape, dimensions.begin() + 1);
  const NiftiImage image(nifti_make_new_nim(dimensions.data(), datatype, 0), nifti_image_free);
  set_spacings(*image, metadata);
  set_nifti_metadata(*image, metadata);
  const bool fits_first_version = std::ranges::max(shape) <= INT16_MAX;
  image->nifti_type = fits_first_version ? NIFTI_FTYPE_NIFTI1_1 : NIFTI_FTYPE_NIFTI2_1;
  const std::string header = fits_first_version ? header_bytes(*image, nifti_convert_nim2n1hdr)
                                                : header_bytes(*image, nifti_convert_nim2n2hdr);
  const std::array parts{std::as_bytes(std::span(header)), values};
  OutputFile file(path);
  if (lower_case(path).ends_with(".gz")) {
    write_gzip(file, path, parts);
  } else {
    for (const auto part : parts) file.append(part);
  }
  file.commit();
}

}  // namespace

void write_nifti(const std::string& path, const Array& array) {
  if (const std::vector<std::uint8_t> bytes = colour_bytes(array); !bytes.empty())
    return write_file(path, {array.shape().begin(), array.shape().end() - 1},
                      array.shape().back() == 3 ? DT_RGB24 : DT_RGBA32, array.metadata(),
                      std::as_bytes(std::span(bytes)));
  const Array arranged = array.metadata().affine ? with_space_last(array) : array;
  const bool is_single = array.type().precision == Precision::f32;
  const int datatype =
      array.is_complex() ? (is_single ? DT_COMPLEX64 : DT_COMPLEX128) : (is_single ? DT_FLOAT32 : DT_FLOAT64);
  write_file(path, arranged.shape(), datatype, arranged.metadata(), arranged.bytes());
}

}  // namespace fftscope
