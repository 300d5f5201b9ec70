#include <fmt/format.h>

#include <cstring>

#include "core/array/rearrange.hpp"
#include "core/capture/metadata_json.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/sample_decoder.hpp"
#include "core/formats/tiff_file.hpp"
#include "core/formats/tiff_series.hpp"

namespace fftscope {
namespace {

SampleType tiff_sample_type(int format, int bits) {
  const bool complex = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP;
  SampleType sample{SampleType::Kind::unsigned_integer, (bits + 7) / 8 / (complex ? 2 : 1),
                    complex ? Field::complex : Field::real};
  if (format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_COMPLEXINT)
    sample.kind = SampleType::Kind::signed_integer;
  if (format == SAMPLEFORMAT_IEEEFP || format == SAMPLEFORMAT_COMPLEXIEEEFP)
    sample.kind = SampleType::Kind::floating;
  return sample;
}

/// A series' axes with those within a page: its samples and its depth.
FileAxes all_axes_of(const TiffSeries& series) {
  const TiffPage& page = series.pages.front();
  FileAxes axes = series.axes;
  if (page.shape[0] > 1)
    axes.insert(axes.end() - 2, {page.shape[0], "", page.is_colour ? AxisRole::colour : AxisRole::channel});
  if (page.shape[1] > 1) axes.insert(axes.end() - 2, {page.shape[1], "z", AxisRole::slice});
  return axes;
}

/// tifffile's shape has a pixel's samples last, unless they were saved as planes.
Array as_written(Array values, const TiffSeries& series) {
  const TiffPage& page = series.pages.front();
  if (page.shape[0] > 1 && !page.has_planes)
    values =
        transposed(values, order_with_last(values.rank(), {values.rank() - (page.shape[1] > 1 ? 4 : 3)}));
  values = values.reshaped(*series.written_shape);
  const std::string key = fmt::format("\"{}\": ", metadata_attribute);
  const auto start = page.description.find(key);
  if (start == std::string::npos) return values;
  return values.with_metadata(metadata_from_json(
      page.description.substr(start + key.size(), page.description.size() - 1 - start - key.size()), values));
}

class TiffReader {
 public:
  explicit TiffReader(const InputFile& file) : file_(file), tiff_(file.path(), "rm") {
    if (tiff_.get() == nullptr) file.refuse_damaged(tiff_.complaint());
    std::vector<TiffPage> pages;
    do {
      const bool is_thumbnail =
          (tiff_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
      if (!is_thumbnail || pages.empty()) pages.push_back(current_page());
    } while (next_page());
    if (tiff_.lost_a_tag()) file.refuse_damaged("a tag lies beyond its end");
    series_ = series_of(pages);
  }

  [[nodiscard]] std::vector<Variable> variables() const {
    std::vector<Variable> found;
    for (const TiffSeries& series : series_) {
      const TiffPage& page = series.pages.front();
      const bool is_packed = page.bits != 8 * page.type.bytes();
      const bool is_readable =
          page.type.is_supported() &&
          (!is_packed || (page.bits <= 16 && page.type.kind == SampleType::Kind::unsigned_integer));
      found.push_back(
          {fmt::format("series{}", found.size()),
           series.written_shape.value_or(shape_of(all_axes_of(series))), page.type.name(),
           is_readable ? "" : fmt::format("its samples have {} bits, so save it as float32", page.bits)});
    }
    return found;
  }

  Array read(std::size_t index) {
    const TiffSeries& series = series_[index];
    const std::string& description = series.pages.front().description;
    Array values =
        series.page_count() > std::ssize(series.pages) ? read_contiguous(series) : read_pages(series);
    values = described(values, all_axes_of(series),
                       description.empty() ? FileHeader() : FileHeader{{"description", description}});
    if (series.written_shape) values = as_written(values, series);
    return series.warning.empty() ? values
                                  : with_warning(values, fmt::format("{} {}.", file_.name(), series.warning));
  }

 private:
  bool next_page() {
    if (TIFFLastDirectory(tiff_.get()) != 0) return false;
    if (TIFFReadDirectory(tiff_.get()) == 0) file_.refuse_damaged("a page is missing");
    return true;
  }

  [[nodiscard]] TiffPage current_page() const {
    const int bits = tiff_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const char* description = tiff_.field<char*>(TIFFTAG_IMAGEDESCRIPTION);
    const auto photometric = tiff_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
    TiffPage page{
        .offset = TIFFCurrentDirOffset(tiff_.get()),
        .shape = {tiff_.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
                  tiff_.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH),
                  tiff_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                  tiff_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH)},
        .bits = bits,
        .type = tiff_sample_type(tiff_.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits),
        .is_colour = photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR,
        .has_planes = tiff_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE,
        .description = description != nullptr ? description : "",
        .resolution = {tiff_.field<float>(TIFFTAG_YRESOLUTION), tiff_.field<float>(TIFFTAG_XRESOLUTION)}};
    if (element_count(page.shape) == 0) file_.refuse_damaged("a page has no pixels");
    return page;
  }

