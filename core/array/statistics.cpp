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
  struct Peak {
    double size = -1;
    Index index = 0;
    void add(const Peak& other) {
      if (other.size > size && std::isfinite(other.size)) *this = other;
    }
  };
  return reduce_members<Peak>(
             1, array.size(),
             [&](Index begin, Index end) {
               Peak peak;
               array.visit([&](auto values) {
                 for (Index i = begin; i < end; ++i) {
                   // Most elements are ruled out without a square root.
                   if (std::abs(std::real(values[i])) + std::abs(std::imag(values[i])) > peak.size)
                     peak.add({modulus(element_cast<Complex>(values[i])), i});
                 }
               });
               return peak;
             })
      .front()
      .index;
}

std::vector<Index> landmarks_of(const Array& array, Index count) {
  const Index stretch = std::max<Index>(1, divide_up(array.size(), count));
  std::vector<Index> landmarks(divide_up(array.size(), stretch));
  const auto size_of = [](auto value) {
    const double size = std::abs(std::real(value)) + std::abs(std::imag(value));
    return std::isfinite(size) ? size : -1;
  };
  array.visit([&](auto values) {
    parallel_for(std::ssize(landmarks), grain_for(stretch), [&](Index begin, Index end) {
      for (Index part = begin; part < end; ++part) {
        double largest = -2;
        for (Index i = part * stretch; i < std::min(array.size(), (part + 1) * stretch); ++i) {
          if (const double size = size_of(values[i]); size > largest) {
            largest = size;
            landmarks[part] = i;
          }
        }
      }
    });
  });
  std::ranges::stable_sort(landmarks, std::greater(), [&](Index i) { return size_of(array[i]); });
  return landmarks;
}

Complex sum_of(const Array& array) {
  struct Sum {
    Complex value;
    void add(const Sum& other) { value += other.value; }
  };
  return reduce_members<Sum>(1, array.size(),
                             [&](Index begin, Index end) {
                               Sum sum;
                               array.visit([&](auto values) {
                                 for (Index i = begin; i < end; ++i) {
                                   if (const auto value = element_cast<Complex>(values[i]); is_finite(value))
                                     sum.value += value;
                                 }
                               });
                               return sum;
                             })
      .front()
      .value;
}

}  // namespace fftscope
