#include <numeric>

#include "core/transform/fourier.hpp"
#include "core/verdict/magnified_rounding.hpp"

namespace fftscope {
namespace {

constexpr Index handful = 8;
constexpr Index few_values = 32;

/// The elements that hold this share of the squared difference. Empty if that takes more than `most`.
std::vector<Index> holders_of(double share, const Array& a, const Array& b, Index most) {
  const Array squares = Array::generate(a.shape(), float64, [&](Index i) { return std::norm(a[i] - b[i]); });
  const std::span<const double> errors = squares.values<double>();
  const double wanted = share * std::accumulate(errors.begin(), errors.end(), 0.0);
  // All smaller ones together are too few to matter.
  const double least = (1 - share) * wanted / static_cast<double>(50 * most);
  std::vector<Index> elements;
  for (Index i = 0; i < a.size(); ++i) {
    if (errors[i] > least) elements.push_back(i);
  }
  most = std::min(most, std::ssize(elements));
  std::partial_sort(elements.begin(), elements.begin() + most, elements.end(),
                    [&](Index i, Index j) { return errors[i] > errors[j]; });
  double sum = 0;
  for (Index count = 1; count <= most; ++count) {
    if ((sum += errors[elements[count - 1]]) >= wanted) return {elements.begin(), elements.begin() + count};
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
  const Shape strides = strides_of(shape);
  return std::ranges::all_of(all_axes(static_cast<int>(shape.size())), [&](int axis) {
    const auto position = [&](Index i) { return i / strides[axis] % shape[axis]; };
    const auto [first, last] = std::ranges::minmax(elements, {}, position);
    return position(last) - position(first) < std::max<Index>(4, shape[axis] / 8);
  });
}

bool lies_in_few_weak_values(const Array& a, const Array& b) {
  const std::vector<Index> places = holders_of(0.5, a, b, std::max(few_values, a.size() / 200));
  if (are_weak(places, a, b, std::pow(magnitude_of(a).l2, 2)) &&
      (std::ssize(places) <= few_values || form_a_patch(places, a.shape())))
    return true;
  const Fourier fourier(1, a.shape(), Direction::forward, common_type(a.type(), b.type()).precision);
  const Array left = fourier(a);
  const Array right = fourier(b);
  // Beside a picture's mean, every other frequency would be weak.
  return are_weak(holders_of(0.5, left, right, handful), left, right,
                  std::pow(magnitude_of(left).l2, 2) - std::norm(left[0]));
}

}  // namespace

bool differ_in_few_values(const Array& a, const Array& b) {
  const Index few = std::clamp(a.size() / 16, handful, few_values);
  const std::vector<Index> places = holders_of(0.99, a, b, std::max(few, a.size() / 200));
  return !places.empty() && (std::ssize(places) <= few || form_a_patch(places, a.shape()));
}

std::string threshold_explanation(const Array& a, const Array& b) {
  if (!lies_in_few_weak_values(a, b)) return {};
  return "Most of the difference lies in a few weak values or frequencies, as it does when rounding has put "
         "one on either side of a threshold. If the programs have a threshold, a comparison or a maximum "
         "here, compare the values that go into it. If they have none, this is a bug.";
}

}  // namespace fftscope
