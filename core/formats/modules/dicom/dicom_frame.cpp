#include "core/formats/modules/dicom/dicom_frame.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

/// An attribute, and the functional group in which an enhanced file has it.
struct FrameTag {
  DicomTag group;
  DicomTag tag;
};

constexpr DicomTag frame_content{0x0020, 0x9111};
constexpr DicomTag pixel_measures{0x0028, 0x9110};
constexpr DicomTag value_transformation{0x0028, 0x9145};

constexpr FrameTag image_position{{0x0020, 0x9113}, {0x0020, 0x0032}};
constexpr FrameTag image_orientation{{0x0020, 0x9116}, {0x0020, 0x0037}};
constexpr FrameTag pixel_spacing{pixel_measures, {0x0028, 0x0030}};
constexpr FrameTag spacing_between_slices{pixel_measures, {0x0018, 0x0088}};
constexpr FrameTag slice_thickness{pixel_measures, {0x0018, 0x0050}};
constexpr FrameTag rescale_intercept{value_transformation, {0x0028, 0x1052}};
constexpr FrameTag rescale_slope{value_transformation, {0x0028, 0x1053}};
constexpr FrameTag rescale_type{value_transformation, {0x0028, 0x1054}};
constexpr FrameTag real_world_units{{0x0040, 0x9096}, {0x0040, 0x08EA}};
constexpr FrameTag dimension_index_values{frame_content, {0x0020, 0x9157}};
constexpr FrameTag temporal_position_index{frame_content, {0x0020, 0x9128}};
constexpr FrameTag effective_echo_time{{0x0018, 0x9114}, {0x0018, 0x9082}};
constexpr FrameTag complex_image_component{{0x0018, 0x9226}, {0x0008, 0x9208}};

constexpr DicomTag image_type{0x0008, 0x0008};
constexpr DicomTag acquisition_time{0x0008, 0x0032};
constexpr DicomTag modality{0x0008, 0x0060};
constexpr DicomTag echo_time{0x0018, 0x0081};
constexpr DicomTag inversion_time{0x0018, 0x0082};
constexpr DicomTag echo_numbers{0x0018, 0x0086};
constexpr DicomTag trigger_time{0x0018, 0x1060};
constexpr DicomTag imager_pixel_spacing{0x0018, 0x1164};
constexpr DicomTag flip_angle{0x0018, 0x1314};
constexpr DicomTag diffusion_b_value{0x0018, 0x9087};
constexpr DicomTag acquisition_number{0x0020, 0x0012};
constexpr DicomTag temporal_position_identifier{0x0020, 0x0100};
constexpr DicomTag in_concatenation_number{0x0020, 0x9162};
constexpr DicomTag code_value{0x0008, 0x0100};
constexpr DicomTag real_world_table{0x0040, 0x9212};
constexpr DicomTag real_world_intercept{0x0040, 0x9224};
constexpr DicomTag real_world_slope{0x0040, 0x9225};
constexpr DicomTag pet_units{0x0054, 0x1001};
constexpr DicomTag dose_units{0x3004, 0x0002};
constexpr DicomTag grid_frame_offsets{0x3004, 0x000C};
constexpr DicomTag dose_grid_scaling{0x3004, 0x000E};

struct FrameElements {
  [[nodiscard]] DicomElements holder(FrameTag wanted) const {
    return groups.holder(frame, wanted.group, wanted.tag);
  }
  [[nodiscard]] std::string text(FrameTag wanted) const { return holder(wanted).text(wanted.tag); }
  [[nodiscard]] std::vector<double> numbers(FrameTag wanted) const {
    return holder(wanted).numbers(wanted.tag);
  }
  [[nodiscard]] double number(FrameTag wanted, double otherwise = 0) const {
    return holder(wanted).number(wanted.tag, otherwise);
  }

  const FunctionalGroups& groups;
  std::size_t frame;
};

/// The number in DicomContrast::component of the first of these words that names a component.
int component_among(const std::vector<std::string>& words) {
  constexpr auto names = name_list("MAGNITUDE", "PHASE", "REAL", "IMAGINARY");
  for (const std::string& word : words) {
    const auto* found = std::ranges::find_if(
        names, [&](std::string_view name) { return word == name || word == name.substr(0, 1); });
    if (found != names.end()) return static_cast<int>(found - names.begin());
  }
  return 0;
}

/// What holds for every frame unless a functional group says otherwise.
DicomFrame usual_frame(const DicomElements& top) {
  DicomFrame frame{.rescale = {top.number(dose_grid_scaling, 1)},
                   .unit = top.text(modality) == "CT" ? "HU" : top.text(pet_units) + top.text(dose_units),
                   .contrast = {top.number(temporal_position_identifier), top.number(echo_numbers),
                                top.number(echo_time), component_among(split(top.text(image_type), '\\'))}};
  if (const auto spacing = top.numbers(imager_pixel_spacing); spacing.size() == 2)
    frame.spacing = {spacing[0], spacing[1]};
  for (const DicomTag tag : {in_concatenation_number, acquisition_number, trigger_time, acquisition_time,
                             inversion_time, flip_angle, diffusion_b_value})
    frame.timing.push_back(top.number(tag));
  return frame;
}

