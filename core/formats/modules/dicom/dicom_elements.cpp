#include "core/formats/modules/dicom/dicom_elements.hpp"

#include <gdcmDicts.h>
#include <gdcmGlobal.h>
#include <gdcmTrace.h>

#include <cstring>

namespace fftscope {
namespace {

gdcm::Tag gdcm_tag(DicomTag tag) { return {tag.group, tag.number}; }

const gdcm::DictEntry& dictionary_entry(DicomTag tag) {
  return gdcm::Global::GetInstance().GetDicts().GetPublicDict().GetDictEntry(gdcm_tag(tag));
}

template <class Number>
std::vector<double> binary_numbers(std::string_view bytes) {
  std::vector<double> numbers;
  for (Number number{}; bytes.size() >= sizeof number; bytes.remove_prefix(sizeof number)) {
    std::memcpy(&number, bytes.data(), sizeof number);
    // Frames are sorted by these numbers, and NaN has no place in an order.
    if (std::isfinite(static_cast<double>(number))) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

bool DicomElements::has(DicomTag tag) const { return data_->FindDataElement(gdcm_tag(tag)); }

std::string_view DicomElements::bytes(DicomTag tag) const {
  const gdcm::ByteValue* value = has(tag) ? data_->GetDataElement(gdcm_tag(tag)).GetByteValue() : nullptr;
  return value != nullptr ? std::string_view(value->GetPointer(), value->GetLength()) : std::string_view();
}

std::string DicomElements::text(DicomTag tag) const {
  const std::string_view padded = bytes(tag);
  return std::string(trimmed(padded.substr(0, padded.find('\0'))));
}

std::vector<double> DicomElements::numbers(DicomTag tag) const {
  if (!has(tag)) return {};
  const gdcm::VR::VRType type = dictionary_entry(tag).GetVR();
  if ((type & gdcm::VR::US) != 0) return binary_numbers<std::uint16_t>(bytes(tag));
  if (type == gdcm::VR::UL) return binary_numbers<std::uint32_t>(bytes(tag));
  if (type == gdcm::VR::FD) return binary_numbers<double>(bytes(tag));
  std::vector<double> printed;
  for (const std::string& part : split(text(tag), '\\')) {
    if (const auto value = to_number(part)) printed.push_back(*value);
  }
  return printed;
}

double DicomElements::number(DicomTag tag, double otherwise) const {
  const std::vector<double> all = numbers(tag);
  return all.empty() ? otherwise : all.front();
}

std::vector<DicomElements> DicomElements::items(DicomTag tag) const {
  std::vector<DicomElements> found;
  if (!has(tag)) return found;
  const gdcm::SmartPointer<gdcm::SequenceOfItems> sequence =
      data_->GetDataElement(gdcm_tag(tag)).GetValueAsSQ();
  for (std::size_t i = 1; sequence != nullptr && i <= sequence->GetNumberOfItems(); ++i)
    found.emplace_back(sequence->GetItem(i).GetNestedDataSet()).owner_ = sequence;
  return found;
}

FileHeader DicomElements::entries() const {
  constexpr std::uint32_t longest = 1024;
  FileHeader header;
  for (const gdcm::DataElement& element : data_->GetDES()) {
    if (!element.GetTag().IsPublic() || element.GetByteValue() == nullptr || element.GetVL() > longest)
      continue;
    const DicomTag tag{element.GetTag().GetGroup(), element.GetTag().GetElement()};
    const gdcm::DictEntry& entry = dictionary_entry(tag);
    if (entry.GetVR() == gdcm::VR::US && element.GetVL() == 2)
      header.emplace_back(entry.GetKeyword(), std::to_string(count(tag)));
    if ((entry.GetVR() & gdcm::VR::VRASCII) != 0) header.emplace_back(entry.GetKeyword(), text(tag));
  }
  return header;
}

FunctionalGroups::FunctionalGroups(const DicomElements& top)
    : top_(top), shared_(top.items({0x5200, 0x9229})), each_(top.items({0x5200, 0x9230})) {}

DicomElements FunctionalGroups::holder(std::size_t frame, DicomTag group, DicomTag tag) const {
  for (const DicomElements* groups :
       {frame < each_.size() ? &each_[frame] : nullptr, shared_.empty() ? nullptr : shared_.data()}) {
    for (const DicomElements& item :
         groups != nullptr ? groups->items(group) : std::vector<DicomElements>()) {
      if (item.has(tag)) return item;
    }
  }
  return top_;
}

DicomElements parse_dicom(const InputFile& file, gdcm::Reader& reader, bool with_pixels) {
  [[maybe_unused]] static const bool is_quiet = (gdcm::Trace::WarningOff(), gdcm::Trace::ErrorOff(), true);
  reader.SetFileName(file.path().c_str());
  const std::set<gdcm::Tag> pixels{{0x7FE0, 0x0008}, {0x7FE0, 0x0009}, {0x7FE0, 0x0010}};
  if (!(with_pixels ? reader.Read() : reader.ReadUpToTag(*pixels.begin(), pixels)))
    file.refuse("is DICOM of a kind that GDCM cannot read: export it again");
  return DicomElements(reader.GetFile().GetDataSet());
}

}  // namespace fftscope
