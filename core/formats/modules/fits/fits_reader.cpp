#include <endian.h>
#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "core/formats/byte_order.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/format_module.hpp"
#include "core/formats/modules/fits/fits_file.hpp"
#include "core/formats/modules/fits/world_coordinates.hpp"
#include "core/formats/sample_decoder.hpp"

namespace fftscope {
namespace {

struct CloseFits {
  void operator()(fitsfile* file) const {
    int status = 0;
    fits_close_file(file, &status);
  }
};
using FitsHandle = std::unique_ptr<fitsfile, CloseFits>;

/// A FITS file is a row of header-data units (HDUs), each with a header and an image or a table. They are
/// counted from 0 here.
class FitsReader {
 public:
  explicit FitsReader(const InputFile& file) : file_(file), lock_(cfitsio_mutex) {
    fitsfile* opened = nullptr;
    check(fits_open_diskfile(&opened, file.path().c_str(), READONLY, &status_));
    fits_.reset(opened);
  }

  Array read(const Source& source) {
    std::vector<Variable> variables;
    std::vector<std::string> named;
    int hdu = 0;
    for (; move_to(hdu); ++hdu) {
      if (is_named(source.variable)) named.push_back(std::to_string(hdu));
      if (auto variable = current_variable(hdu)) variables.push_back(std::move(*variable));
    }
    const Index unread_bytes = bytes_after(hdu - 1);
    if (named.size() > 1) {
      throw WhichVariable(
          fmt::format("{} has {} extensions named {}: choose {}, as in {}::{}.", source.path, named.size(),
                      source.variable, listed(named, "or"), source.path, named.front()),
          source.path, variables);
    }
    Source numbered = source;
    if (!named.empty()) numbered.variable = named.front();
    move_to(std::stoi(chosen_variable(numbered, variables).name));
    const FileHeader header = entries();
    Array image = described(values(source.keeps_stored_values), axes(), header);
    if (!matches_its_datasum()) {
      if (!source.is_only_values)
        file_.refuse(
            "is damaged, as its values do not match their DATASUM: copy it again, or if they were edited on "
            "purpose, add ::only=values");
      image = with_warning(
          image, fmt::format("The values of {} do not match their DATASUM.", short_name(file_.name())));
    }
    if (const auto place = world_coordinates_in(header)) image = with_attribute(image, *place);
    if (const std::string name = text("BUNIT"); !name.empty() && !source.keeps_stored_values)
      image = with_attribute(image, {"unit", name});
    return with_unread_bytes(image, file_, unread_bytes);
  }

 private:
  /// An extension is known by its name, or by its name and version, as in "SCI,2".
  [[nodiscard]] bool is_named(const std::string& wanted) const {
    const std::string name = lower_case(text("EXTNAME"));
    const std::vector<std::string> parts = split(lower_case(wanted), ',');
    return !name.empty() &&
           (lower_case(wanted) == name ||
            (parts.size() == 2 && parts[0] == name && to_number(parts[1]) == number("EXTVER").value_or(1)));
  }

  /// Nothing for an HDU that holds no values.
  std::optional<Variable> current_variable(int hdu) {
    Variable variable{
        std::to_string(hdu), {}, text("EXTNAME"), "it is a table, so save the column as an image"};
    if (!is_image() || text("GROUPS") == "T") return variable;
    const SampleType type = stored_type();
    variable = {variable.name, shape_of(axes()), std::string(trimmed(type.name() + " " + variable.type))};
    if (type.name() == "int64" && fits_is_compressed_image(fits_.get(), &status_) != 0)
      variable.obstacle = "CFITSIO does not unpack 64-bit integers, so save it uncompressed";
    if (variable.shape.empty() || std::ranges::min(variable.shape) == 0) return std::nullopt;
    return variable;
  }

  /// Some programs pad a file with a blank block, which does not count.
  Index bytes_after(int hdu) {
    LONGLONG end = 0;
    check(fits_movabs_hdu(fits_.get(), hdu + 1, nullptr, &status_));
    check(fits_get_hduaddrll(fits_.get(), nullptr, nullptr, &end, &status_));
    const Index count = file_.size() - end;
    const bool is_padding =
        count > 0 && count <= 2880 &&
        file_.text_at(end, count).find_first_not_of(std::string{'\0', ' ', '\n'}) == std::string::npos;
    return is_padding ? 0 : count;
  }

