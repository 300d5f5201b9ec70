#include <fmt/format.h>

#include <cstring>

#include "core/array/rearrange.hpp"
#include "core/io/formats.hpp"
#include "core/io/samples.hpp"
#include "core/io/tiff_file.hpp"
#include "core/io/tiff_stack.hpp"

namespace fftscope {
namespace {

struct PageLayout {
  Index width = 0;
  Index height = 0;
  Index samples = 1;
  int bits = 0;
  int format = SAMPLEFORMAT_UINT;

  [[nodiscard]] SampleType type() const {
    const bool complex = format == SAMPLEFORMAT_COMPLEXINT || format == SAMPLEFORMAT_COMPLEXIEEEFP;
    SampleType sample{SampleType::Kind::unsigned_integer, (bits + 7) / 8 / (complex ? 2 : 1),
                      complex ? Field::complex : Field::real};
    if (format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_COMPLEXINT)
      sample.kind = SampleType::Kind::signed_integer;
    if (format == SAMPLEFORMAT_IEEEFP || format == SAMPLEFORMAT_COMPLEXIEEEFP)
      sample.kind = SampleType::Kind::floating;
    return sample;
  }
  bool operator==(const PageLayout&) const = default;
};

/// Pages of one layout, which make one array.
struct Series {
  PageLayout layout;
  std::vector<toff_t> pages;
  std::string description;
  bool is_colour = false;
};

class TiffReader {
 public:
  explicit TiffReader(const InputFile& file) : file_(file), tiff_(file.path(), "rm") {
    if (tiff_.get() == nullptr) file.refuse_damaged(tiff_.complaint());
    do {
      const bool is_thumbnail =
          (tiff_.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
      if (!is_thumbnail || series_.empty()) add_page();
    } while (next_page());
  }

  [[nodiscard]] std::vector<Variable> variables() const {
    std::vector<Variable> found;
    for (const Series& series : series_) {
      found.push_back({fmt::format("series{}", found.size()),
                       {std::ssize(series.pages), series.layout.height, series.layout.width},
                       series.layout.type().name()});
    }
    return found;
  }

  Array read(std::size_t index) {
    const Series& series = series_[index];
    const PageLayout& layout = series.layout;
    const SampleType type = layout.type();
    const bool packed = layout.bits != 8 * type.bytes();
    if (!type.is_supported() ||
        (packed && (layout.bits > 16 || type.kind != SampleType::Kind::unsigned_integer))) {
      file_.refuse(
          fmt::format("has {}-bit samples of a kind that is not supported: save it as float32", layout.bits));
    }
    TiffStack stack = described_stack(series.description).value_or(TiffStack());
    const Index pages = std::ssize(series.pages);
    if (pages == 1 && element_count(stack.shape) > 1 && series.description.starts_with("ImageJ="))
      return read_contiguous(series, stack);
    if (element_count(stack.shape) != pages)
      stack = pages > 1 ? TiffStack{{pages}, {AxisRole::slice}} : TiffStack();
    if (layout.samples > 1) {
      stack.shape.push_back(layout.samples);
      stack.roles.push_back(series.is_colour ? AxisRole::colour : AxisRole::channel);
    }
    stack.shape.insert(stack.shape.end(), {layout.height, layout.width});
    const Index bytes = element_count(stack.shape) * type.bytes();
    require_memory(static_cast<double>(bytes), "Reading " + file_.name());
    const Storage values = allocate_host(bytes);
    for (Index page = 0; page < pages; ++page) {
      if (TIFFSetSubDirectory(tiff_.get(), series.pages[page]) == 0) file_.refuse_damaged(tiff_.complaint());
      read_page(layout, values.get() + page * (bytes / pages));
    }
    const Array array = with_roles(decode_samples(values, 0, stack.shape, type), stack.roles);
    const auto shape = layout.samples == 1 ? described_shape(series.description) : std::nullopt;
    return shape && element_count(*shape) == array.size() ? array.reshaped(*shape) : array;
  }

 private:
  bool next_page() {
    if (TIFFLastDirectory(tiff_.get()) != 0) return false;
    if (TIFFReadDirectory(tiff_.get()) == 0) file_.refuse_damaged("a page is missing");
    return true;
  }

  void add_page() {
    const PageLayout layout{
        tiff_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
        tiff_.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
        tiff_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE), tiff_.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT)};
    auto series = std::ranges::find(series_, layout, &Series::layout);
    if (series == series_.end()) {
      const char* description = tiff_.field<char*>(TIFFTAG_IMAGEDESCRIPTION);
      const auto photometric = tiff_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC);
      series = series_.insert(series, {layout,
                                       {},
                                       description != nullptr ? description : "",
                                       photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR});
    }
    series->pages.push_back(TIFFCurrentDirOffset(tiff_.get()));
  }

