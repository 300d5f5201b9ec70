#pragma once

#include <tiffio.h>

#include <array>
#include <memory>
#include <string>

namespace fftscope {

/// GeoTIFF's pixel scale, tie points, transformation, and its keys with their numbers and their text.
inline constexpr std::array<std::pair<std::uint32_t, TIFFDataType>, 6> geotiff_tags{{{33550, TIFF_DOUBLE},
                                                                                     {33922, TIFF_DOUBLE},
                                                                                     {34264, TIFF_DOUBLE},
                                                                                     {34735, TIFF_SHORT},
                                                                                     {34736, TIFF_DOUBLE},
                                                                                     {34737, TIFF_ASCII}}};

/// An open TIFF, with the first error that libtiff reported on it.
class TiffFile {
 public:
  TiffFile(const std::string& path, const char* mode) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, &lost_a_tag_);
    tiff_ = TIFFOpenExt(path.c_str(), mode, options.get());
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() {
    if (tiff_ != nullptr) TIFFClose(tiff_);
  }

  /// Null if the file could not be opened.
  [[nodiscard]] TIFF* get() const { return tiff_; }
  [[nodiscard]] const std::string& complaint() const { return complaint_; }
  /// libtiff only warns of a tag that it cannot read, though that may describe the axes.
  [[nodiscard]] bool lost_a_tag() const { return lost_a_tag_; }

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(tiff_, tag, &value);
    return value;
  }

  /// The bytes of a tag that holds text or any number of values, even if libtiff does not know it. They last
  /// until another page is read. Empty if the page lacks it.
  [[nodiscard]] std::string_view bytes(std::uint32_t tag) const {
    const TIFFField* kind = TIFFFindField(tiff_, tag, TIFF_ANY);
    if (kind == nullptr) return {};
    const char* data = nullptr;
    const auto with_count = [&](auto count) {
      return TIFFGetField(tiff_, tag, &count, &data) != 0 && data != nullptr
                 ? std::string_view(data, std::size_t{count} * TIFFFieldSetGetSize(kind))
                 : "";
    };
    if (TIFFFieldPassCount(kind) != 0)
      return TIFFFieldSetGetCountSize(kind) == 2 ? with_count(std::uint16_t{}) : with_count(std::uint32_t{});
    return TIFFFieldDataType(kind) == TIFF_ASCII && TIFFGetField(tiff_, tag, &data) != 0 ? data : "";
  }

 private:
  static int keep_error(TIFF* /*tiff*/, void* complaint, const char* /*module*/, const char* format,
                        va_list arguments) {
    std::string text(256, '\0');
    text.resize(std::clamp(std::vsnprintf(text.data(), text.size(), format, arguments), 0, 255));
    if (auto& kept = *static_cast<std::string*>(complaint); kept.empty()) kept = text;
    return 1;
  }

  static int note_warning(TIFF* /*tiff*/, void* lost, const char* /*module*/, const char* format,
                          va_list /*arguments*/) {
    *static_cast<bool*>(lost) |= std::string_view(format).starts_with("IO error");
    return 1;
  }

  std::string complaint_;
  bool lost_a_tag_ = false;
  TIFF* tiff_ = nullptr;
};

}  // namespace fftscope
