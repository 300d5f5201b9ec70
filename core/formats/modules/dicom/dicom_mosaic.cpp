#include "core/formats/modules/dicom/dicom_mosaic.hpp"

#include <gdcmCSAHeader.h>
#include <gdcmPrivateTag.h>

#include <cstring>

#include "core/formats/byte_order.hpp"

namespace fftscope {
namespace {

/// Siemens' private header of an image. One that is missing or damaged has no numbers.
class CsaHeader {
 public:
  explicit CsaHeader(const gdcm::DataSet& data) {
    const gdcm::PrivateTag& tag = gdcm::CSAHeader::GetCSAImageHeaderInfoTag();
    try {
      is_read_ = data.FindDataElement(tag) && header_.LoadFromDataElement(data.GetDataElement(tag));
    } catch (const gdcm::Exception&) {
      is_read_ = false;
    }
  }

  std::vector<double> numbers(const char* name) {
    const bool has_it = is_read_ && header_.FindCSAElementByName(name);
    const gdcm::ByteValue* value = has_it ? header_.GetCSAElementByName(name).GetByteValue() : nullptr;
    if (value == nullptr) return {};
    std::vector<double> found;
    for (const std::string& part : split({value->GetPointer(), value->GetLength()}, '\\')) {
      if (const auto number = to_number(trimmed(part.substr(0, part.find('\0'))))) found.push_back(*number);
    }
    return found;
  }

 private:
  gdcm::CSAHeader header_;
  bool is_read_ = false;
};

/// Zero if it is not stated.
double slices_in_mr_header(const gdcm::DataSet& data) {
  const gdcm::PrivateTag tag(0x0019, 0x0A, "SIEMENS MR HEADER");
  const gdcm::ByteValue* value =
      data.FindDataElement(tag) ? data.GetDataElement(tag).GetByteValue() : nullptr;
  return value != nullptr && value->GetLength() == 2 ? little_endian_from({value->GetPointer(), 2}) : 0;
}

}  // namespace

bool Mosaic::is_in(const DicomElements& top) {
  return std::ranges::count(split(top.text({0x0008, 0x0008}), '\\'), "MOSAIC") > 0;
}

std::optional<Mosaic> Mosaic::of(const DicomElements& top, Index rows, Index columns) {
  CsaHeader csa(top.data_set());
  const std::vector<double> stated = csa.numbers("NumberOfImagesInMosaic");
  const double slices = stated.empty() ? slices_in_mr_header(top.data_set()) : stated.front();
  if (slices < 1 || slices > UINT16_MAX) return std::nullopt;
  const auto side = static_cast<Index>(std::ceil(std::sqrt(slices)));
  if (rows % side != 0 || columns % side != 0) return std::nullopt;
  Mosaic mosaic{static_cast<Index>(slices), side, rows / side, columns / side};
  if (const auto normal = csa.numbers("SliceNormalVector"); normal.size() == 3)
    mosaic.direction = Point{normal[0], normal[1], normal[2]};
  return mosaic;
}

std::vector<DicomFrame> Mosaic::frames(const DicomFrame& whole, double slice_spacing) const {
  std::vector<DicomFrame> tiles(slices, whole);
  if (!whole.is_placed()) return tiles;
  // The stated position is the corner that a picture of the whole grid's size has, centred on the first
  // slice.
  const double margin = static_cast<double>(tiles_along_side - 1) / 2;
  Point first = moved(*whole.position, whole.orientation->along_column, margin * rows * whole.spacing[0]);
  first = moved(first, whole.orientation->along_row, margin * columns * whole.spacing[1]);
  tiles.front().position = first;
  for (Index i = 1; i < slices; ++i) {
    tiles[i].position.reset();
    if (direction && slice_spacing > 0) tiles[i].position = moved(first, *direction, i * slice_spacing);
  }
  return tiles;
}

void Mosaic::copy_tile(Index tile, const std::byte* picture, Index sample_bytes, std::byte* target) const {
  const Index row_bytes = columns * sample_bytes;
  for (Index y = 0; y < rows; ++y) {
    const Index row = tile / tiles_along_side * rows + y;
    std::memcpy(target + y * row_bytes,
                picture + (row * tiles_along_side + tile % tiles_along_side) * row_bytes, row_bytes);
  }
}

}  // namespace fftscope
