#include "core/array/shape.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/array/error.hpp"
#include "core/array/words.hpp"

namespace fftscope {

Index element_count(const Shape& shape) {
  if (std::ssize(shape) > max_rank) {
    throw InputError(fmt::format("The array has {} axes; the limit is {}.", shape.size(), max_rank));
  }
  Index count = 1;
  for (const Index length : shape) {
    if (length < 0) throw InputError(fmt::format("The shape {} has a negative length.", format_shape(shape)));
    if (length > 0 && count > max_elements / length) {
      throw InputError(
          fmt::format("The shape {} is beyond the limit of {} elements.", format_shape(shape), max_elements));
    }
    count *= length;
  }
  return count;
}

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (Index axis = std::ssize(shape) - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

Shape unravel(Index flat, const Shape& shape) {
  Shape position(shape.size());
  for (Index axis = std::ssize(shape) - 1; axis >= 0; --axis) {
    position[axis] = flat % shape[axis];
    flat /= shape[axis];
  }
  return position;
}

Index ravel(const Shape& position, const Shape& shape) {
  Index flat = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) flat = flat * shape[axis] + position[axis];
  return flat;
}

Shape squeezed(const Shape& shape) {
  Shape result = shape;
  std::erase(result, 1);
  return result.empty() ? Shape{1} : result;
}

Shape lengths_along(const Shape& shape, const Axes& axes) {
  Shape lengths;
  for (const int axis : axes) lengths.push_back(shape[axis]);
  return lengths;
}

Axes last_axes(int rank, int count) {
  Axes axes(count);
  std::iota(axes.begin(), axes.end(), rank - count);
  return axes;
}

Axes other_axes(int rank, const Axes& axes) {
  Axes others = all_axes(rank);
  std::erase_if(others, [&](int axis) { return std::ranges::count(axes, axis) > 0; });
  return others;
}

std::vector<Axes> plausible_axes(const Shape& shape) {
  constexpr int most_for_every_subset = 6;
  Axes longer = all_axes(static_cast<int>(shape.size()));
  std::erase_if(longer, [&](int axis) { return shape[axis] == 1; });
  const auto count = static_cast<int>(longer.size());
  std::vector<Axes> sets;
  const auto add = [&](const Axes& axes) {
    if (!axes.empty() && std::ranges::count(sets, axes) == 0) sets.push_back(axes);
  };
  add({longer.end() - std::min(2, count), longer.end()});
  for (int size = count; size > 0; --size) add({longer.end() - size, longer.end()});
  for (int first = 0; first < count; ++first) {
    for (int end = count; end > first; --end) add({longer.begin() + first, longer.begin() + end});
  }
  for (int chosen = 1; count <= most_for_every_subset && chosen < 1 << count; ++chosen) {
    Axes axes;
    for (int i = 0; i < count; ++i) {
      if ((chosen >> i & 1) != 0) axes.push_back(longer[i]);
    }
    add(axes);
  }
  return sets;
}

Axes checked_axes(Axes axes, int rank) {
  for (int& axis : axes) {
    if (axis < -rank || axis >= rank) {
      throw InputError(fmt::format("There is no axis {}: the array has axes 0 to {}.", axis, rank - 1));
    }
    if (axis < 0) axis += rank;
  }
  for (const int axis : axes) {
    if (std::ranges::count(axes, axis) > 1) throw InputError(fmt::format("Axis {} is listed twice.", axis));
  }
  return axes;
}

std::vector<Index> prime_factors(Index n) {
  std::vector<Index> factors;
  for (Index p = 2; p * p <= n; ++p) {
    for (; n % p == 0; n /= p) factors.push_back(p);
  }
  if (n > 1) factors.push_back(n);
  return factors;
}

Index largest_prime_factor(const Shape& sizes) {
  Index largest = 1;
  for (const Index n : sizes) {
    if (n > 1) largest = std::max(largest, prime_factors(n).back());
  }
  return largest;
}

Index next_fast_size(Index n) {
  if (n <= 1) return 1;
  for (n += n % 2;; n += 2) {
    Index rest = n;
    for (const Index p : {2, 3, 5, 7}) {
      while (rest % p == 0) rest /= p;
    }
    if (rest == 1) return n;
  }
}

std::string format_shape(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

std::string format_position(const Shape& position) { return fmt::format("[{}]", fmt::join(position, ", ")); }

std::string format_axes(const Axes& axes) {
  std::vector<std::string> numbers(axes.size());
  std::ranges::transform(axes, numbers.begin(), [](int axis) { return std::to_string(axis); });
  return (axes.size() == 1 ? "axis " : "axes ") + listed(numbers);
}

Shape parse_shape(std::string_view text) {
  Shape shape;
  for (const std::string& part : split(lower_case(text), 'x')) {
    const auto length = to_integer(part);
    if (!length || *length < 1) {
      throw InputError(
          fmt::format("'{}' is not a shape: give positive lengths, slowest first, as in 480x640.", text));
    }
    shape.push_back(*length);
  }
  element_count(shape);
  return shape;
}

}  // namespace fftscope
