#include "core/formats/tiff_page_reader.hpp"

#include <libdeflate.h>
#include <zlib.h>

#include <cstring>

#include "core/array/rearrange.hpp"
#include "core/formats/byte_order.hpp"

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

/// Leaves each sample less the one that lies `step` samples before it.
template <class Sample>
void take_differences(std::span<std::byte> row, Index step) {
  auto* samples = reinterpret_cast<Sample*>(row.data());
#pragma omp simd
  for (auto i = static_cast<Index>(row.size() / sizeof(Sample)) - 1; i >= step; --i)
    samples[i] -= samples[i - step];
}

/// Turns a row back into what was compressed, on a little-endian machine.
void apply_predictor(std::span<std::byte> row, int predictor, Index sample_bytes, Index samples_in_pixel) {
  if (predictor == PREDICTOR_FLOATINGPOINT) {
    // The highest bytes of all samples come first.
    const std::vector<std::byte> samples(row.begin(), row.end());
    const Index count = std::ssize(row) / sample_bytes;
    for (Index byte = 0; byte < sample_bytes; ++byte) {
      for (Index i = 0; i < count; ++i) row[byte * count + i] = samples[(i + 1) * sample_bytes - 1 - byte];
    }
    take_differences<std::uint8_t>(row, samples_in_pixel);
  } else if (predictor == PREDICTOR_HORIZONTAL) {
    if (sample_bytes == 1) take_differences<std::uint8_t>(row, samples_in_pixel);
    if (sample_bytes == 2) take_differences<std::uint16_t>(row, samples_in_pixel);
    if (sample_bytes == 4) take_differences<std::uint32_t>(row, samples_in_pixel);
  }
}

/// Tests the checksums of a page's deflated strips, since libtiff stops unpacking each when it has enough
/// bytes.
class DeflateCheck {
 public:
  DeflateCheck(const InputFile& file, const TiffFile& tiff, Index strip_bytes)
      : file_(file), tiff_(tiff), strip_bytes_(strip_bytes) {
    const auto compression = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION);
    is_deflated_ = compression == COMPRESSION_ADOBE_DEFLATE || compression == COMPRESSION_DEFLATE;
    has_reversed_bits_ = tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB;
  }

  /// Compares a strip's checksum with that of what libtiff `decoded`, which is overwritten. Only a strip that
  /// fails this is unpacked again, by `finish`.
  void add(Index number, std::span<std::byte> decoded, Index row_bytes, Index samples_in_pixel) {
    if (!is_deflated_) return;
    const int predictor = tiff_.field<std::uint16_t>(TIFFTAG_PREDICTOR);
    const Index sample_bytes = divide_up(tiff_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), 8);
    for (Index row = 0; row < std::ssize(decoded); row += row_bytes)
      apply_predictor(decoded.subspan(row, row_bytes), predictor, sample_bytes, samples_in_pixel);
    const Index start = std::min<std::uint64_t>(TIFFGetStrileOffset(tiff_.get(), number), file_.size());
    const Index count =
        std::min<std::uint64_t>(TIFFGetStrileByteCount(tiff_.get(), number), file_.size() - start);
    if (count < 4 || big_endian_from(file_.text_at(start + count - 4, 4)) !=
                         libdeflate_adler32(1, decoded.data(), decoded.size()))
      doubtful_.push_back({start, count, std::ssize(decoded)});
  }

  void finish() const {
    parallel_for(std::ssize(doubtful_), grain_for(strip_bytes_), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        if (!is_intact(doubtful_[i])) file_.refuse_damaged("a strip does not match its checksum");
      }
    });
  }

 private:
  struct Strip {
    Index start;
    Index count;
    Index unpacked_bytes;
  };

  /// A stream that lacks its end must have exactly the size of its strip.
  [[nodiscard]] bool is_intact(const Strip& strip) const {
    constexpr Index block_bytes = 1 << 17;
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
    std::vector<Bytef> unpacked(std::min(block_bytes, strip_bytes_));
    std::string packed;
    int status = Z_OK;
    // Some programs pad a strip, but none by as much.
    for (Index done = 0;
         status == Z_OK && static_cast<Index>(stream.total_out) < 2 * strip_bytes_ + block_bytes;
         status = inflate(&stream, Z_NO_FLUSH)) {
      stream.next_out = unpacked.data();
      stream.avail_out = unpacked.size();
      if (stream.avail_in > 0) continue;
      packed = file_.text_at(strip.start + done, std::min(block_bytes, strip.count - done));
      done += std::ssize(packed);
      stream.next_in = reinterpret_cast<Bytef*>(packed.data());
      stream.avail_in = packed.size();
      if (has_reversed_bits_) TIFFReverseBits(stream.next_in, std::ssize(packed));
    }
    const auto size = static_cast<Index>(stream.total_out);
    return status == Z_STREAM_END ||
           (status == Z_BUF_ERROR && (size == strip.unpacked_bytes || size == strip_bytes_));
  }

  const InputFile& file_;
  const TiffFile& tiff_;
  Index strip_bytes_;
  bool is_deflated_;
  bool has_reversed_bits_;
  std::vector<Strip> doubtful_;
};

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
  DeflateCheck checksums(file_, tiff_, tile_bytes);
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
    checksums.add(number, {buffer.get(), static_cast<std::size_t>(needed)}, row_bytes, tile[0]);
  }
  checksums.finish();
}

}  // namespace fftscope
