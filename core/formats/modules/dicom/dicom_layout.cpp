#include "core/formats/modules/dicom/dicom_layout.hpp"

#include <algorithm>

#include "core/array/words.hpp"
#include "core/formats/byte_order.hpp"

namespace fftscope {
namespace {

constexpr Index undefined_length = 0xFFFFFFFF;
constexpr Index delimiter_group = 0xFFFE;

class ElementWalk {
 public:
  explicit ElementWalk(const InputFile& file)
      : file_(file), position_(file.size() >= 132 && file.head().substr(128, 4) == "DICM" ? 132 : 0) {}

  DicomLayout layout() {
    std::string syntax;
    std::string sop_class;
    while (number_at(position_, 2) == 2) {
      const Element element = next();
      if (element.number == 0x02) sop_class = uid_in(element);
      if (element.number == 0x10) syntax = uid_in(element);
      skip(element, 0);
    }
    if (syntax.starts_with("1.2.840.10008.1.2.1.99")) return {.is_deflated = true, .sop_class = sop_class};
    is_big_endian_ =
        syntax.starts_with("1.2.840.10008.1.2.2") || (syntax.empty() && number_at(position_, 2) == 0x0800);
    is_explicit_ = has_explicit_vr();
    DicomLayout found{
        .is_rle = syntax == "1.2.840.10008.1.2.5", .is_big_endian = is_big_endian_, .sop_class = sop_class};
    while (position_ < file_.size() && found.pixels == DicomLayout::Pixels::none) {
      const Element element = next();
      if (element.group == 0x08 && element.number == 0x16) found.sop_class = uid_in(element);
      found.describes_an_image |= element.group == 0x28 && element.number == 0x10;
      found.has_spectroscopy |= element.group == 0x5600 && element.number == 0x20;
      if (element.group == 0x7FE0 && (element.number == 0x10 || element.number == 8 || element.number == 9)) {
        found.pixels = element.number == 8 ? DicomLayout::Pixels::floats : DicomLayout::Pixels::doubles;
        if (element.number == 0x10) found.pixels = DicomLayout::Pixels::integers;
        found.has_words = bytes_at(position_ - 8, 2) == "OW";
        if (element.length == undefined_length) {
          found.fragments = fragments();
          break;
        }
        found.bytes = element.length;
        found.offset = position_;
      }
      skip(element, 0);
    }
    return found;
  }

 private:
  struct Element {
    Index group;
    Index number;
    Index length;
  };

  std::string_view bytes_at(Index offset, Index count) {
    constexpr Index window_size = 16384;
    if (offset + count > file_.size()) file_.refuse_damaged("it ends inside an element");
    if (offset < window_start_ || offset + count > window_start_ + std::ssize(window_))
      window_ = file_.text_at(window_start_ = offset, std::min(window_size, file_.size() - offset));
    return std::string_view(window_).substr(offset - window_start_, count);
  }

  Index number_at(Index offset, int count) {
    return static_cast<Index>(unsigned_from(bytes_at(offset, count), is_big_endian_));
  }

  std::string uid_in(const Element& element) {
    const std::string_view padded = bytes_at(position_, std::min<Index>(element.length, 64));
    return std::string(trimmed(padded.substr(0, padded.find('\0'))));
  }

  bool has_explicit_vr() {
    return std::ranges::all_of(bytes_at(position_ + 4, 2),
                               [](char letter) { return letter >= 'A' && letter <= 'Z'; });
  }

  /// Reads an element's tag and length, and stops at its value.
  Element next() {
    constexpr auto long_types =
        name_list("OB", "OD", "OF", "OL", "OV", "OW", "SQ", "SV", "UC", "UN", "UR", "UT", "UV");
    Element element{number_at(position_, 2), number_at(position_ + 2, 2), number_at(position_ + 4, 4)};
    if (is_explicit_ && element.group != delimiter_group && has_explicit_vr()) {
      const bool is_long = std::ranges::count(long_types, bytes_at(position_ + 4, 2)) > 0;
      element.length = is_long ? number_at(position_ + 8, 4) : number_at(position_ + 6, 2);
      position_ += is_long ? 4 : 0;
    }
    position_ += 8;
    return element;
  }

  /// A sequence or an item of undefined length goes on until its delimiter.
  void skip(const Element& element, int depth) {
    constexpr int deepest = 64;
    if (depth > deepest) file_.refuse_damaged("its sequences are nested too deeply");
    if (element.length != undefined_length) {
      bytes_at(position_ += element.length, 0);
      return;
    }
    for (Element inner = next(); inner.group != delimiter_group || inner.number == 0xE000; inner = next())
      skip(inner, depth + 1);
  }

  /// Steps over the items of compressed pixels. The first is only a table of offsets.
  std::vector<DicomLayout::Fragment> fragments() {
    std::vector<DicomLayout::Fragment> found;
    for (Element item = next(); item.group != delimiter_group || item.number == 0xE000; item = next()) {
      const std::string_view start = bytes_at(position_, std::min<Index>(item.length, 4));
      found.push_back(
          {position_, item.length, start.starts_with("\xFF\xD8\xFF") || start == "\xFF\x4F\xFF\x51"});
      bytes_at(position_ += item.length, 0);
    }
    if (!found.empty()) found.erase(found.begin());
    return found;
  }

  const InputFile& file_;
  Index position_;
  bool is_explicit_ = true;
  bool is_big_endian_ = false;
  std::string window_;
  Index window_start_ = 0;
};

}  // namespace

DicomLayout dicom_layout_of(const InputFile& file) { return ElementWalk(file).layout(); }

}  // namespace fftscope
