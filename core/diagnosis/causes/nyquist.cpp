#include <fmt/format.h>

#include "core/diagnosis/spectra.hpp"
#include "core/run/reference.hpp"

/// The sides differ only at the highest frequency of an even length, which is its own negative.
namespace fftscope::causes {
namespace {

constexpr Index shortest_axis = 6;

/// Whether the difference cancels over two neighbours along each of `axes`, as c·(-1)ⁿ does.
bool cancels_near_the_worst(const Evidence& evidence, const Axes& axes) {
  const Shape strides = strides_of(evidence.shape());
  const Index worst = evidence.worst;
  std::vector<Index> corners{worst};
  for (const int axis : axes) {
    const Index step =
        worst / strides[axis] % evidence.shape()[axis] % 2 == 0 ? strides[axis] : -strides[axis];
    for (std::size_t n = corners.size(); n-- > 0;) corners.push_back(corners[n] + step);
  }
  Complex sum;
  for (const Index i : corners) sum += evidence.actual[i] - evidence.expected[i];
  return modulus(sum) < 0.1 * modulus(evidence.actual[worst] - evidence.expected[worst]);
}

/// `values` without their part that alternates along `axis`.
Array without_alternation(const Array& values, int axis) {
  const Index stride = strides_of(values.shape())[axis];
  const Index length = values.shape()[axis];
  const auto line_of = [&](Index i) { return i / stride / length * stride + i % stride; };
  const auto sign_of = [&](Index i) { return i / stride % 2 == 0 ? 1.0 : -1.0; };
  std::vector<Complex> terms(values.size() / length);
  for (Index i = 0; i < values.size(); ++i)
    terms[line_of(i)] += sign_of(i) * values[i] / static_cast<double>(length);
  return Array::generate(values.shape(), complex128,
                         [&](Index i) { return values[i] - sign_of(i) * terms[line_of(i)]; });
}

Array without_alternation(Array values, const Axes& axes) {
  for (const int axis : axes) values = without_alternation(values, axis);
  return values;
}

/// An inverse real transform leaks the imaginary part of the zero bin as such a term too. That is added to
/// whatever the signal has there, while a treatment of the Nyquist bin drops, halves or negates it.
bool is_rather_a_leak(const Evidence& evidence, const Axes& axes) {
  if (evidence.expected.is_complex()) return false;
  if (evidence.problem) return non_hermitian_share(*evidence.problem) > 0;
  const auto [smaller, larger] = std::minmax(evidence.expected_size.l2, evidence.actual_size.l2);
  const Array expected_rest = without_alternation(evidence.expected, axes);
  const Array actual_rest = without_alternation(evidence.actual, axes);
  const auto misfit = [&](double factor) {
    return magnitude_of(Array::generate(evidence.shape(), complex128,
                                        [&](Index i) {
                                          return evidence.actual[i] - actual_rest[i] -
                                                 factor * (evidence.expected[i] - expected_rest[i]);
                                        }))
        .l2;
  };
  return larger > 10 * smaller || std::min({misfit(0), misfit(0.5), misfit(-1)}) > 0.01 * misfit(1);
}

}  // namespace

Hypotheses nyquist_bins_only(const Evidence& evidence) {
  const std::vector<Spectra> readings = as_spectra(evidence);
  for (const Spectra& spectra : readings) {
    const FrequencyGrid& grid = spectra.grid;
    const auto is_on_one_of = [grid](const Axes& axes, Index i) {
      return std::ranges::any_of(
          axes, [&](int axis) { return grid.period(axis) >= shortest_axis && grid.is_nyquist(i, axis); });
    };
    if (!is_on_one_of(grid.axes(), evidence.worst)) continue;
    const auto wrong = evidence.wrong_elements(evidence.strict_bounds, evidence.expected.size() / 2);
    if (!wrong || evidence.may_be_magnified_rounding()) continue;

    // A single wrong element of a plane is in it by chance.
    Axes axes = grid.axes();
    std::erase_if(axes, [&](int axis) {
      const Index plane = evidence.expected.size() / evidence.shape()[axis];
      return std::ranges::count_if(*wrong, [&](Index i) { return is_on_one_of({axis}, i); }) <
             std::min<Index>(plane, 3);
    });
    const auto is_affected = std::bind_front(is_on_one_of, axes);
    if (axes.empty() || !std::ranges::all_of(*wrong, is_affected)) continue;
    const Region region = region_of(*wrong, evidence.shape());
    return {
        {.detail = fmt::format("{{B}} differs from {{A}} only at the Nyquist frequency of {}, in {} of {}.",
                               format_axes(axes), counted(std::ssize(*wrong), "bin"),
                               format_region(region, evidence.shape())),
         .undo = without(is_affected),
         .region = region}};
  }
  return {};
}

Hypotheses alternating_term(const Evidence& evidence) {
  if (!evidence.same_shape() || evidence.expected.metadata().domain == Domain::frequency) return {};
  Axes even = evidence.axes.empty() ? all_axes(evidence.expected.rank()) : evidence.axes;
  std::erase_if(even, [&](int axis) {
    return evidence.shape()[axis] % 2 == 1 || evidence.shape()[axis] < shortest_axis;
  });
  std::vector<Axes> choices;
  for (const int axis : even) choices.push_back({axis});
  if (even.size() > 1) choices.push_back(even);
  std::erase_if(choices, [&](const Axes& axes) { return !cancels_near_the_worst(evidence, axes); });
  if (choices.empty()) return {};

  const Array difference = Array::generate(
      evidence.shape(), complex128, [&](Index i) { return evidence.actual[i] - evidence.expected[i]; });
  for (const Axes& axes : choices) {
    const Array rest = without_alternation(difference, axes);
    if (!(magnitude_of(rest).l2 < 0.1 * magnitude_of(difference).l2) || is_rather_a_leak(evidence, axes) ||
        has_sensitive_bins(evidence))
      continue;
    return {
        {fmt::format("{{B}} differs from {{A}} only by c·(-1)ⁿ along {}, which is the Nyquist frequency. The "
                     "largest c is {}.",
                     format_axes(axes), format_number(magnitude_of(difference).peak)),
         changed_by([difference, rest](Complex value, Index i) { return value - difference[i] + rest[i]; })}};
  }
  return {};
}

}  // namespace fftscope::causes