  /// DATASUM is the ones' complement sum of an HDU's data, in words of 32 bits. CHECKSUM covers the header
  /// too, which many programs edit without renewing it. CFITSIO's own test reads the file in small blocks on
  /// one core.
  bool matches_its_datasum() {
    const auto stated = to_integer(trimmed(text("DATASUM")));
    if (!stated) return true;
    LONGLONG start = 0;
    LONGLONG end = 0;
    check(fits_get_hduaddrll(fits_.get(), nullptr, &start, &end, &status_));
    constexpr Index piece_bytes = 1 << 18;
    constexpr std::uint64_t all_ones = 0xFFFFFFFF;
    const Index count = std::max<Index>(0, std::min<Index>(end, file_.size()) - start);
    std::vector<std::uint64_t> sums(divide_up(count, piece_bytes));
    parallel_for(count, piece_bytes, [&](Index first, Index last) {
      std::vector<std::uint32_t> words(divide_up(last - first, 4));
      file_.read_at(start + first, std::as_writable_bytes(std::span(words)).first(last - first));
      std::uint64_t own = 0;
      for (const std::uint32_t word : words) own += be32toh(word);
      sums[first / piece_bytes] = own % all_ones;
    });
    const std::uint64_t sum = std::accumulate(sums.begin(), sums.end(), std::uint64_t{0}) % all_ones;
    return sum == static_cast<std::uint64_t>(*stated) % all_ones;
  }

  void check(int status) const {
    if (status != 0) file_.refuse_damaged(fits_complaint(status));
  }

  /// False after the last HDU. CFITSIO says the same of a file that ends inside one.
  bool move_to(int hdu) {
    int status = 0;
    LONGLONG header = 0;
    LONGLONG data = 0;
    LONGLONG end = 0;
    check(fits_get_hduaddrll(fits_.get(), &header, &data, &end, &status_));
    if (fits_movabs_hdu(fits_.get(), hdu + 1, nullptr, &status) == 0) return true;
    constexpr Index block = 2880;
    if (end - block >= file_.size() || (end + 8 <= file_.size() && file_.text_at(end, 8) == "XTENSION"))
      file_.refuse_damaged(fmt::format("unit {} is incomplete", end < file_.size() ? hdu : hdu - 1));
    return false;
  }

  bool is_image() {
    int type = 0;
    check(fits_get_hdu_type(fits_.get(), &type, &status_));
    return type == IMAGE_HDU;
  }

  [[nodiscard]] std::string text(const std::string& key) const {
    std::array<char, FLEN_VALUE> value{};
    int status = 0;
    return fits_read_key(fits_.get(), TSTRING, key.c_str(), value.data(), nullptr, &status) == 0
               ? value.data()
               : "";
  }

  [[nodiscard]] std::optional<double> number(const std::string& key) const {
    double value = 0;
    int status = 0;
    return fits_read_key(fits_.get(), TDOUBLE, key.c_str(), &value, nullptr, &status) == 0
               ? std::optional(value)
               : std::nullopt;
  }

  SampleType stored_type() {
    int bits = 0;
    check(fits_get_img_type(fits_.get(), &bits, &status_));
    const auto whole =
        bits == BYTE_IMG ? SampleType::Kind::unsigned_integer : SampleType::Kind::signed_integer;
    return {bits < 0 ? SampleType::Kind::floating : whole, std::abs(bits) / 8, Field::real, true};
  }

