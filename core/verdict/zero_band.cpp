#include "core/verdict/zero_band.hpp"

#include <atomic>
#include <mutex>

#include "core/array/number_format.hpp"
#include "core/array/statistics.hpp"

namespace fftscope {
namespace {

/// Elements at equal distances.
struct ElementLine {
  Index first;
  Index step;
  Index count;

  template <class Function>
  [[nodiscard]] double mean_of(const Function& value_at) const {
    double sum = 0;
    for (Index n = 0; n < count; ++n) sum += value_at(first + n * step);
    return sum / static_cast<double>(count);
  }
};

class BandSearch {
 public:
  BandSearch(const Array& zeroed, const Array& other)
      : zeroed_(zeroed), other_(other), shape_(zeroed.shape()), strides_(strides_of(shape_)) {}

  /// Whether a band starts at this element, in either direction along any axis.
  [[nodiscard]] bool starts_at(Index i) const {
    constexpr Index neighbours = 4;
    if (!is_missing(i)) return false;
    for (std::size_t axis = 0; axis < shape_.size(); ++axis) {
      for (const Index sign : {1, -1}) {
        const ElementLine run{i, sign * strides_[axis], shortest_band};
        if (!has_room(i, axis, sign * (shortest_band - 1))) continue;
        if (has_room(i, axis, -sign * neighbours) && continues(run, {i - run.step, -run.step, neighbours}))
          return true;
        // A whole row or column has its neighbours beside it.
        const bool starts_line = !has_room(i, axis, -sign);
        for (std::size_t across = 0; starts_line && across < shape_.size(); ++across) {
          for (const Index side : {1, -1}) {
            const ElementLine beside{i + side * strides_[across], run.step, shortest_band};
            if (across != axis && has_room(i, across, side) && continues(run, beside) &&
                !may_have_cancelled(run, beside))
              return true;
          }
        }
      }
    }
    return false;
  }

 private:
  [[nodiscard]] bool has_room(Index i, std::size_t axis, Index distance) const {
    const Index position = i / strides_[axis] % shape_[axis] + distance;
    return position >= 0 && position < shape_[axis];
  }

  /// GPUs may flush subnormal numbers to zero.
  [[nodiscard]] bool is_missing(Index i) const {
    const double underflow = std::ldexp(4.0, format_of(zeroed_.type().precision).least_exponent);
    return zeroed_[i] == 0.0 && modulus(other_[i]) > underflow;
  }

  /// One value that cancels by chance in the first pass of a transform zeroes a whole line. That line is then
  /// no more than a roundoff of the usual value, or a multiple of its neighbour.
  [[nodiscard]] bool may_have_cancelled(const ElementLine& run, const ElementLine& beside) const {
    const auto size_at = [this](Index i) { return modulus(other_[i]); };
    const std::array sizes{run.mean_of(size_at), beside.mean_of(size_at)};
    std::call_once(rms_is_known_, [this] { rms_ = magnitude_of(other_).l2 / std::sqrt(other_.size()); });
    if (sizes[0] < 2 * format_of(zeroed_.type().precision).unit_roundoff() * rms_) return true;
    return run.mean_of([&](Index i) {
      return std::abs(size_at(i) / sizes[0] - size_at(i - run.first + beside.first) / sizes[1]);
    }) < 1e-3;
  }

  /// Whether the run is zero where it should continue a signal on which both sides agree.
  [[nodiscard]] bool continues(const ElementLine& run, const ElementLine& beside) const {
    constexpr double agreement = 0.02;
    constexpr double alike = 30;
    if (zeroed_[beside.first] == 0.0 || run.mean_of([this](Index i) { return is_missing(i) ? 1 : 0; }) < 1)
      return false;
    const auto size_at = [this](Index i) { return modulus(other_[i]); };
    const double missing = run.mean_of(size_at);
    const double signal = beside.mean_of(size_at);
    const double error = beside.mean_of([this](Index i) { return modulus(zeroed_[i] - other_[i]); });
    return error <= agreement * std::min(signal, missing) &&
           std::max(signal, missing) <= alike * std::min(signal, missing);
  }

  const Array& zeroed_;
  const Array& other_;
  const Shape& shape_;
  Shape strides_;
  mutable std::once_flag rms_is_known_;
  mutable double rms_ = 0;
};

}  // namespace

bool has_zero_band(const Array& zeroed, const Array& other) {
  const BandSearch search(zeroed, other);
  std::atomic<bool> found = false;
  zeroed.visit([&]<class T>(std::span<const T> values) {
    parallel_for(zeroed.size(), default_grain, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        if (values[i] != T()) continue;
        if (found.load(std::memory_order_relaxed)) return;
        if (search.starts_at(i)) found = true;
      }
    });
  });
  return found;
}

}  // namespace fftscope