  static Array with_roles(const Array& array, std::vector<AxisRole> roles) {
    Meaning meaning = array.meaning();
    roles.resize(array.rank());
    meaning.roles = std::move(roles);
    return array.with_meaning(meaning);
  }

  /// ImageJ describes only the first page of a very large stack, and the others follow its values.
  Array read_contiguous(const Series& series, TiffStack stack) {
    TIFFSetSubDirectory(tiff_.get(), series.pages.front());
    SampleType type = series.layout.type();
    type.big_endian = TIFFIsBigEndian(tiff_.get()) != 0;
    stack.shape.insert(stack.shape.end(), {series.layout.height, series.layout.width});
    const auto offset =
        static_cast<Index>(std::min<std::uint64_t>(TIFFGetStrileOffset(tiff_.get(), 0), file_.size()));
    if (series.layout.samples > 1 || tiff_.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
        element_count(stack.shape) * type.bytes() > file_.size() - offset) {
      file_.refuse_damaged("it has fewer images than ImageJ described");
    }
    return with_roles(decode_samples(file_.bytes(), offset, stack.shape, type), stack.roles);
  }

  /// A strip is a tile as wide as the page.
  void read_page(const PageLayout& layout, std::byte* page) {
    TIFF* tiff = tiff_.get();
    if (tiff_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR) {
      if (tiff_.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_JPEG)
        file_.refuse("holds YCbCr values: save it as RGB");
      TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    const bool tiled = TIFFIsTiled(tiff) != 0;
    const Index width = tiled ? tiff_.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : layout.width;
    const Index height = tiff_.field<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    const Index interleaved =
        tiff_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? 1 : layout.samples;
    const Index row_bytes = divide_up(width * interleaved * layout.bits, 8);
    const Index tile_bytes = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
    if (width < 1 || height < 1 || tile_bytes < 1) file_.refuse_damaged("its tiles have no size");
    const Storage tile = allocate_host(tile_bytes);
    const Index bytes = layout.type().bytes();

    std::uint32_t number = 0;
    for (Index plane = 0; plane < layout.samples; plane += interleaved) {
      for (Index top = 0; top < layout.height; top += height) {
        for (Index left = 0; left < layout.width; left += width) {
          const Index rows = std::min(height, layout.height - top);
          const Index got = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
              tiff, number++, tile.get(), std::min(tile_bytes, rows * row_bytes));
          if (got < rows * row_bytes)
            file_.refuse_damaged(tiff_.complaint().empty() ? "a strip is too short" : tiff_.complaint());
          for (Index line = 0; line < rows * interleaved; ++line) {
            const Index row = line / interleaved;
            const Index sample = line % interleaved;
            std::byte* to =
                page + (((plane + sample) * layout.height + top + row) * layout.width + left) * bytes;
            copy_row(tile.get() + row * row_bytes, sample, interleaved, std::min(width, layout.width - left),
                     layout, to);
          }
        }
      }
    }
  }

  /// Copies `count` samples of a row: the one at `first` and every `step`-th after it.
  static void copy_row(const std::byte* row, Index first, Index step, Index count, const PageLayout& layout,
                       std::byte* to) {
    const Index bytes = layout.type().bytes();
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
  std::vector<Series> series_;
};

}  // namespace

Array read_tiff(const InputFile& file, const Source& source) {
  TiffReader reader(file);
  const auto variables = reader.variables();
  return reader.read(&chosen_variable(source, variables) - variables.data());
}

}  // namespace fftscope
