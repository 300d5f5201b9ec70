#include "core/view/measure/similarity.hpp"

#include <numeric>

#include "core/array/error.hpp"
#include "core/array/statistics.hpp"

namespace fftscope {
namespace {

constexpr Index ssim_window = 7;

struct ErrorSums {
  void add(const ErrorSums& other) {
    truth += other.truth;
    error += other.error;
    least = std::min(least, other.least);
    greatest = std::max(greatest, other.greatest);
  }

  [[nodiscard]] double nrmse() const { return static_cast<double>(std::sqrt(error / truth)); }

  long double truth = 0;
  long double error = 0;
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;
};

double measured_value(const Array& array, const Array& other, Index i) {
  return array.is_complex() || other.is_complex() ? modulus(array[i]) : array[i].real();
}

ErrorSums error_sums(const Array& truth, const Array& test) {
  require_equal_shapes(truth, test);
  const auto sums_of = [&](Index begin, Index end) {
    ErrorSums sums;
    for (Index i = begin; i < end; ++i) {
      const double x = measured_value(truth, test, i);
      const long double error = measured_value(test, truth, i) - x;
      sums.add({static_cast<long double>(x) * x, error * error, x, x});
    }
    return sums;
  };
  return reduce_members<ErrorSums>(1, truth.size(), sums_of).front();
}

/// The sums of x, y, x², y² and xy over a window.
using Moments = std::array<double, 5>;

void add_to(Moments& total, const Moments& term) {
  for (std::size_t i = 0; i < total.size(); ++i) total[i] += term[i];
}

/// Sums each window along one axis, which makes that axis shorter by all but one of the window.
void sum_windows(std::vector<Moments>& moments, Shape& shape, std::size_t axis) {
  const Index stride = strides_of(shape)[axis];
  const Index length = shape[axis];
  shape[axis] -= ssim_window - 1;
  const Index run = shape[axis] * stride;
  // No sum is stored past its first term, so this works in place.
  for (Index line = 0; line < element_count(shape) / run; ++line) {
    for (Index i = 0; i < run; ++i) {
      Moments total{};
      for (Index step = 0; step < ssim_window; ++step)
        add_to(total, moments[(line * length + step) * stride + i]);
      moments[line * run + i] = total;
    }
  }
  moments.resize(element_count(shape));
}

/// It goes one slab at a time along the first windowed axis, so a volume needs the memory of a few slices.
double mean_ssim(const Array& truth, const Array& test, double range) {
  const Shape& shape = truth.shape();
  Axes windowed = all_axes(truth.rank());
  std::erase_if(windowed, [&](int axis) { return shape[axis] < ssim_window; });
  if (windowed.empty()) return NAN;
  const Index length = shape[windowed.front()];
  const Index slab = strides_of(shape)[windowed.front()];
  const Index starts = length - ssim_window + 1;
  const double count = std::pow(ssim_window, windowed.size());
  std::vector<double> means(truth.size() / slab / length * starts);
  parallel_for(std::ssize(means), grain_for(ssim_window * slab), [&](Index begin, Index end) {
    std::vector<Moments> moments;
    for (Index number = begin; number < end; ++number) {
      const Index first = (number / starts * length + number % starts) * slab;
      moments.assign(slab, {});
      for (Index step = 0; step < ssim_window; ++step) {
        for (Index i = 0; i < slab; ++i) {
          const double x = measured_value(truth, test, first + step * slab + i) / range;
          const double y = measured_value(test, truth, first + step * slab + i) / range;
          add_to(moments[i], {x, y, x * x, y * y, x * y});
        }
      }
      Shape rest(shape.begin() + windowed.front() + 1, shape.end());
      for (const int axis : std::span(windowed).subspan(1))
        sum_windows(moments, rest, axis - windowed.front() - 1);
      // The constants of Wang et al. (2004), for a range of 1.
      constexpr double c1 = 0.01 * 0.01;
      constexpr double c2 = 0.03 * 0.03;
      for (const auto& [x, y, xx, yy, xy] : moments) {
        const double variances = (xx + yy - (x * x + y * y) / count) / (count - 1);
        const double covariance = (xy - x * y / count) / (count - 1);
        means[number] += (2 * x * y / (count * count) + c1) * (2 * covariance + c2) /
                         (((x * x + y * y) / (count * count) + c1) * (variances + c2) * moments.size());
      }
    }
  });
  return std::accumulate(means.begin(), means.end(), 0.0) / means.size();
}

}  // namespace

void require_equal_shapes(const Array& truth, const Array& test) {
  if (squeezed(truth.shape()) == squeezed(test.shape()) && !truth.empty()) return;
  throw InputError("Measuring needs two arrays of one shape, and these are " + format_shape(truth.shape()) +
                   " and " + format_shape(test.shape()) + ".");
}

std::pair<Array, Array> measured_values(const Array& truth, const Array& test) {
  if (!truth.is_complex() && !test.is_complex()) return {truth, test};
  const auto magnitudes = [](const Array& array) {
    return Array::generate(array.shape(), {array.type().precision, Field::real},
                           [&](Index i) { return modulus(array[i]); })
        .with_metadata(array.metadata());
  };
  return {magnitudes(truth), magnitudes(test)};
}

double nrmse_of(const Array& truth, const Array& test) { return error_sums(truth, test).nrmse(); }

Similarity similarity_of(const Array& truth, const Array& test) {
  const ErrorSums sums = error_sums(truth, test);
  const double range = sums.greatest > sums.least ? sums.greatest - sums.least : NAN;
  return {sums.nrmse(), mean_ssim(truth, test, range),
          static_cast<double>(20 * std::log10(range) - 10 * std::log10(sums.error / truth.size()))};
}

}  // namespace fftscope
