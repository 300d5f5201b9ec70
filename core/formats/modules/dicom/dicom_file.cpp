#include "core/formats/modules/dicom/dicom_file.hpp"

#include <fmt/format.h>
#include <gdcmDicts.h>
#include <gdcmGlobal.h>
#include <gdcmImage.h>
#include <gdcmReader.h>
#include <gdcmTrace.h>

#include <bit>
#include <cstring>

namespace fftscope {
namespace {

std::string text_of(const gdcm::DataSet& data, const gdcm::Tag& tag) {
  const gdcm::ByteValue* value =
      data.FindDataElement(tag) ? data.GetDataElement(tag).GetByteValue() : nullptr;
  if (value == nullptr) return {};
  const std::string_view text(value->GetPointer(), value->GetLength());
  return std::string(trimmed(text.substr(0, text.find('\0'))));
}

/// Of an attribute that holds decimal strings.
std::vector<double> numbers_of(const gdcm::DataSet& data, const gdcm::Tag& tag) {
  std::vector<double> numbers;
  for (const std::string& part : split(text_of(data, tag), '\\')) {
    if (const auto number = to_number(part)) numbers.push_back(*number);
  }
  return numbers;
}

/// GDCM has put it in this machine's byte order.
Index unsigned_short_of(const gdcm::DataSet& data, const gdcm::Tag& tag) {
  const gdcm::ByteValue* value =
      data.FindDataElement(tag) ? data.GetDataElement(tag).GetByteValue() : nullptr;
  std::uint16_t number = 0;
  if (value != nullptr && value->GetLength() == 2) std::memcpy(&number, value->GetPointer(), 2);
  return number;
}

std::vector<gdcm::DataSet> items_of(const gdcm::DataSet& data, const gdcm::Tag& tag) {
  std::vector<gdcm::DataSet> items;
  if (!data.FindDataElement(tag)) return items;
  const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence = data.GetDataElement(tag).GetValueAsSQ();
  for (std::size_t i = 1; sequence != nullptr && i <= sequence->GetNumberOfItems(); ++i)
    items.push_back(sequence->GetItem(i).GetNestedDataSet());
  return items;
}

/// An enhanced file keeps attributes in functional groups, for each frame or for all. Others have them at the
/// top.
class FrameAttributes {
 public:
  explicit FrameAttributes(const gdcm::DataSet& data)
      : data_(data), shared_(items_of(data, {0x5200, 0x9229})), each_(items_of(data, {0x5200, 0x9230})) {}

  [[nodiscard]] bool differ_by_frame() const { return !each_.empty(); }

  [[nodiscard]] std::vector<double> numbers(std::size_t frame, const gdcm::Tag& group,
                                            const gdcm::Tag& tag) const {
    for (const gdcm::DataSet* groups :
         {frame < each_.size() ? &each_[frame] : nullptr, shared_.empty() ? nullptr : shared_.data()}) {
      for (const gdcm::DataSet& item :
           groups != nullptr ? items_of(*groups, group) : std::vector<gdcm::DataSet>()) {
        if (item.FindDataElement(tag)) return numbers_of(item, tag);
      }
    }
    return numbers_of(data_, tag);
  }

  [[nodiscard]] DicomFrame frame(std::size_t index) const {
    const auto first_or = [](const std::vector<double>& values, double otherwise) {
      return values.empty() ? otherwise : values.front();
    };
    const gdcm::Tag transformation(0x0028, 0x9145);
    const double dose_scaling = first_or(numbers_of(data_, {0x3004, 0x000E}), 1);
    DicomFrame found{.orientation = numbers(index, {0x0020, 0x9116}, {0x0020, 0x0037}),
                     .rescale = {first_or(numbers(index, transformation, {0x0028, 0x1053}), dose_scaling),
                                 first_or(numbers(index, transformation, {0x0028, 0x1052}), 0)}};
    const std::vector<double> position = numbers(index, {0x0020, 0x9113}, {0x0020, 0x0032});
    if (const std::vector<double>& o = found.orientation; o.size() == 6 && position.size() == 3) {
      // The normal is the cross product of the directions of a row and of a column.
      found.depth = position[0] * (o[1] * o[5] - o[2] * o[4]) + position[1] * (o[2] * o[3] - o[0] * o[5]) +
                    position[2] * (o[0] * o[4] - o[1] * o[3]);
    }
    return found;
  }

