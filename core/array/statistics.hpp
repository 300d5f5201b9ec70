#pragma once

#include "core/array/members.hpp"

namespace fftscope {

/// The size of an array's finite elements.
struct Magnitude {
  double l2 = 0;
  double peak = 0;
  Index non_finite = 0;

  void add(const Magnitude& other) {
    l2 = std::hypot(l2, other.l2);
    peak = std::max(peak, other.peak);
    non_finite += other.non_finite;
  }
};

/// Sums of squares of doubles can be trusted while the largest square lies between these bounds.
/// Outside them, and for NaN, a slower pass in long double takes over.
constexpr bool squares_in_range(double largest_square) {
  return largest_square > 1e-240 && largest_square < 1e280;
}

Magnitude magnitude_of(const Array& array);
std::vector<Magnitude> member_magnitudes(const Array& array, const Members& members);
/// The first finite element of the largest modulus.
Index peak_index(const Array& array);
/// The index of the largest element in each of `count` equal parts of the array, the largest first. Random
/// elements of a spectrum are often too small to tell a right guess from a wrong one.
std::vector<Index> landmarks_of(const Array& array, Index count);
/// The sum of the finite elements.
Complex sum_of(const Array& array);

/// Reduces each of `members` runs of `size` elements: `piece(begin, end)` gives a partial result, and
/// `Result::add` joins them in a fixed order.
template <class Result, class Piece>
std::vector<Result> reduce_members(Index members, Index size, const Piece& piece) {
  const Index pieces = std::max<Index>(1, divide_up(size, default_grain));
  std::vector<Result> partial(members * pieces);
  parallel_for(members * pieces, grain_for(size / pieces), [&](Index first, Index last) {
    for (Index i = first; i < last; ++i) {
      const Index start = i / pieces * size;
      const Index offset = i % pieces * default_grain;
      partial[i] = piece(start + offset, start + std::min(size, offset + default_grain));
    }
  });
  if (pieces == 1) return partial;
  std::vector<Result> results(members);
  for (Index i = 0; i < members * pieces; ++i) results[i / pieces].add(partial[i]);
  return results;
}

}  // namespace fftscope
