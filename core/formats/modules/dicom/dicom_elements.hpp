#pragma once

#include <gdcmDataSet.h>
#include <gdcmReader.h>
#include <gdcmSequenceOfItems.h>

#include "core/formats/file_axes.hpp"
#include "core/formats/input_file.hpp"

/// The attributes that GDCM has parsed, as plain text and numbers.
namespace fftscope {

struct DicomTag {
  std::uint16_t group;
  std::uint16_t number;
};

/// A data set, or one item of a sequence. It must not outlive its reader. What it lacks is empty.
class DicomElements {
 public:
  explicit DicomElements(const gdcm::DataSet& data) : data_(&data) {}

  [[nodiscard]] bool has(DicomTag tag) const;
  /// GDCM has put binary numbers in this machine's byte order.
  [[nodiscard]] std::string_view bytes(DicomTag tag) const;
  [[nodiscard]] std::string text(DicomTag tag) const;
  /// The numbers of an attribute, be they binary or text. One that may be signed or unsigned is taken as
  /// unsigned.
  [[nodiscard]] std::vector<double> numbers(DicomTag tag) const;
  [[nodiscard]] double number(DicomTag tag, double otherwise = 0) const;
  /// Of an attribute that is one unsigned short.
  [[nodiscard]] Index count(DicomTag tag) const { return static_cast<Index>(number(tag)); }
  [[nodiscard]] std::vector<DicomElements> items(DicomTag tag) const;
  /// Every public attribute that is text or a number, the patient's name included.
  [[nodiscard]] FileHeader entries() const;
  [[nodiscard]] const gdcm::DataSet& data_set() const { return *data_; }

 private:
  const gdcm::DataSet* data_;
  /// GDCM parses some sequences only when asked, and does not keep them.
  gdcm::SmartPointer<gdcm::SequenceOfItems> owner_;
};

/// An enhanced file keeps attributes in functional groups, for each frame or for all. Others have them at the
/// top.
class FunctionalGroups {
 public:
  explicit FunctionalGroups(const DicomElements& top);

  [[nodiscard]] bool differ_by_frame() const { return !each_.empty(); }
  /// The item of `group` that gives a frame its `tag`, or else the top level.
  [[nodiscard]] DicomElements holder(std::size_t frame, DicomTag group, DicomTag tag) const;

 private:
  DicomElements top_;
  std::vector<DicomElements> shared_;
  std::vector<DicomElements> each_;
};

/// Has `reader` parse the file, and returns its top level. Throws InputError.
DicomElements parse_dicom(const InputFile& file, gdcm::Reader& reader, bool with_pixels);

}  // namespace fftscope
