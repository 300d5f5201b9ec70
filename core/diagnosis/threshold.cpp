#include "core/diagnosis/threshold.hpp"

#include <numeric>

#include "core/diagnosis/evidence.hpp"
#include "core/transform/fourier.hpp"

namespace fftscope {
namespace {

constexpr Index handful = 8;

/// The elements that hold half of the squared difference. Empty if that takes more than `most`.
std::vector<Index> half_of_the_difference(const Array& a, const Array& b, Index most) {
  const Array squares = Array::generate(a.shape(), float64, [&](Index i) { return std::norm(a[i] - b[i]); });
  const std::span<const double> errors = squares.values<double>();
  const double half = std::accumulate(errors.begin(), errors.end(), 0.0) / 2;
  // All smaller ones together are too few to matter.
  const double least = half / static_cast<double>(100 * most);
  std::vector<Index> elements;
  for (Index i = 0; i < a.size(); ++i) {
    if (errors[i] > least) elements.push_back(i);
  }
  most = std::min(most, std::ssize(elements));
  std::partial_sort(elements.begin(), elements.begin() + most, elements.end(),
                    [&](Index i, Index j) { return errors[i] > errors[j]; });
  double sum = 0;
  for (Index count = 1; count <= most; ++count) {
    if ((sum += errors[elements[count - 1]]) >= half) return {elements.begin(), elements.begin() + count};
  }
  return {};
}

/// `energy` is the sum of the squares of all values that count.
bool are_weak(const std::vector<Index>& elements, const Array& a, const Array& b, double energy) {
  constexpr double weak_share = 0.05;
  double held = 0;
  for (const Index i : elements) held += std::max(std::norm(a[i]), std::norm(b[i]));
  return !elements.empty() && held < weak_share * energy;
}

bool form_a_patch(const std::vector<Index>& elements, const Shape& shape) {
  const Region box = region_of(elements, shape);
  return std::ranges::all_of(all_axes(static_cast<int>(shape.size())), [&](int axis) {
    return box.last[axis] - box.first[axis] < std::max<Index>(4, shape[axis] / 8);
  });
}

}  // namespace

bool lies_in_few_weak_values(const Array& a, const Array& b) {
  constexpr Index few_values = 32;
  const std::vector<Index> places = half_of_the_difference(a, b, std::max(few_values, a.size() / 200));
  if (are_weak(places, a, b, std::pow(magnitude_of(a).l2, 2)) &&
      (std::ssize(places) <= few_values || form_a_patch(places, a.shape())))
    return true;
  const Fourier fourier(1, a.shape(), Direction::forward, common_type(a.type(), b.type()).precision);
  const Array left = fourier(a);
  const Array right = fourier(b);
  // Beside a picture's mean, every other frequency would be weak.
  return are_weak(half_of_the_difference(left, right, handful), left, right,
                  std::pow(magnitude_of(left).l2, 2) - std::norm(left[0]));
}

bool lies_in_a_handful(const Array& a, const Array& b) {
  return !half_of_the_difference(a, b, handful).empty();
}

bool holds_a_common_value(const Array& a, const Array& b, Index element) {
  const std::array values{a[element], b[element]};
  for (Index i = 0; i < a.size(); ++i) {
    if (a[i] == b[i] && std::ranges::count(values, a[i]) > 0) return true;
  }
  return false;
}

}  // namespace fftscope
