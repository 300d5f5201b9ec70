#include "core/diagnosis/spectra.hpp"

#include "core/array/spectrum.hpp"
#include "core/diagnosis/filter_screen.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/verdict/magnified_rounding.hpp"

namespace fftscope {
namespace {

bool has_finite_sides_of_one_shape(const Evidence& evidence) {
  return evidence.same_shape() && evidence.expected_size.non_finite + evidence.actual_size.non_finite == 0 &&
         !evidence.likely_axes().empty();
}

bool peaks_in_the_middle(const Array& spectrum, const Magnitude& size, const Axes& axes) {
  // Searching the whole array for the peak is needed only if the middle of some member comes close to it.
  const Members members(spectrum.shape(), axes);
  const Shape strides = strides_of(spectrum.shape());
  Index middle = 0;
  for (const int axis : axes) middle += spectrum.shape()[axis] / 2 * strides[axis];
  double largest = 0;
  for (Index member = 0; member < members.count(); ++member)
    largest = std::max(largest, modulus(spectrum[members.ungrouped_index(member * members.size()) + middle]));
  if (largest < 0.99 * size.peak) return false;
  const Shape peak = unravel(peak_index(spectrum), spectrum.shape());
  return std::ranges::all_of(axes, [&](int axis) { return peak[axis] == spectrum.shape()[axis] / 2; });
}

}  // namespace

FrequencyGrid::FrequencyGrid(Shape shape, Axes axes, bool is_centered, Index full_length)
    : shape_(std::move(shape)),
      strides_(strides_of(shape_)),
      axes_(std::move(axes)),
      is_centered_(is_centered),
      full_length_(full_length) {}

Index FrequencyGrid::frequency(Index element, int axis) const {
  const Index position = element / strides_[axis] % shape_[axis];
  if (is_halved(axis)) return position;
  return is_centered_ ? position - shape_[axis] / 2 : signed_frequency(position, shape_[axis]);
}

bool FrequencyGrid::is_zero(Index element) const {
  return std::ranges::all_of(axes_, [&](int axis) { return frequency(element, axis) == 0; });
}

std::vector<MaskShape> mask_shapes(const FrequencyGrid& grid) {
  const auto along = [grid](Index i, int axis) {
    return std::abs(grid.frequency(i, axis)) / static_cast<double>(grid.period(axis));
  };
  std::vector<MaskShape> shapes;
  // Zeros at the end of a half spectrum are also what a short copy leaves.
  for (const int axis : grid.axes()) {
    if (!grid.is_halved(axis))
      shapes.push_back({"along " + format_axes({axis}), [=](Index i) { return along(i, axis); }});
  }
  if (grid.axes().size() == 1) return shapes;
  const auto over_all_axes = [=](const auto& combine) {
    return [=](Index i) {
      double distance = 0;
      for (const int axis : grid.axes()) distance = combine(distance, along(i, axis), grid.period(axis));
      return distance;
    };
  };
  const auto longest = static_cast<double>(
      grid.period(std::ranges::max(grid.axes(), {}, [&](int axis) { return grid.period(axis); })));
  shapes.push_back({"along any axis",
                    over_all_axes([](double so_far, double part, Index) { return std::max(so_far, part); })});
  shapes.push_back({"in radius", over_all_axes([](double so_far, double part, Index) {
                      return std::hypot(so_far, part);
                    })});
  shapes.push_back({"in radius, counted in bins of the longest axis",
                    over_all_axes([=](double so_far, double part, Index period) {
                      return std::hypot(so_far, part * period / longest);
                    })});
  return shapes;
}

Hypothesis Spectra::remade(const Evidence& evidence, std::string detail,
                           const std::function<Complex(Index)>& bin) const {
  Array values = Array::generate(expected.shape(), complex128, bin);
  if (were_transformed) values = inverse_dft(values, grid.axes());
  return remade_as(evidence, std::move(detail),
                   converted(values, {Precision::f64, evidence.actual.type().field}));
}

std::vector<Spectra> as_spectra(const Evidence& evidence) {
  const ArrayMetadata& metadata = evidence.expected.metadata();
  const bool is_known = metadata.domain == Domain::frequency;
  const bool may_be = metadata.domain == Domain::unknown && evidence.expected.is_complex();
  std::vector<Spectra> readings;
  if (!(is_known || may_be) || !has_finite_sides_of_one_shape(evidence)) return readings;
  for (const Axes& axes : evidence.likely_axes()) {
    // A fault may have taken one side's peak, or have spoilt or made its symmetry.
    const bool is_centered = metadata.centered ||
                             peaks_in_the_middle(evidence.expected, evidence.expected_size, axes) ||
                             peaks_in_the_middle(evidence.actual, evidence.actual_size, axes);
    std::vector<Index> lengths{metadata.full_length};
    if (!is_known)
      lengths = {apparent_real_length_along(evidence.expected, axes).value_or(0),
                 apparent_real_length_along(evidence.actual, axes).value_or(0)};
    std::ranges::sort(lengths, std::greater());
    if (lengths.size() > 1 && lengths[0] == lengths[1]) lengths.pop_back();
    for (const Index length : lengths)
      readings.push_back({evidence.expected, evidence.actual, {evidence.shape(), axes, is_centered, length}});
  }
  return readings;
}

namespace {

bool can_be_transformed(const Evidence& evidence) {
  return evidence.expected.metadata().domain != Domain::frequency && evidence.keep == Keep::complex &&
         has_finite_sides_of_one_shape(evidence);
}

Spectra transforms_of(const Evidence& evidence) {
  const Axes axes = evidence.likely_axes().front();
  if (!evidence.transforms) {
    evidence.transforms = {forward_dft(evidence.expected, axes), forward_dft(evidence.actual, axes)};
  }
  return Spectra{
      evidence.transforms->first, evidence.transforms->second, {evidence.shape(), axes, false, 0}, true};
}

}  // namespace

std::optional<Spectra> transformed_sides(const Evidence& evidence) {
  if (!can_be_transformed(evidence)) return std::nullopt;
  if (!evidence.cannot_be_filtered)
    evidence.cannot_be_filtered = are_plainly_not_filtered(evidence, evidence.likely_axes().front());
  return *evidence.cannot_be_filtered ? std::nullopt : std::optional(transforms_of(evidence));
}

std::vector<Spectra> all_spectra(const Evidence& evidence) {
  std::vector<Spectra> all = as_spectra(evidence);
  if (auto transformed = transformed_sides(evidence)) all.push_back(std::move(*transformed));
  return all;
}

bool has_sensitive_bins(const Evidence& evidence) {
  if (evidence.bounds_are_certain() || !can_be_transformed(evidence)) return false;
  const Spectra spectra = transforms_of(evidence);
  const auto real_if_it_is = [&](const Array& spectrum) {
    const Array real = converted(spectrum, float64);
    return magnitude_of(real).l2 > 0.999 * magnitude_of(spectrum).l2 ? real : spectrum;
  };
  const Array a = real_if_it_is(spectra.expected);
  const Array b = real_if_it_is(spectra.actual);
  const auto [bounds, assessment] = assess_peers(a, b, {spectra.grid.axes(), evidence.format});
  return assessment.exceeds_bounds() && !sensitive_values_explanation(a, b, bounds, assessment).empty();
}

}  // namespace fftscope
