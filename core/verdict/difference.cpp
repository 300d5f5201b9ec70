#include "core/verdict/difference.hpp"

#include <bit>
#include <mutex>
#include <utility>

namespace fftscope {
namespace {

constexpr Index block_length = 2048;
constexpr int exponent_bias = 1023;

template <class A, class B>
Difference careful_difference(const A* a, const B* b, Index begin, Index end, ErrorHistogram& histogram) {
  using Wide = std::complex<long double>;
  struct Squares {
    long double sum = 0;
    long double largest = 0;
    Index non_finite = 0;
    void add(long double square) {
      sum += square;
      largest = std::max(largest, square);
    }
    [[nodiscard]] Magnitude magnitude() const {
      return {static_cast<double>(std::sqrt(sum)), static_cast<double>(std::sqrt(largest)), non_finite};
    }
  } of_a, of_b, of_error;
  Difference result{.worst = begin};
  for (Index i = begin; i < end; ++i) {
    const bool a_finite = is_finite(element_cast<Complex>(a[i]));
    const bool b_finite = is_finite(element_cast<Complex>(b[i]));
    of_a.non_finite += a_finite ? 0 : 1;
    of_b.non_finite += b_finite ? 0 : 1;
    if (a_finite != b_finite && result.one_sided++ == 0) result.first_one_sided = i;
    if (!a_finite || !b_finite) continue;
    const long double square = std::norm(element_cast<Wide>(b[i]) - element_cast<Wide>(a[i]));
    if (square > of_error.largest) result.worst = i;
    if (square > 0) {
      ++result.unequal;
      const long double larger =
          std::max(std::norm(element_cast<Wide>(a[i])), std::norm(element_cast<Wide>(b[i])));
      result.coarse += square > coarse_error * coarse_error * larger ? 1 : 0;
      histogram.add(std::ilogb(square), 1);
    }
    of_a.add(std::norm(element_cast<Wide>(a[i])));
    of_b.add(std::norm(element_cast<Wide>(b[i])));
    of_error.add(square);
  }
  result.a = of_a.magnitude();
  result.b = of_b.magnitude();
  result.error = of_error.magnitude();
  return result;
}

struct BlockSums {
  double a, b, error;
  double a_peak, b_peak, error_peak;
  double unequal, coarse;
};

template <class A, class B>
FFTSCOPE_VECTORISED BlockSums sum_block(const A* a, const B* b, Index count, double* error_squares) {
  const auto* a_parts = reinterpret_cast<const RealOf<A>*>(a);
  const auto* b_parts = reinterpret_cast<const RealOf<B>*>(b);
  double a_sum = 0, b_sum = 0, error_sum = 0, a_peak = 0, b_peak = 0, error_peak = 0, unequal = 0;
  double coarse = 0;
#pragma omp simd reduction(+ : a_sum, b_sum, error_sum, unequal, coarse) reduction(max : a_peak, b_peak, error_peak)
  for (Index i = 0; i < count; ++i) {
    const double a_re = is_complex_v<A> ? a_parts[2 * i] : a_parts[i];
    const double b_re = is_complex_v<B> ? b_parts[2 * i] : b_parts[i];
    double a_square = a_re * a_re;
    double b_square = b_re * b_re;
    double error_square = (b_re - a_re) * (b_re - a_re);
    double gap = std::abs(b_re - a_re);
    if constexpr (is_complex_v<A>) {
      const double a_im = a_parts[2 * i + 1];
      const double b_im = b_parts[2 * i + 1];
      a_square += a_im * a_im;
      b_square += b_im * b_im;
      error_square += (b_im - a_im) * (b_im - a_im);
      gap += std::abs(b_im - a_im);
    }
    a_sum += a_square;
    b_sum += b_square;
    error_sum += error_square;
    a_peak = a_square > a_peak ? a_square : a_peak;
    b_peak = b_square > b_peak ? b_square : b_peak;
    error_peak = error_square > error_peak ? error_square : error_peak;
    unequal += gap != 0 ? 1.0 : 0.0;
    coarse +=
        error_square > coarse_error * coarse_error * (a_square > b_square ? a_square : b_square) ? 1.0 : 0.0;
    error_squares[i] = error_square;
  }
  return {a_sum, b_sum, error_sum, a_peak, b_peak, error_peak, unequal, coarse};
}

/// Counts squares by their exponent bits. Neighbours go to different tables, because they often share a
/// bin and would wait for each other's store.
class ExponentTally {
 public:
  void count(std::span<const double> squares) {
    const auto exponent_of = [&](std::size_t i) { return std::bit_cast<std::uint64_t>(squares[i]) >> 52U; };
    std::size_t i = 0;
    for (; i + 4 <= squares.size(); i += 4) {
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < 4; ++lane) ++tables_[lane][exponent_of(i + lane)];
    }
    for (; i < squares.size(); ++i) ++tables_[0][exponent_of(i)];
  }