  FileAxes axes() {
    int rank = 0;
    std::array<LONGLONG, max_rank> lengths{};
    check(fits_get_img_paramll(fits_.get(), max_rank, nullptr, &rank, lengths.data(), &status_));
    if (rank > max_rank) file_.refuse("has an image with more than 16 axes");
    FileAxes found;
    for (int n = rank; n >= 1; --n) {
      const auto key = [n](std::string_view stem, std::string_view row = "") {
        return fmt::format("{}{}{}", stem, row, n);
      };
      // A step along this axis moves by one column of the matrix that maps pixels to the world.
      const auto column_length = [&](std::string_view matrix, bool is_scaled) {
        double length = 0;
        for (int row = 1; row <= rank; ++row) {
          const double entry =
              number(key(matrix, fmt::format("{}_", row))).value_or(is_scaled && row == n ? 1 : 0);
          length =
              std::hypot(length, entry * (is_scaled ? number(fmt::format("CDELT{}", row)).value_or(0) : 1));
        }
        return length;
      };
      const double spacing = column_length("CD", false);
      found.push_back({lengths.at(n - 1), text(key("CTYPE")), n == 3 ? AxisRole::slice : AxisRole::none,
                       spacing > 0 ? spacing : column_length("PC", true), text(key("CUNIT")), n == 2});
    }
    return found;
  }

  FileHeader entries() {
    int count = 0;
    check(fits_get_hdrspace(fits_.get(), &count, nullptr, &status_));
    FileHeader header;
    for (int n = 1; n <= count; ++n) {
      std::array<std::array<char, FLEN_CARD>, 3> card{};
      if (int status = 0;
          fits_read_keyn(fits_.get(), n, card[0].data(), card[1].data(), card[2].data(), &status) == 0 &&
          card[0][0] != 0)
        header.emplace_back(card[0].data(), card[1][0] != 0 ? card[1].data() : card[2].data());
    }
    return header;
  }

  Array values(bool keeps_stored_values) {
    const Shape shape = shape_of(axes());
    SampleType type = stored_type();
    Rescale rescale{number("BSCALE").value_or(1), number("BZERO").value_or(0),
                    type.is_integer() ? number("BLANK") : std::nullopt};
    if (keeps_stored_values) rescale = {};
    if (fits_is_compressed_image(fits_.get(), &status_) == 0) {
      LONGLONG header = 0;
      LONGLONG data = 0;
      check(fits_get_hduaddrll(fits_.get(), &header, &data, nullptr, &status_));
      if (type.is_integer() && type.part_bytes == 8 && rescale.intercept == 0x1p63)
        file_.refuse("holds unsigned 64-bit integers, which fftscope does not read: save them as floats");
      return read_samples(file_, data, shape, type, rescale);
    }
    return unpacked(shape, type, rescale);
  }

  /// A tile-compressed image, a few rows at a time.
  Array unpacked(const Shape& shape, SampleType type, Rescale rescale) {
    const Index count = element_count(shape);
    require_memory(static_cast<double>(count * type.element_type().bytes()), "Reading " + file_.name());
    if (const auto blank = number("ZBLANK"); blank && type.is_integer() && rescale.changes_values())
      rescale.blank = blank;
    check(fits_set_bscale(fits_.get(), 1, 0, &status_));
    type.big_endian = is_big_endian_host;
    constexpr std::array integer_codes{TBYTE, TSHORT, TINT, TLONGLONG};
    const int code = type.is_integer() ? integer_codes.at(std::bit_width(unsigned(type.part_bytes)) - 1)
                                       : (type.part_bytes == 4 ? TFLOAT : TDOUBLE);
    float no_float = NAN;
    double no_double = NAN;
    void* undefined =
        type.is_integer() ? nullptr : (code == TFLOAT ? static_cast<void*>(&no_float) : &no_double);
    SampleDecoder decoder(shape, type, {&rescale, 1});
    // Whole planes, so that no tile is unpacked many times.
    const Index plane = element_count(
        lengths_along(shape, last_axes(static_cast<int>(shape.size()), std::min<int>(2, shape.size()))));
    const Storage piece = allocate_host(plane * type.bytes());
    for (Index first = 0; first < count; first += plane) {
      int any_undefined = 0;
      check(fits_read_img(fits_.get(), code, first + 1, plane, undefined, piece.get(), &any_undefined,
                          &status_));
      decoder.decode(piece.get(), first, plane, rescale);
    }
    return std::move(decoder).finish();
  }

  const InputFile& file_;
  std::scoped_lock<std::mutex> lock_;
  FitsHandle fits_;
  int status_ = 0;
};

Array read_fits(const InputFile& file, const Source& source) { return FitsReader(file).read(source); }

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read = fftscope::read_fits,
                                                        .write = fftscope::write_fits};