std::string real_world_mapping(const DicomElements& top, const FrameElements& own) {
  std::vector<DicomElements> mappings = top.items(real_world_units.group);
  mappings.push_back(own.holder({real_world_units.group, real_world_slope}));
  mappings.push_back(own.holder({real_world_units.group, real_world_table}));
  std::string text;
  for (const DicomElements& mapping : mappings) {
    const std::vector<DicomElements> units = mapping.items(real_world_units.tag);
    const std::string_view table = mapping.bytes(real_world_table);
    if (units.empty() && table.empty() && !mapping.has(real_world_slope)) continue;
    text += fmt::format(", mapped to {} by {:.6g} and {:.6g}",
                        units.empty() ? "" : units.front().text(code_value),
                        mapping.number(real_world_slope, 1), mapping.number(real_world_intercept));
    if (!table.empty()) text += " and table " + digest_of(table);
  }
  return text;
}

DicomFrame with_own_attributes(DicomFrame frame, const FrameElements& own) {
  if (const auto p = own.numbers(image_position); p.size() == 3) frame.position = Point{p[0], p[1], p[2]};
  if (const auto o = own.numbers(image_orientation); o.size() == 6) {
    const Orientation stated{{o[0], o[1], o[2]}, {o[3], o[4], o[5]}};
    // Some writers fill in zeros for an orientation that they do not know.
    if (std::abs(dot(stated.normal(), stated.normal()) - 1) < 0.1) frame.orientation = stated;
  }
  if (const auto s = own.numbers(pixel_spacing); s.size() == 2) frame.spacing = {s[0], s[1]};
  frame.rescale = {own.number(rescale_slope, frame.rescale.slope), own.number(rescale_intercept)};
  // "US" stands for "unspecified". It overrules the unit that is usual for CT, but none that the file states.
  const std::string type = own.text(rescale_type);
  if (type == "US" && frame.unit == "HU") frame.unit.clear();
  if (!type.empty() && type != "US") frame.unit = type;
  frame.dimension_indices = own.numbers(dimension_index_values);
  DicomContrast& contrast = frame.contrast;
  contrast.temporal_position = own.number(temporal_position_index, contrast.temporal_position);
  contrast.echo_time = own.number(effective_echo_time, contrast.echo_time);
  if (const std::string part = own.text(complex_image_component); !part.empty())
    contrast.component = component_among({part});
  return frame;
}

}  // namespace

Point Orientation::normal() const {
  const Point& a = along_row;
  const Point& b = along_column;
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

bool DicomFrame::is_parallel_to(const DicomFrame& other) const {
  if (!orientation || !other.orientation) return !orientation && !other.orientation;
  const auto is_near = [](double a, double b) { return std::abs(a - b) < 1e-3; };
  return std::ranges::equal(orientation->along_row, other.orientation->along_row, is_near) &&
         std::ranges::equal(orientation->along_column, other.orientation->along_column, is_near);
}

bool DicomFrame::has_spacing_of(const DicomFrame& other) const {
  return std::ranges::equal(spacing, other.spacing,
                            [](double a, double b) { return std::abs(a - b) <= 1e-4 * std::abs(a); });
}

std::vector<DicomFrame> frames_of(const DicomElements& top, const FunctionalGroups& groups, Index count) {
  const DicomFrame usual = usual_frame(top);
  const std::vector<double> dose_offsets = top.numbers(grid_frame_offsets);
  std::vector<DicomFrame> frames;
  frames.reserve(count);
  for (std::size_t i = 0; std::ssize(frames) < count; ++i) {
    const FrameElements own{groups, i};
    DicomFrame& frame = frames.emplace_back(with_own_attributes(usual, own));
    frame.unit += real_world_mapping(top, own);
    if (count == 1 || groups.differ_by_frame()) continue;
    // The file has one position, which is that of its first frame. Only a dose grid tells the others'.
    if (frame.is_placed() && std::ssize(dose_offsets) == count) {
      frame.position = moved(*frame.position, frame.orientation->normal(), dose_offsets[i] - dose_offsets[0]);
    } else if (i > 0) {
      frame.position.reset();
    }
  }
  return frames;
}

double stated_slice_spacing(const FunctionalGroups& groups) {
  return std::abs(FrameElements{groups, 0}.number(spacing_between_slices));
}

double stated_slice_thickness(const FunctionalGroups& groups) {
  return std::abs(FrameElements{groups, 0}.number(slice_thickness));
}

}  // namespace fftscope