 private:
  const gdcm::DataSet& data_;
  std::vector<gdcm::DataSet> shared_;
  std::vector<gdcm::DataSet> each_;
};

void read_attributes(const InputFile& file, gdcm::Reader& reader, bool with_pixels) {
  [[maybe_unused]] static const bool is_quiet = (gdcm::Trace::WarningOff(), gdcm::Trace::ErrorOff(), true);
  reader.SetFileName(file.path().c_str());
  const std::set<gdcm::Tag> pixels{{0x7FE0, 0x0008}, {0x7FE0, 0x0009}, {0x7FE0, 0x0010}};
  if (!(with_pixels ? reader.Read() : reader.ReadUpToTag(*pixels.begin(), pixels)))
    file.refuse("is DICOM of a kind that GDCM cannot read: export it again");
}

FileAxes frame_axes(const gdcm::DataSet& data, const FrameAttributes& attributes, bool lies_as_stored) {
  std::vector<double> spacing = attributes.numbers(0, {0x0028, 0x9110}, {0x0028, 0x0030});
  if (spacing.size() != 2) spacing = numbers_of(data, {0x0018, 0x1164});
  spacing.resize(2);
  FileAxes axes{{unsigned_short_of(data, {0x0028, 0x0010}), "y", AxisRole::none, spacing[0], "mm"},
                {unsigned_short_of(data, {0x0028, 0x0011}), "x", AxisRole::none, spacing[1], "mm"}};
  if (const Index samples = unsigned_short_of(data, {0x0028, 0x0002}); samples > 1) {
    const bool has_planes = lies_as_stored && unsigned_short_of(data, {0x0028, 0x0006}) == 1;
    axes.insert(
        has_planes ? axes.begin() : axes.end(),
        {samples, "", text_of(data, {0x0028, 0x0004}) == "RGB" ? AxisRole::colour : AxisRole::channel});
  }
  return axes;
}

/// The bits above the stored ones may hold anything, such as an overlay.
template <class Sample>
void keep_stored_bits(std::span<std::byte> bytes, int bits) {
  const int unused = 8 * static_cast<int>(sizeof(Sample)) - bits;
  auto* samples = reinterpret_cast<Sample*>(bytes.data());
#pragma omp simd
  for (std::size_t i = 0; i < bytes.size() / sizeof(Sample); ++i)
    samples[i] = static_cast<Sample>(samples[i] << unused) >> unused;
}

void keep_stored_bits(std::span<std::byte> bytes, SampleType type, int bits) {
  if (!type.is_integer() || bits <= 0 || bits >= 8 * type.part_bytes) return;
  const bool is_signed = type.kind == SampleType::Kind::signed_integer;
  if (type.part_bytes == 1)
    is_signed ? keep_stored_bits<std::int8_t>(bytes, bits) : keep_stored_bits<std::uint8_t>(bytes, bits);
  if (type.part_bytes == 2)
    is_signed ? keep_stored_bits<std::int16_t>(bytes, bits) : keep_stored_bits<std::uint16_t>(bytes, bits);
  if (type.part_bytes == 4)
    is_signed ? keep_stored_bits<std::int32_t>(bytes, bits) : keep_stored_bits<std::uint32_t>(bytes, bits);
}

Storage swapped_pixels(const InputFile& file, const DicomLayout& layout, SampleType type) {
  const Index word = std::max(type.part_bytes, layout.has_words ? 2 : 1);
  Storage bytes = allocate_host(layout.bytes);
  file.read_at(*layout.offset, {bytes.get(), static_cast<std::size_t>(layout.bytes)});
  for (Index i = 0; i + word <= layout.bytes; i += word)
    std::reverse(bytes.get() + i, bytes.get() + i + word);
  return bytes;
}

/// GDCM's own ImageReader would do this too, but aborts on oddities in attributes that the pixels do not
/// need.
gdcm::Image image_in(const gdcm::File& file, Index frames) {
  const gdcm::DataSet& data = file.GetDataSet();
  const auto field = [&](std::uint16_t number) {
    return static_cast<unsigned short>(unsigned_short_of(data, {0x0028, number}));
  };
  gdcm::Image image;
  image.SetNumberOfDimensions(frames > 1 ? 3 : 2);
  image.SetDimension(0, field(0x0011));
  image.SetDimension(1, field(0x0010));
  if (frames > 1) image.SetDimension(2, frames);
  const unsigned short bits = std::clamp<unsigned short>(field(0x0101), 1, field(0x0100));
  const bool is_colour = field(0x0002) == 3;
  image.SetPixelFormat(
      gdcm::PixelFormat(is_colour ? 3 : 1, field(0x0100), bits, bits - 1, field(0x0103) == 1 ? 1 : 0));
  const auto photometric =
      gdcm::PhotometricInterpretation::GetPIType(text_of(data, {0x0028, 0x0004}).c_str());
  image.SetPhotometricInterpretation(is_colour ? photometric : gdcm::PhotometricInterpretation::MONOCHROME2);
  image.SetTransferSyntax(file.GetHeader().GetDataSetTransferSyntax());
  if (is_colour && field(0x0006) == 1) image.SetPlanarConfiguration(1);
  image.SetDataElement(data.GetDataElement(gdcm::Tag(0x7FE0, 0x0010)));
  return image;
}

/// All frames of a compressed file, with the samples of each pixel together.
Storage unpacked_pixels(const InputFile& file, Index frame_bytes, Index frames, Index sample_bytes) {
  gdcm::Reader reader;
  read_attributes(file, reader, true);
  require_memory(2.0 * frame_bytes * frames, "Reading " + file.name());
  Storage bytes = allocate_host(frame_bytes * frames);
  const gdcm::Image image = image_in(reader.GetFile(), frames);
  bool is_read = false;
  try {
    is_read = static_cast<Index>(image.GetBufferLength()) == frame_bytes * frames &&
              image.GetBuffer(reinterpret_cast<char*>(bytes.get()));
  } catch (const gdcm::Exception&) {
    is_read = false;
  }
  if (!is_read) file.refuse("has pixels that GDCM cannot unpack: export it uncompressed");
  if (image.GetPlanarConfiguration() == 0) return bytes;
  const Index samples = image.GetPixelFormat().GetSamplesPerPixel();
  const Index pixels = frame_bytes / sample_bytes / samples;
  Storage together = allocate_host(frame_bytes * frames);
  for (Index i = 0; i < frames * samples * pixels; ++i) {
    const Index from = (i / samples / pixels * samples + i % samples) * pixels + i / samples % pixels;
    std::memcpy(together.get() + i * sample_bytes, bytes.get() + from * sample_bytes, sample_bytes);
  }
  return together;
}

}  // namespace

DicomFile::DicomFile(const InputFile& file) : name(file.name()), layout(dicom_layout_of(file)) {
  const bool has_values = layout.pixels != DicomLayout::Pixels::none || layout.has_spectroscopy;
  if (!has_values && layout.describes_an_image)
    file.refuse_damaged("it describes an image, but has no pixels");
  if (!has_values) return;
  gdcm::Reader reader;
  read_attributes(file, reader, layout.is_deflated);
  const gdcm::DataSet& data = reader.GetFile().GetDataSet();
  const FrameAttributes attributes(data);
  series_uid = text_of(data, {0x0020, 0x000E});
  series_number = text_of(data, {0x0020, 0x0011});
  instance_number = to_number(text_of(data, {0x0020, 0x0013})).value_or(0);
  axes = frame_axes(data, attributes, layout.offset.has_value());
  if (layout.has_spectroscopy) obstacle = "it is spectroscopy, so export its samples as NIfTI";
  if (element_count(shape_of(axes)) == 0 || !obstacle.empty()) return;

  const Index bits = unsigned_short_of(data, {0x0028, 0x0100});
  bits_stored = static_cast<int>(unsigned_short_of(data, {0x0028, 0x0101}));
  type = {unsigned_short_of(data, {0x0028, 0x0103}) == 1 ? SampleType::Kind::signed_integer
                                                         : SampleType::Kind::unsigned_integer,
          static_cast<int>(bits / 8)};
  if (layout.pixels != DicomLayout::Pixels::integers)
    type = {SampleType::Kind::floating, layout.pixels == DicomLayout::Pixels::floats ? 4 : 8};
  type.big_endian = !layout.offset && std::endian::native == std::endian::big;
  if (bits % 8 != 0 || !type.is_supported())
    obstacle = fmt::format("its pixels have {} bits, so export it with 8 or 16", bits);
  if (layout.offset && text_of(data, {0x0028, 0x0004}).ends_with("422"))
    obstacle = "its colours are subsampled, so export it as RGB";
  if (data.FindDataElement(gdcm::Tag(0x0028, 0x3000)))
    obstacle = "its values go through a lookup table, so export it with a slope";

  const Index count = to_integer(text_of(data, {0x0028, 0x0008})).value_or(1);
  const double needed = static_cast<double>(count) * element_count(shape_of(axes)) * type.bytes();
  if (count < 1 || count > file.size() || (obstacle.empty() && layout.bytes > 0 && needed > layout.bytes) ||
      (layout.offset && layout.bytes == 0))
    file.refuse_damaged(fmt::format("its header gives {} of {}, and it has fewer pixels",
                                    counted(count, "frame"), format_shape(shape_of(axes))));
  for (Index frame = 0; frame < count; ++frame) {
    frames.push_back(attributes.frame(frame));
    if (count > 1 && !attributes.differ_by_frame()) frames.back().depth.reset();
  }
  const std::vector<double> between = attributes.numbers(0, {0x0028, 0x9110}, {0x0018, 0x0088});
  slice_spacing = between.empty() ? 0 : std::abs(between.front());
}

void DicomFile::read_frames(const InputFile& file,
                            const std::function<void(Index, const std::byte*)>& take) const {
  const Index bytes = element_count(shape_of(axes)) * type.bytes();
  Storage all;
  if (!layout.offset) all = unpacked_pixels(file, bytes, std::ssize(frames), type.bytes());
  if (layout.offset && layout.is_big_endian) all = swapped_pixels(file, layout, type);
  parallel_for(std::ssize(frames), 1, [&](Index frame, Index /*end*/) {
    const Storage own = all ? Storage(all, all.get() + frame * bytes) : allocate_host(bytes);
    const std::span<std::byte> samples(own.get(), bytes);
    if (!all) file.read_at(*layout.offset + frame * bytes, samples);
    keep_stored_bits(samples, type, bits_stored);
    take(frame, samples.data());
  });
}

FileHeader DicomFile::entries(const InputFile& file) const {
  constexpr std::uint32_t longest = 1024;
  gdcm::Reader reader;
  read_attributes(file, reader, layout.is_deflated);
  FileHeader header;
  const gdcm::DataSet& data = reader.GetFile().GetDataSet();
  for (const gdcm::DataElement& element : data.GetDES()) {
    const gdcm::Tag& tag = element.GetTag();
    if (!tag.IsPublic() || element.GetByteValue() == nullptr || element.GetVL() > longest) continue;
    const gdcm::DictEntry& entry = gdcm::Global::GetInstance().GetDicts().GetPublicDict().GetDictEntry(tag);
    if (entry.GetVR() == gdcm::VR::US && element.GetVL() == 2)
      header.emplace_back(entry.GetKeyword(), std::to_string(unsigned_short_of(data, tag)));
    if ((entry.GetVR() & gdcm::VR::VRASCII) != 0) header.emplace_back(entry.GetKeyword(), text_of(data, tag));
  }
  return header;
}

}  // namespace fftscope