  void add_to(ErrorHistogram& histogram) const {
    for (int exponent = 1; exponent < 2047; ++exponent) {
      const Index count =
          tables_[0][exponent] + tables_[1][exponent] + tables_[2][exponent] + tables_[3][exponent];
      if (count > 0) histogram.add(exponent - exponent_bias, count);
    }
  }

 private:
  std::array<std::array<std::uint32_t, 2056>, 4> tables_{};
};

template <class A, class B>
Difference piece_difference(const A* a, const B* b, Index begin, Index end, ErrorHistogram& histogram) {
  if (end - begin < 256) return careful_difference(a, b, begin, end, histogram);
  constexpr bool always_in_range = sizeof(RealOf<A>) == 4 && sizeof(RealOf<B>) == 4;
  Difference result;
  ExponentTally tally;
  std::array<double, block_length> squares;
  for (Index first = begin; first < end; first += block_length) {
    const Index count = std::min(block_length, end - first);
    const BlockSums sums = sum_block(a + first, b + first, count, squares.data());
    const bool in_range = squares_in_range(sums.a_peak) && squares_in_range(sums.b_peak) &&
                          (sums.unequal == 0 || sums.error_peak > 1e-290);
    if (!std::isfinite(sums.a + sums.b + sums.error) || !(always_in_range || in_range)) {
      result.add(careful_difference(a, b, first, first + count, histogram));
      continue;
    }
    Difference block{{std::sqrt(sums.a), std::sqrt(sums.a_peak)},
                     {std::sqrt(sums.b), std::sqrt(sums.b_peak)},
                     {std::sqrt(sums.error), std::sqrt(sums.error_peak)},
                     first,
                     static_cast<Index>(sums.unequal)};
    block.coarse = static_cast<Index>(sums.coarse);
    if (block.error.peak > result.error.peak) {
      block.worst += std::find(squares.begin(), squares.begin() + count, sums.error_peak) - squares.begin();
    }
    result.add(block);
    if (block.unequal > 0) tally.count(std::span(squares).first(count));
  }
  tally.add_to(histogram);
  return result;
}

}  // namespace

void ErrorHistogram::add(int bin, Index count) {
  if (counts_.empty()) first_bin_ = bin;
  if (bin < first_bin_) counts_.insert(counts_.begin(), std::exchange(first_bin_, bin) - bin, 0);
  if (bin - first_bin_ >= std::ssize(counts_)) counts_.resize(bin - first_bin_ + 1);
  counts_[bin - first_bin_] += count;
}

void ErrorHistogram::add(const ErrorHistogram& other) {
  for (int i = 0; i < std::ssize(other.counts_); ++i) add(other.first_bin_ + i, other.counts_[i]);
}

void Difference::add(const Difference& other) {
  if (other.error.peak > error.peak) worst = other.worst;
  if (one_sided == 0) first_one_sided = other.first_one_sided;
  a.add(other.a);
  b.add(other.b);
  error.add(other.error);
  unequal += other.unequal;
  one_sided += other.one_sided;
  coarse += other.coarse;
}

Differences measure_differences(const Array& a, const Array& b, const Members& members) {
  const Field field = std::max(a.type().field, b.type().field);
  const Array left = members.grouped(converted(a, {a.type().precision, field}));
  const Array right = members.grouped(converted(b, {b.type().precision, field}));
  Differences result;
  std::mutex histogram_mutex;
  left.visit([&]<class A>(std::span<const A> a_values) {
    right.visit([&]<class B>(std::span<const B> b_values) {
      if constexpr (is_complex_v<A> == is_complex_v<B>) {
        result.members =
            reduce_members<Difference>(members.count(), members.size(), [&](Index begin, Index end) {
              ErrorHistogram histogram;
              const Difference piece =
                  piece_difference(a_values.data(), b_values.data(), begin, end, histogram);
              const std::scoped_lock lock(histogram_mutex);
              result.histogram.add(histogram);
              return piece;
            });
      }
    });
  });
  for (Difference& member : result.members) {
    member.worst = members.ungrouped_index(member.worst);
    member.first_one_sided = members.ungrouped_index(member.first_one_sided);
    result.total.add(member);
  }
  return result;
}

}  // namespace fftscope
