#include "core/formats/tiff_page_reader.hpp"

#include <cstring>

#include "core/array/rearrange.hpp"

namespace fftscope {
namespace {

/// Copies `count` samples of a row: the one at `first` and every `step`-th after it.
void copy_row(const std::byte* row, Index first, Index step, Index count, const TiffPage& layout,
              std::byte* to) {
  const Index bytes = layout.type.bytes();
  if (layout.bits == 8 * bytes && step == 1) {
    std::memcpy(to, row, count * bytes);
    return;
  }
  for (Index x = 0; x < count; ++x, to += bytes) {
    const Index start = (first + x * step) * layout.bits;
    if (layout.bits == 8 * bytes) {
      std::memcpy(to, row + start / 8, bytes);
      continue;
    }
    unsigned value = 0;
    for (Index bit = start; bit < start + layout.bits; ++bit)
      value = 2 * value + (std::to_integer<unsigned>(row[bit / 8]) >> (7 - bit % 8) & 1U);
    for (Index byte = 0; byte < bytes; ++byte) to[byte] = static_cast<std::byte>(value >> (8 * byte));
  }
}

}  // namespace

TiffPageReader::TiffPageReader(const InputFile& file) : file_(file), tiff_(file.path(), "rm") {
  if (tiff_.get() == nullptr) file.refuse_damaged(tiff_.complaint());
}

void TiffPageReader::select(const TiffPage& page) {
  if (TIFFSetSubDirectory(tiff_.get(), page.offset) == 0) file_.refuse_damaged(tiff_.complaint());
}

Array TiffPageReader::read_contiguous(const TiffSeries& series, const Rescale& rescale) {
  const TiffPage& page = series.pages.front();
  select(page);
  if (tiff_.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE || TIFFIsTiled(tiff_.get()) != 0 ||
      page.bits != 8 * page.type.bytes())
    file_.refuse_damaged("it has fewer images than its description gives");
  SampleType type = page.type;
  type.big_endian = TIFFIsBigEndian(tiff_.get()) != 0;
  const auto offset =
      static_cast<Index>(std::min<std::uint64_t>(TIFFGetStrileOffset(tiff_.get(), 0), file_.size()));
  const Index interleaved = page.has_planes ? 1 : page.shape[0];
  const Array values =
      read_samples(file_, offset, {series.page_count(), element_count(page.shape) / interleaved, interleaved},
                   type, rescale);
  return interleaved > 1 ? transposed(values, {0, 2, 1}) : values;
}

// A strip is a tile as wide as the page.
void TiffPageReader::read_page(const TiffPage& page, std::byte* samples) {
  select(page);
  TIFF* tiff = tiff_.get();
  if (tiff_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
    if (tiff_.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
      file_.refuse("holds YCbCr values: save it as RGB");
    TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  const bool tiled = TIFFIsTiled(tiff) != 0;
  if (page.shape[1] > 1 && (!tiled || tiff_.field<std::uint32_t>(TIFFTAG_TILEDEPTH) > 1))
    file_.refuse("is a volumetric TIFF in strips or deep tiles, which libtiff cannot read: save it as pages");
  const Shape tile{page.has_planes ? 1 : page.shape[0], 1,
                   tiff_.field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
                   tiled ? tiff_.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : page.shape[3]};
  const Index row_bytes = divide_up(tile[3] * tile[0] * page.bits, 8);
  const Index tile_bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
  if (std::ranges::min(tile) < 1 || tile_bytes < 1) file_.refuse_damaged("its tiles have no size");
  const Storage buffer = allocate_host(tile_bytes);
  Shape counts(tile.size());
  std::ranges::transform(page.shape, tile, counts.begin(), divide_up);
  for (Index number = 0; number < element_count(counts); ++number) {
    Shape origin = unravel(number, counts);
    Shape extent = tile;
    for (std::size_t axis = 0; axis < tile.size(); ++axis) {
      origin[axis] *= tile[axis];
      extent[axis] = std::min(tile[axis], page.shape[axis] - origin[axis]);
    }
    const Index needed = extent[2] * row_bytes;
    if ((tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, number, buffer.get(),
                                                             std::min(tile_bytes, needed)) < needed)
      file_.refuse_damaged(tiff_.complaint().empty() ? "a strip is too short" : tiff_.complaint());
    for (Index line = 0; line < extent[0] * extent[2]; ++line) {
      const Index row = line / extent[0];
      const Index sample = line % extent[0];
      const Index first = ravel({origin[0] + sample, origin[1], origin[2] + row, origin[3]}, page.shape);
      copy_row(buffer.get() + row * row_bytes, sample, tile[0], extent[3], page,
               samples + first * page.type.bytes());
    }
  }
}

}  // namespace fftscope
