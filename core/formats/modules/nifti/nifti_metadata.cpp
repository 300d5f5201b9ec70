#include "core/formats/modules/nifti/nifti.hpp"

namespace fftscope {
namespace {

constexpr const char* space_attribute = "coordinate space";
constexpr const char* qform_attribute = "qform";
constexpr const char* intent_attribute = "intent";
constexpr const char* time_offset_attribute = "time offset";

/// A quaternion in float32 gives a turn of nearly 180 degrees only to about this share of a voxel.
constexpr double quaternion_rounding = 1e-3;

/// A length without a unit is taken to be in millimetres, as other tools do.
double millimetres_per_unit(const nifti_image& image) {
  return 1e3 / units_per_metre(nifti_unit(image.xyz_units)).value_or(1e3);
}

double seconds_per_unit(const nifti_image& image) {
  return 1 / units_per_second(nifti_unit(image.time_units)).value_or(1);
}

double largest_spacing(const nifti_image& image) {
  return std::max({std::abs(image.dx), std::abs(image.dy), std::abs(image.dz)});
}

/// The library would take a negative spacing for 1.
nifti_dmat44 qform_of(const nifti_image& image) {
  return nifti_quatern_to_dmat44(image.quatern_b, image.quatern_c, image.quatern_d, image.qoffset_x,
                                 image.qoffset_y, image.qoffset_z, std::abs(image.dx), std::abs(image.dy),
                                 std::abs(image.dz), image.qfac);
}

/// Nothing if the header does not state it, or has no finite numbers for it.
std::optional<Affine> stated_affine(const nifti_image& image, int code, const nifti_dmat44& matrix) {
  Affine affine;
  for (int i = 0; i < 12; ++i) {
    affine[i / 4][i % 4] = matrix.m[i / 4][i % 4] * millimetres_per_unit(image);
    if (code <= 0 || !std::isfinite(affine[i / 4][i % 4])) return std::nullopt;
  }
  return affine;
}

std::vector<double> rows_of(const Affine& affine) {
  std::vector<double> numbers;
  for (const auto& row : affine) numbers.insert(numbers.end(), row.begin(), row.end());
  return numbers;
}

nifti_dmat44 matrix_of(const nifti_image& image, const std::vector<double>& rows) {
  nifti_dmat44 matrix{};
  for (int i = 0; i < 12; ++i) matrix.m[i / 4][i % 4] = rows[i] / millimetres_per_unit(image);
  matrix.m[3][3] = 1;
  return matrix;
}

/// Null unless it has `count` numbers that a header can hold.
const Attribute* attribute_in(const ArrayMetadata& metadata, std::string_view name, std::size_t count) {
  const auto found = std::ranges::find(metadata.attributes, name, &Attribute::name);
  const bool fits = found != metadata.attributes.end() && found->numbers.size() == count &&
                    std::ranges::all_of(found->numbers, [](double number) { return std::isfinite(number); });
  return fits ? &*found : nullptr;
}

int code_of(double number) { return static_cast<int>(std::clamp<double>(number, INT16_MIN, INT16_MAX)); }

/// A qform holds only a turn and the header's spacings, so it stays unstated for a sheared matrix.
void set_qform(nifti_image& image, int code, const nifti_dmat44& matrix) {
  nifti_dmat44_to_quatern(matrix, &image.quatern_b, &image.quatern_c, &image.quatern_d, &image.qoffset_x,
                          &image.qoffset_y, &image.qoffset_z, nullptr, nullptr, nullptr, &image.qfac);
  const nifti_dmat44 kept = qform_of(image);
  for (int i = 0; i < 9; ++i) {
    const double error = std::abs(kept.m[i / 3][i % 3] - matrix.m[i / 3][i % 3]);
    if (!(error <= quaternion_rounding * largest_spacing(image))) return;
  }
  image.qform_code = code;
}

}  // namespace

std::string nifti_unit(int code) {
  if (code == NIFTI_UNITS_UNKNOWN) return "";
  const std::string name = nifti_units_string(code);
  return name.starts_with('u') ? "µ" + name.substr(1) : name;
}

void add_nifti_metadata(const nifti_image& image, ArrayMetadata& metadata) {
  std::vector<Attribute>& attributes = metadata.attributes;
  const auto sform = stated_affine(image, image.sform_code, image.sto_xyz);
  const auto qform = stated_affine(image, image.qform_code, qform_of(image));
  metadata.affine = sform ? sform : qform;
  if (metadata.affine) {
    // Libraries say "scanner" or "aligned" of the same image, so only the name of an atlas counts. The codes
    // are kept for the writer.
    const int code = sform ? image.sform_code : image.qform_code;
    attributes.push_back({.name = space_attribute,
                          .text = code > NIFTI_XFORM_ALIGNED_ANAT ? nifti_xform_string(code) : "",
                          .numbers = {1.0 * code, 1.0 * (qform ? image.qform_code : code)},
                          .allowance = INT16_MAX});
  }
  if (sform && qform)
    attributes.push_back(
        {.name = qform_attribute,
         .numbers = rows_of(*qform),
         .allowance = quaternion_rounding * largest_spacing(image) * millimetres_per_unit(image)});
  attributes.push_back(
      {.name = intent_attribute,
       .text = image.intent_name,
       .numbers = {1.0 * image.intent_code, image.intent_p1, image.intent_p2, image.intent_p3}});
  attributes.push_back({.name = time_offset_attribute, .numbers = {image.toffset * seconds_per_unit(image)}});
}

void set_nifti_metadata(nifti_image& image, const ArrayMetadata& metadata) {
  if (metadata.affine) {
    const Attribute* space = attribute_in(metadata, space_attribute, 2);
    const Attribute* qform = attribute_in(metadata, qform_attribute, 12);
    image.sform_code = space != nullptr ? code_of(space->numbers[0]) : NIFTI_XFORM_SCANNER_ANAT;
    image.sto_xyz = matrix_of(image, rows_of(*metadata.affine));
    set_qform(image, space != nullptr ? code_of(space->numbers[1]) : NIFTI_XFORM_SCANNER_ANAT,
              qform != nullptr ? matrix_of(image, qform->numbers) : image.sto_xyz);
  }
  if (const Attribute* intent = attribute_in(metadata, intent_attribute, 4)) {
    image.intent_code = code_of(intent->numbers[0]);
    std::tie(image.intent_p1, image.intent_p2, image.intent_p3) =
        std::tie(intent->numbers[1], intent->numbers[2], intent->numbers[3]);
    intent->text.copy(image.intent_name, sizeof image.intent_name - 1);
  }
  if (const Attribute* offset = attribute_in(metadata, time_offset_attribute, 1))
    image.toffset = offset->numbers.front() / seconds_per_unit(image);
}

}  // namespace fftscope
