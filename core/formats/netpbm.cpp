#include <fmt/format.h>

#include "core/array/rearrange.hpp"
#include "core/formats/file_remarks.hpp"
#include "core/formats/formats.hpp"
#include "core/formats/picture_tags.hpp"
#include "core/formats/sample_decoder.hpp"

/// PBM, PGM, PPM, PAM and PFM, with their values as they are stored.
namespace fftscope {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// The words of a header, or of a plain file's values, without comments.
class Words {
 public:
  Words(const InputFile& file, std::string_view text) : file_(file), text_(text) {}

  /// In a plain bitmap, every digit is a word.
  std::string_view next(std::size_t longest = std::string_view::npos) {
    if (is_at_end()) file_.refuse_damaged("it ends too early");
    const std::string_view word =
        text_.substr(position_, std::min(longest, text_.find_first_of(" \t\r\n#", position_) - position_));
    position_ += word.size();
    return word;
  }

  Index whole_number(Index least, Index most, std::size_t longest = std::string_view::npos) {
    const auto number = to_integer(next(longest));
    if (!number || *number < least || *number > most)
      file_.refuse_damaged("it has a number that is out of range");
    return *number;
  }

  /// Moves on to the next word, if there is one.
  bool is_at_end() {
    while ((position_ = text_.find_first_not_of(blanks, position_)) < text_.size() && text_[position_] == '#')
      position_ = text_.find_first_of("\r\n", position_);
    return position_ >= text_.size();
  }

  /// Binary values start one blank after the last word.
  [[nodiscard]] Index data_offset() const { return static_cast<Index>(position_ + 1); }

 private:
  const InputFile& file_;
  std::string_view text_;
  std::size_t position_ = 2;
};

struct NetpbmHeader {
  Shape shape{1, 1, 1};
  SampleType type{SampleType::Kind::unsigned_integer, 1, Field::real, true};
  /// The value of white, or a PFM's scale.
  double full_scale = 1;
};

NetpbmHeader parse_netpbm_header(char kind, Words& words) {
  constexpr Index longest_side = Index{1} << 31;
  NetpbmHeader header;
  Index largest = 1;
  if (kind == '7') {
    for (std::string_view key = words.next(); key != "ENDHDR"; key = words.next()) {
      if (key == "HEIGHT") header.shape[0] = words.whole_number(1, longest_side);
      if (key == "WIDTH") header.shape[1] = words.whole_number(1, longest_side);
      if (key == "DEPTH") header.shape[2] = words.whole_number(1, longest_side);
      if (key == "MAXVAL") largest = words.whole_number(1, 65535);
    }
  } else {
    header.shape[1] = words.whole_number(1, longest_side);
    header.shape[0] = words.whole_number(1, longest_side);
    header.shape[2] = kind == '3' || kind == '6' || kind == 'F' ? 3 : 1;
    if (kind == 'f' || kind == 'F') {
      const std::string_view scale = words.next();
      return {header.shape, {.big_endian = !scale.starts_with('-')}, std::abs(to_number(scale).value_or(1))};
    }
    if (kind != '1' && kind != '4') largest = words.whole_number(1, 65535);
  }
  header.type.part_bytes = largest > 255 ? 2 : 1;
  header.full_scale = static_cast<double>(largest);
  return header;
}

Array plain_values(const InputFile& file, const NetpbmHeader& header, bool is_bitmap, Words& words) {
  if (element_count(header.shape) > file.size())
    file.refuse_damaged("it has fewer values than its header says");
  ArrayBuilder values(header.shape, float32);
  std::generate_n(values.data<float>(), element_count(header.shape), [&] {
    return static_cast<float>(is_bitmap ? words.whole_number(0, 1, 1) : words.whole_number(0, 65535));
  });
  if (!words.is_at_end()) file.refuse("has more values than its header says: save one image in each file");
  return std::move(values).finish({.stored_as = header.type.name()});
}

/// Where the binary values start. One line break after them is harmless, but before them it would shift them
/// all.
Index checked_offset(const InputFile& file, const NetpbmHeader& header, bool is_bitmap, Index offset) {
  const Index needed = is_bitmap ? header.shape[0] * divide_up(header.shape[1], 8)
                                 : element_count(header.shape) * header.type.bytes();
  const Index spare = file.size() - offset - needed;
  if (spare == 1 && file.head().substr(offset - 1).starts_with("\r\n")) return offset + 1;
  if (spare > 1 || (spare == 1 && !trimmed(file.text_at(file.size() - 1, 1)).empty()))
    file.refuse(
        fmt::format("has {} after its first image: save one image in each file", counted(spare, "byte")));
  return offset;
}

Array bitmap_values(const InputFile& file, const NetpbmHeader& header, Index offset) {
  const Index width = header.shape[1];
  const Array bytes = read_samples(file, offset, {header.shape[0], divide_up(width, 8)}, header.type);
  const auto bit_at = [&](Index i) {
    return static_cast<int>(bytes[i / width * bytes.shape()[1] + i % width / 8].real()) >>
               (7 - i % width % 8) &
           1;
  };
  return Array::generate(header.shape, float32, bit_at).with_metadata(bytes.metadata());
}

}  // namespace

bool has_netpbm_header(const InputFile& file) {
  const std::string_view head = file.head();
  if (head.size() < 3 || std::string_view("1234567fF").find(head[1]) == std::string_view::npos ||
      blanks.find(head[2]) == std::string_view::npos)
    return false;
  // A table's headings can be P1, P2 and so on, and a width cannot.
  const std::size_t next = head.find_first_not_of(blanks, 2);
  return next == std::string_view::npos || head[1] == '7' || head[next] == '#' ||
         std::isdigit(static_cast<unsigned char>(head[next])) != 0;
}

Array read_netpbm(const InputFile& file, const Source& /*source*/) {
  const char kind = file.head()[1];
  const bool is_plain = kind <= '3';
  const std::string text = is_plain ? file.text() : std::string(file.head());
  Words words(file, text);
  const NetpbmHeader header = parse_netpbm_header(kind, words);
  Array values;
  if (is_plain) {
    values = plain_values(file, header, kind == '1', words);
  } else {
    const Index offset = checked_offset(file, header, kind == '4', words.data_offset());
    values = kind == '4' ? bitmap_values(file, header, offset)
                         : read_samples(file, offset, header.shape, header.type);
  }
  const auto [height, width, channels] = std::tuple(header.shape[0], header.shape[1], header.shape[2]);
  if (kind == 'f' || kind == 'F') {
    // These start with their bottom row.
    const Shape strides = strides_of(header.shape);
    values = IndexMap(header.shape, [&, last = height - 1](int axis, Index i) {
               return (axis == 0 ? last - i : i) * strides[axis];
             }).gather(values);
  }
  FileAxes axes{{height, "y"}, {width, "x"}};
  if (channels > 1)
    axes.insert(axes.begin(), {channels, "", channels >= 3 ? AxisRole::colour : AxisRole::channel});
  const bool is_bitmap = kind == '1' || kind == '4';
  values = with_attributes(
      values, PictureTags{.photometric = is_bitmap ? PictureTags::white_is_zero : ""}.attributes());
  values = with_attribute(values, {"full scale", "", {header.full_scale}});
  return described(channels > 1 ? transposed(values, {2, 0, 1}) : values, axes);
}

}  // namespace fftscope
