#include "core/verdict/rounding.hpp"

#include <algorithm>

namespace fftscope {
namespace {

/// Formats of 16 bits or fewer get a smaller margin. Only libraries that round every pass with care offer
/// them, and the margin that float32 needs would pass a gain of 3% there.
bool is_short(const NumberFormat& format) { return format.bits <= 16; }

/// Above this prime factor, libraries use algorithms whose error follows the data's mean.
constexpr double large_prime = 64;
constexpr double dominant_share = 0.1;

}  // namespace

RoundingModel::RoundingModel(NumberFormat format, const Shape& sizes)
    : format_(format),
      points_(std::max<double>(1, element_count(sizes))),
      prime_(largest_prime_factor(sizes)),
      prime_gain_(std::max(1.0, std::sqrt(prime_ / large_prime))),
      unit_(format.unit_roundoff() * std::sqrt(std::max(1.0, std::log2(points_)))),
      against_reference_(is_short(format) ? 4 : 16),
      against_another_(1.5 * against_reference_) {}

ErrorBound RoundingModel::with_floor(ErrorBound limit, double gain) const {
  // The losses of all passes add up to about `rms`, and the worst of N elements reaches several times that.
  double rms = gain * std::sqrt(points_);
  double element = 4 * rms;
  if (format_.kind == NumberFormat::Kind::whole_numbers) element = rms = 1.5;
  if (format_.kind == NumberFormat::Kind::fixed_point) {
    // Each pass halves its values and truncates them. That bias can add up in one bin, but not in most.
    element = 2 * (2 + std::log2(points_));
    rms = 4;
  }
  limit.element += element * format_.smallest_value();
  limit.l2 += rms * format_.smallest_value() * std::sqrt(points_);
  return limit;
}

bool RoundingModel::may_overflow(double peak) const {
  // A butterfly's sums and Bluestein's convolution are larger than the result.
  return !(4 * prime_gain_ * prime_gain_ * peak < format_.largest_value());
}

double RoundingModel::signal(const OperandSizes& operands, double output_l2) const {
  return std::max({output_l2, operands.x.l2 * operands.k.l2,
                   operands.spectrum_peak * operands.kernel_spectrum_peak / std::sqrt(points_)});
}

ErrorBound RoundingModel::transform(const Magnitude& result) const {
  const double unit = against_reference_ * unit_;
  return with_floor(
      {unit * prime_gain_ * result.l2, unit * result.peak, dominant_share * result.l2, prime_gain_}, 4);
}

ErrorBound RoundingModel::product(const OperandSizes& operands, const Magnitude& result) const {
  const double unit = against_reference_ * unit_ * prime_gain_;
  const double root = std::sqrt(points_);
  const double peak = std::max(operands.spectrum_peak * operands.kernel_spectrum_peak, result.peak);
  // Engines hold the product divided by N, so it underflows that much earlier.
  return with_floor({unit * signal(operands, result.l2 / root) * root, unit * peak},
                    root + 4 * (operands.spectrum_peak + operands.kernel_spectrum_peak));
}

ErrorBound RoundingModel::output(const OperandSizes& operands, const Magnitude& uncropped) const {
  const double unit = against_reference_ * unit_;
  const double l2 = signal(operands, uncropped.l2);
  double peak = std::max({uncropped.peak, l2 / std::sqrt(points_),
                          std::min(operands.x.peak * operands.k.l2, operands.k.peak * operands.x.l2)});
  if (prime_ > large_prime)
    peak += 2 * prime_gain_ * operands.spectrum_peak * operands.kernel_spectrum_peak / points_;
  return with_floor({unit * prime_gain_ * l2, unit * peak}, 4 + operands.x.l2 + operands.k.l2);
}

ErrorBound RoundingModel::between_dumps(const Magnitude& result) const {
  const double unit = against_another_ * unit_;
  const double spread = prime_ > large_prime ? result.l2 * std::sqrt(prime_ / points_) / 4 : 0;
  return with_floor(
      {unit * result.l2, unit * std::max(result.peak, spread), dominant_share * result.l2, prime_gain_}, 4);
}

double ErrorBounds::l2() const {
  double total = 0;
  for (const ErrorBound& member : each) total = std::hypot(total, member.l2);
  return total;
}

ErrorBounds ErrorBounds::scaled(double factor) const {
  ErrorBounds result = *this;
  for (ErrorBound& limit : result.each) limit = limit.scaled(factor);
  return result;
}

ErrorBounds ErrorBounds::plus(const ErrorBound& more) const {
  ErrorBounds result = *this;
  for (ErrorBound& limit : result.each) limit = limit.plus(more);
  return result;
}

ErrorBound step_allowance(const NumberFormat& format, const Members& members) {
  return RoundingModel(format, lengths_along(members.shape(), members.axes())).between_dumps({});
}

ErrorBounds shared_in_pairs(ErrorBounds bounds) {
  for (std::size_t i = 0; i + 1 < bounds.each.size(); i += 2) {
    ErrorBound& first = bounds.each[i];
    ErrorBound& second = bounds.each[i + 1];
    first.l2 = second.l2 = std::max(first.l2, second.l2);
    first.element = second.element = std::max(first.element, second.element);
  }
  return bounds;
}

double printing_error(const Array& values) {
  const auto& printed = values.metadata().printed;
  if (!printed) return 0;
  const Array parts = as_components(values);
  const Array half_units =
      Array::generate(parts.shape(), float64, [&](Index i) { return printed->half_unit(parts[i].real()); });
  const double error = magnitude_of(half_units).l2 / magnitude_of(values).l2;
  return std::isfinite(error) ? error : 0;
}

double long_sum_error(Index terms, const NumberFormat& format) {
  // The sum may have had more terms than the array has elements, and one that errs by 1% is a bug itself.
  constexpr double fewest_terms = 1024;
  constexpr double most = 1e-2;
  // Programs in narrower formats add in float32.
  const double roundoff = std::min(format.unit_roundoff(), float32_format.unit_roundoff());
  return std::min(most, std::max<double>(terms, fewest_terms) * roundoff / 4);
}

RoundingModel model_for_dump(const Array& result, const Axes& axes, NumberFormat format) {
  Shape lengths = result.shape();
  if (const ArrayMetadata& metadata = result.metadata(); metadata.full_length > 0)
    lengths[metadata.transformed.back()] = metadata.full_length;
  return {format, axes.empty() ? lengths : lengths_along(lengths, axes)};
}

}  // namespace fftscope
