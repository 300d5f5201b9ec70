#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fftscope {

using Index = std::int64_t;
/// Lengths, or one position along each, slowest axis first.
using Shape = std::vector<Index>;
using Axes = std::vector<int>;

inline constexpr int max_rank = 16;
inline constexpr Index max_elements = Index{1} << 36;

/// Throws InputError if the shape is negative, or beyond max_rank or max_elements.
Index element_count(const Shape& shape);
Shape strides_of(const Shape& shape);
Shape unravel(Index flat, const Shape& shape);
Index ravel(const Shape& position, const Shape& shape);
/// Without its axes of length 1. A single element keeps one axis.
Shape squeezed(const Shape& shape);
/// Whether exactly one axis is longer than 1.
inline bool is_flat(const Shape& shape) { return squeezed(shape).size() == 1; }
Shape lengths_along(const Shape& shape, const Axes& axes);

/// The last `count` of `rank` axes.
Axes last_axes(int rank, int count);
inline Axes all_axes(int rank) { return last_axes(rank, rank); }
Axes other_axes(int rank, const Axes& axes);
/// The sets of axes that a program may have transformed, the likeliest first: the last two, all of them,
/// the last few, the first few, and the rest. Axes of length 1 are in none.
std::vector<Axes> plausible_axes(const Shape& shape);
/// Resolves negative axes as numpy does, and refuses ones that repeat or are out of range.
Axes checked_axes(Axes axes, int rank);

/// `value` modulo `period`, never negative.
constexpr Index wrapped(Index value, Index period) {
  const Index rest = value % period;
  return rest < 0 ? rest + period : rest;
}

std::vector<Index> prime_factors(Index n);
Index largest_prime_factor(const Shape& sizes);
/// The least even length of at least `n` with no prime factor above 7; 1 stays 1.
Index next_fast_size(Index n);

std::string format_shape(const Shape& shape);        ///< "48x64"
std::string format_position(const Shape& position);  ///< "[3, 5]"
std::string format_axes(const Axes& axes);           ///< "axis 1", "axes 0 and 2"
Shape parse_shape(std::string_view text);

}  // namespace fftscope
