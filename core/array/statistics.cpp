#include "core/array/statistics.hpp"

#include <algorithm>

namespace fftscope {
namespace {

template <class T>
Magnitude careful_magnitude(std::span<const T> values) {
  long double sum = 0;
  long double largest = 0;
  Index non_finite = 0;
  for (const T value : values) {
    if (!is_finite(element_cast<Complex>(value))) {
      ++non_finite;
      continue;
    }
    const long double square = std::norm(element_cast<std::complex<long double>>(value));
    sum += square;
    largest = std::max(largest, square);
  }
  return {static_cast<double>(std::sqrt(sum)), static_cast<double>(std::sqrt(largest)), non_finite};
}

template <class T>
FFTSCOPE_VECTORISED Magnitude piece_magnitude(std::span<const T> values) {
  const auto* parts = reinterpret_cast<const RealOf<T>*>(values.data());
  const Index count = std::ssize(values);
  double sum = 0;
  double largest = 0;
#pragma omp simd reduction(+ : sum) reduction(max : largest)
  for (Index i = 0; i < count; ++i) {
    const double re = is_complex_v<T> ? parts[2 * i] : parts[i];
    const double im = is_complex_v<T> ? parts[2 * i + 1] : 0;
    const double square = re * re + im * im;
    sum += square;
    largest = square > largest ? square : largest;
  }
  const bool trusted = std::isfinite(sum) && (sizeof(RealOf<T>) == 4 || squares_in_range(largest));
  return trusted ? Magnitude{std::sqrt(sum), std::sqrt(largest)} : careful_magnitude(values);
}

template <class T>
double taxicab_size(T value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

/// NaN is passed over.
template <class T>
FFTSCOPE_VECTORISED double largest_taxicab_size(std::span<const T> values) {
  const auto* parts = reinterpret_cast<const RealOf<T>*>(values.data());
  const Index count = std::ssize(values);
  RealOf<T> largest = 0;
#pragma omp simd reduction(max : largest)
  for (Index i = 0; i < count; ++i) {
    const RealOf<T> size =
        is_complex_v<T> ? std::abs(parts[2 * i]) + std::abs(parts[2 * i + 1]) : std::abs(parts[i]);
    largest = size > largest ? size : largest;
  }
  return largest;
}

/// The first finite element of the largest size, which is at most its taxicab size.
struct Largest {
  double size = -1;
  Index index = 0;

  void add(const Largest& other) {
    if (other.size > size && std::isfinite(other.size)) *this = other;
  }
};

template <class T, class Size>
Largest largest_among(std::span<const T> values, Index begin, Index end, const Size& size_of) {
  constexpr Index block = 256;
  Largest largest{.index = begin};
  for (; begin < end; begin += block) {
    const auto some = values.subspan(begin, std::min(block, end - begin));
    // Most blocks are ruled out at once, and most elements of the others without a square root.
    if (largest_taxicab_size(some) <= largest.size) continue;
    for (Index i = 0; i < std::ssize(some); ++i) {
      if (taxicab_size(some[i]) > largest.size) largest.add({size_of(some[i]), begin + i});
    }
  }
  return largest;
}

/// Unlike finite_sum, this does not skip NaN and Inf.
template <class T>
FFTSCOPE_VECTORISED Complex plain_sum(std::span<const T> values) {
  const auto* parts = reinterpret_cast<const RealOf<T>*>(values.data());
  const Index count = std::ssize(values);
  double re = 0;
  double im = 0;
#pragma omp simd reduction(+ : re, im)
  for (Index i = 0; i < count; ++i) {
    re += is_complex_v<T> ? parts[2 * i] : parts[i];
    im += is_complex_v<T> ? parts[2 * i + 1] : 0;
  }
  return {re, im};
}

template <class T>
Complex finite_sum(std::span<const T> values) {
  if (const Complex sum = plain_sum(values); is_finite(sum)) return sum;
  Complex sum;
  for (const T value : values)
    sum += is_finite(element_cast<Complex>(value)) ? element_cast<Complex>(value) : 0;
  return sum;
}

}  // namespace

std::vector<Magnitude> member_magnitudes(const Array& array, const Members& members) {
  return members.grouped(array).visit([&](auto values) {
    return reduce_members<Magnitude>(members.count(), members.size(), [values](Index begin, Index end) {
      return piece_magnitude(values.subspan(begin, end - begin));
    });
  });
}

Magnitude magnitude_of(const Array& array) { return member_magnitudes(array, {array.shape(), {}}).front(); }

Index peak_index(const Array& array) {
  return array.visit([](auto values) {
    const auto piece = [&](Index begin, Index end) {
      return largest_among(values, begin, end,
                           [](auto value) { return modulus(element_cast<Complex>(value)); });
    };
    return reduce_members<Largest>(1, std::ssize(values), piece).front().index;
  });
}

std::vector<Index> landmarks_of(const Array& array, Index count) {
  const Index stretch = std::max<Index>(1, divide_up(array.size(), count));
  std::vector<Largest> largest(divide_up(array.size(), stretch));
  array.visit([&]<class T>(std::span<const T> values) {
    parallel_for(std::ssize(largest), grain_for(stretch), [&](Index begin, Index end) {
      for (Index part = begin; part < end; ++part)
        largest[part] = largest_among(values, part * stretch, std::min(array.size(), (part + 1) * stretch),
                                      taxicab_size<T>);
    });
  });
  std::ranges::stable_sort(largest, std::greater(), &Largest::size);
  std::vector<Index> landmarks(largest.size());
  std::ranges::transform(largest, landmarks.begin(), &Largest::index);
  return landmarks;
}

Complex sum_of(const Array& array) {
  struct Sum {
    Complex value;
    void add(const Sum& other) { value += other.value; }
  };
  return array.visit([](auto values) {
    const auto piece = [&](Index begin, Index end) {
      return Sum{finite_sum(values.subspan(begin, end - begin))};
    };
    return reduce_members<Sum>(1, std::ssize(values), piece).front().value;
  });
}

}  // namespace fftscope
