#include "core/formats/modules/dicom/dicom_file.hpp"

#include <fmt/ranges.h>
#include <gdcmUIDs.h>

#include "core/formats/file_remarks.hpp"

namespace fftscope {
namespace {

constexpr DicomTag frame_time_tag{0x0018, 0x1063};
constexpr DicomTag series_instance_uid{0x0020, 0x000E};
constexpr DicomTag series_number_tag{0x0020, 0x0011};
constexpr DicomTag instance_number_tag{0x0020, 0x0013};
constexpr DicomTag patient_orientation{0x0020, 0x0020};
constexpr DicomTag image_orientation_tag{0x0020, 0x0037};
constexpr DicomTag in_concatenation_total{0x0020, 0x9163};
constexpr DicomTag pixel_padding_value{0x0028, 0x0120};
constexpr DicomTag pixel_padding_limit{0x0028, 0x0121};
constexpr DicomTag modality_lut_sequence{0x0028, 0x3000};

/// Refuses a file without pixels, unless it is of a kind that has none.
void refuse_lost_pixels(const InputFile& file, const DicomLayout& layout) {
  gdcm::UIDs kind;
  const bool is_known = kind.SetFromUID(layout.sop_class.c_str()) && kind.GetName() != nullptr;
  if (layout.describes_an_image ||
      (is_known && std::string_view(kind.GetName()).find("Image Storage") != std::string_view::npos))
    file.refuse_damaged("it describes an image, but has no pixels");
  if (layout.sop_class.empty()) file.refuse_damaged("it has no pixels, and does not say what else it holds");
}

bool has_pixel_element(const DicomElements& top) {
  return top.has({0x7FE0, 0x0008}) || top.has({0x7FE0, 0x0009}) || top.has({0x7FE0, 0x0010});
}

/// The colour model of the decoded values: JPEG 2000 undoes its own colour transform, and JPEG its
/// subsampling.
std::string colour_model(const DicomElements& top) {
  const std::string stated = top.text({0x0028, 0x0004});
  if (stated == "YBR_ICT" || stated == "YBR_RCT") return "RGB";
  if (stated == "YBR_FULL_422") return "YBR_FULL";
  return stated.empty() ? "MONOCHROME2" : stated;
}

std::string overlay_bits(const DicomElements& top) {
  std::string bits;
  for (std::uint16_t group = 0x6000; group <= 0x601E; group += 2) bits += top.bytes({group, 0x3000});
  return bits;
}

/// Empty if it is the one that goes with the photometric interpretation.
std::string presentation_shape(const DicomElements& top, const std::string& model) {
  const std::string stated = top.text({0x2050, 0x0020});
  return stated == (model == "MONOCHROME1" ? "INVERSE" : "IDENTITY") ? "" : stated;
}

/// The corners of each region of an ultrasound picture, and the units and sizes of its steps in x and y.
std::string ultrasound_regions(const DicomElements& top) {
  std::string text;
  for (const DicomElements& region : top.items({0x0018, 0x6011})) {
    for (const std::uint16_t number : {0x6018, 0x601A, 0x601C, 0x601E, 0x6024, 0x6026, 0x602C, 0x602E})
      text += fmt::format("{:.6g} ", region.number({0x0018, number}));
  }
  return text;
}

FileAxes frame_axes(const DicomFile& file, const std::string& model) {
  const DicomPixels& pixels = *file.pixels;
  FileAxes axes{{file.mosaic ? file.mosaic->rows : pixels.rows, "y"},
                {file.mosaic ? file.mosaic->columns : pixels.columns, "x"}};
  if (const Index samples = file.palette ? 3 : pixels.samples; samples > 1)
    axes.insert(file.palette || pixels.has_planes ? axes.begin() : axes.end(),
                {samples, "", model == "RGB" ? AxisRole::colour : AxisRole::channel});
  return axes;
}

void cut_mosaic(DicomFile& file, const DicomElements& top) {
  if (file.pixels->frames == 1 && file.pixels->samples == 1 && !file.palette)
    file.mosaic = Mosaic::of(top, file.pixels->rows, file.pixels->columns);
  if (file.mosaic) {
    file.frames = file.mosaic->frames(file.frames.front(), file.slice_spacing);
    return;
  }
  file.left_out.push_back(
      fmt::format("{} is a mosaic that does not say how to cut it into slices: export it with Siemens' "
                  "private attributes, or add ::stored to take it as one picture.",
                  short_name(file.name)));
}

}  // namespace

DicomFile::DicomFile(const InputFile& file, DicomChoices choices) : name(file.name()) {
  const DicomLayout layout = dicom_layout_of(file);
  gdcm::Reader reader;
  const bool has_values = layout.pixels != DicomLayout::Pixels::none || layout.has_spectroscopy;
  const DicomElements top = has_values || layout.is_deflated ? parse_dicom(file, reader, layout.is_deflated)
                                                             : DicomElements(reader.GetFile().GetDataSet());
  if (!has_values && !has_pixel_element(top)) {
    refuse_lost_pixels(file, layout);
    return;
  }
  series_uid = top.text(series_instance_uid);
  series_number = top.text(series_number_tag);
  instance_number = top.number(instance_number_tag);
  if (layout.has_spectroscopy) {
    obstacle = "it is spectroscopy, so export its samples as NIfTI";
    return;
  }

  pixels.emplace(file, top, layout);
  obstacle = pixels->obstacle;
  if (top.has(modality_lut_sequence))
    obstacle = "its values go through a lookup table, so export it with a slope";
  std::string model = colour_model(top);
  const bool is_indexed = model == "PALETTE COLOR" && pixels->samples == 1;
  const std::optional<DicomPalette> stated_palette =
      is_indexed ? DicomPalette::of(top, pixels->type) : std::nullopt;
  if (is_indexed && !stated_palette) obstacle = "its palette is segmented or incomplete, so export it as RGB";
  if (stated_palette && !choices.keeps_values) {
    palette = stated_palette;
    model = "RGB";
  }
  type = palette ? DicomPalette::colour_type : pixels->type;
  axes = frame_axes(*this, model);
  if (!obstacle.empty()) return;

  const FunctionalGroups groups(top);
  frames = frames_of(top, groups, pixels->frames);
  for (DicomFrame& frame : frames)
    frame.rescale = choices.keeps_values || palette ? Rescale() : frame.rescale;
  slice_spacing = stated_slice_spacing(groups);
  slice_thickness = stated_slice_thickness(groups);
  frame_time = top.number(frame_time_tag);
  concatenated_files = top.number(in_concatenation_total);
  if (Mosaic::is_in(top) && !choices.keeps_frames) {
    cut_mosaic(*this, top);
    axes = frame_axes(*this, model);
  }

  const std::string spare = pixels->spare_bytes(file, top);
  if (std::ssize(spare) >= pixels->frame_bytes())
    left_out.push_back(
        fmt::format("{} has {} of pixels beyond the {} that its header gives, which were not read.",
                    short_name(name), counted(std::ssize(spare), "byte"), counted(pixels->frames, "frame")));
  attributes = {{"photometric interpretation", model},
                {"palette", stated_palette && !palette ? stated_palette->digest() : ""},
                {"padding value", fmt::format("{} {}", fmt::join(top.numbers(pixel_padding_value), " "),
                                              fmt::join(top.numbers(pixel_padding_limit), " "))},
                {"patient orientation", top.has(image_orientation_tag) ? "" : top.text(patient_orientation)},
                {"presentation shape", presentation_shape(top, model)},
                {"ultrasound calibration", ultrasound_regions(top)},
                {"overlays", digest_unless_empty(overlay_bits(top))},
                {"bytes after the pixels",
                 spare.find_first_not_of('\0') == std::string::npos ? "" : digest_unless_empty(spare)}};
}

void DicomFile::read_frames(const InputFile& file, const std::function<void(Index, const std::byte*)>& take) {
  const Index bytes = element_count(shape_of(axes)) * type.bytes();
  const bool is_intact = pixels->read(file, [&](Index frame, std::span<const std::byte> stored) {
    if (!palette && !mosaic) return take(frame, stored.data());
    const Storage made = allocate_host(bytes);
    if (palette) {
      palette->apply(stored, reinterpret_cast<std::uint16_t*>(made.get()));
      return take(frame, made.get());
    }
    bool has_more = false;
    for (Index tile = 0; tile < mosaic->tiles_along_side * mosaic->tiles_along_side; ++tile) {
      mosaic->copy_tile(tile, stored.data(), type.bytes(), made.get());
      if (tile < mosaic->slices) {
        take(tile, made.get());
      } else {
        has_more |= std::count(made.get(), made.get() + bytes, std::byte{0}) < bytes;
      }
    }
    if (has_more)
      left_out.push_back(fmt::format("The mosaic {} has values beyond its {}, which were not read.",
                                     short_name(name), counted(mosaic->slices, "slice")));
  });
  if (!is_intact) left_out.push_back(corrupt_jpeg_remark(name));
}

FileHeader DicomFile::entries(const InputFile& file) const {
  gdcm::Reader reader;
  return parse_dicom(file, reader, pixels->layout.is_deflated).entries();
}

}  // namespace fftscope
