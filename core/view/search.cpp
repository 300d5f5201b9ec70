#include "core/view/search.hpp"

#include <mutex>

#include "core/array/statistics.hpp"

namespace fftscope {
namespace {

/// Among a billion samples of complex Gaussian noise, about two stand out by this much.
constexpr double least_ratio = 4;
constexpr std::size_t most_outliers = 100;

/// The offsets of the samples two steps away. Nearer ones are left out, since a spike often has some width.
std::vector<std::pair<Index, Index>> ring_offsets(bool has_rows) {
  std::vector<std::pair<Index, Index>> offsets;
  for (Index row = -2; has_rows && row <= 2; ++row) {
    for (Index column = -2; column <= 2; column += std::abs(row) == 2 ? 1 : 4)
      offsets.emplace_back(row, column);
  }
  for (Index column = 2; !has_rows && column < 10; ++column)
    offsets.insert(offsets.end(), {{0, column}, {0, -column}});
  return offsets;
}

bool is_near_zero_frequency(const Shape& position, const Shape& shape, const ViewSpec& spec,
                            const Axes& plane) {
  return std::ranges::all_of(plane, [&](int axis) {
    const Index length = shape[axis];
    const Index away = wrapped(position[axis] - (spec.centered ? length / 2 : 0), length);
    return spec.domain_of(axis) == Domain::frequency &&
           std::min(away, length - away) <= std::max<Index>(2, length / 32);
  });
}

}  // namespace

std::optional<Index> find_maximum(const Array& array) {
  if (magnitude_of(array).non_finite == array.size()) return std::nullopt;
  if (array.is_complex()) return peak_index(array);
  return array.visit([](auto values) -> Index {
    const auto height = [](auto value) {
      return std::isfinite(std::real(value)) ? std::real(value) : -HUGE_VAL;
    };
    return std::ranges::max_element(values, {}, height) - values.begin();
  });
}

std::optional<Index> find_non_finite(const Array& array, Index after) {
  return array.visit([&](auto values) -> std::optional<Index> {
    const auto is_bad = [](auto value) { return !is_finite(value); };
    const auto start = values.begin() + std::min(after + 1, array.size());
    auto found = std::find_if(start, values.end(), is_bad);
    if (found == values.end() && (found = std::find_if(values.begin(), start, is_bad)) == start)
      return std::nullopt;
    return found - values.begin();
  });
}

std::vector<Outlier> find_outliers(const Array& array, const ViewSpec& spec) {
  const Shape& shape = array.shape();
  const Shape strides = strides_of(shape);
  const auto vertical = spec.axis_used(AxisUse::vertical);
  const int across = *spec.axis_used(AxisUse::horizontal);
  const int down = vertical.value_or(across);
  const auto ring = ring_offsets(vertical.has_value());
  std::vector<Outlier> found;
  std::mutex mutex;
  const auto keep_largest = [&](std::vector<Outlier>& outliers) {
    std::ranges::sort(outliers, {},
                      [&](const Outlier& one) { return std::pair(-modulus(array[one.flat]), one.flat); });
    outliers.resize(std::min(outliers.size(), most_outliers));
  };
  array.visit([&](auto values) {
    const auto size_at = [&](Index flat) { return modulus(values[flat]); };
    const auto ratio_at = [&](Index flat) {
      const Index row = flat / strides[down] % shape[down];
      const Index column = flat / strides[across] % shape[across];
      const auto beside = [&](Index rows, Index columns) {
        return size_at(flat + (wrapped(row + rows, shape[down]) - row) * strides[down] +
                       (wrapped(column + columns, shape[across]) - column) * strides[across]);
      };
      const double size = size_at(flat);
      double largest = 0;
      for (const auto& [rows, columns] : ring) {
        largest = std::max(largest, beside(rows, columns));
        if (least_ratio * largest >= size) return 0.0;
      }
      const bool is_summit = size >= std::max({beside(0, -1), beside(0, 1), beside(-1, 0), beside(1, 0)});
      return is_summit && std::isfinite(size) ? size / largest : 0;
    };
    parallel_for(array.size(), default_grain, [&](Index begin, Index end) {
      std::vector<Outlier> own;
      for (Index flat = begin; flat < end; ++flat) {
        // One neighbour rules out nearly every sample.
        const Index neighbour = flat + 2 * strides[across];
        if (neighbour < array.size() && size_at(flat) <= size_at(neighbour) * least_ratio &&
            neighbour / strides[across] % shape[across] >= 2)
          continue;
        const double ratio = ratio_at(flat);
        if (ratio > 0 && !is_near_zero_frequency(unravel(flat, shape), shape, spec, {down, across}))
          own.push_back({flat, ratio});
      }
      const std::scoped_lock lock(mutex);
      found.insert(found.end(), own.begin(), own.end());
      if (!own.empty()) keep_largest(found);
    });
  });
  return found;
}

Shape shown_position(Index flat, const Shape& shape, const ViewSpec& spec) {
  Shape position = unravel(flat, shape);
  for (const int axis : spec.fourier_axes()) {
    if (!spec.centered && spec.domain_of(axis) == Domain::frequency)
      position[axis] = (position[axis] + shape[axis] / 2) % shape[axis];
  }
  return position;
}

}  // namespace fftscope