  void select(const TiffPage& page) {
    if (TIFFSetSubDirectory(tiff_.get(), page.offset) == 0) file_.refuse_damaged(tiff_.complaint());
  }

  Array read_pages(const TiffSeries& series) {
    const TiffPage& first = series.pages.front();
    const Shape shape = shape_of(all_axes_of(series));
    require_memory(static_cast<double>(element_count(shape) * first.type.element_type().bytes()),
                   "Reading " + file_.name());
    const Index page_size = element_count(first.shape);
    const Storage samples = allocate_host(page_size * first.type.bytes());
    if (series.pages.size() == 1) {
      read_page(first, samples.get());
      return decode_samples(samples, 0, shape, first.type);
    }
    SampleDecoder decoder(shape, first.type);
    for (Index i = 0; i < std::ssize(series.pages); ++i) {
      read_page(series.pages[i], samples.get());
      decoder.decode(samples.get(), i * page_size, page_size);
    }
    return std::move(decoder).finish();
  }

  /// ImageJ and tifffile describe only the first page of a very large stack, and the others follow its
  /// values.
  Array read_contiguous(const TiffSeries& series) {
    const TiffPage& page = series.pages.front();
    select(page);
    if (tiff_.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
        TIFFIsTiled(tiff_.get()) != 0 || page.bits != 8 * page.type.bytes())
      file_.refuse_damaged("it has fewer images than its description gives");
    SampleType type = page.type;
    type.big_endian = TIFFIsBigEndian(tiff_.get()) != 0;
    const auto offset =
        static_cast<Index>(std::min<std::uint64_t>(TIFFGetStrileOffset(tiff_.get(), 0), file_.size()));
    const Index interleaved = page.has_planes ? 1 : page.shape[0];
    const Array values = read_samples(
        file_, offset, {series.page_count(), element_count(page.shape) / interleaved, interleaved}, type);
    return interleaved > 1 ? transposed(values, {0, 2, 1}) : values;
  }

  /// A strip is a tile as wide as the page.
  void read_page(const TiffPage& page, std::byte* samples) {
    select(page);
    TIFF* tiff = tiff_.get();
    if (tiff_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
      if (tiff_.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
        file_.refuse("holds YCbCr values: save it as RGB");
      TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    const bool tiled = TIFFIsTiled(tiff) != 0;
    if (page.shape[1] > 1 && (!tiled || tiff_.field<std::uint32_t>(TIFFTAG_TILEDEPTH) > 1))
      file_.refuse(
          "is a volumetric TIFF in strips or deep tiles, which libtiff cannot read: save it as pages");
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

  /// Copies `count` samples of a row: the one at `first` and every `step`-th after it.
  static void copy_row(const std::byte* row, Index first, Index step, Index count, const TiffPage& layout,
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

  const InputFile& file_;
  TiffFile tiff_;
  std::vector<TiffSeries> series_;
};

}  // namespace

Array read_tiff(const InputFile& file, const Source& source) {
  TiffReader reader(file);
  const auto variables = reader.variables();
  return reader.read(&chosen_variable(source, variables) - variables.data());
}

}  // namespace fftscope
