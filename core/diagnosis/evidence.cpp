#include "core/diagnosis/evidence.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "core/array/random.hpp"
#include "core/verdict/magnified_rounding.hpp"

namespace fftscope {
namespace {

constexpr Index landmark_count = 256;
constexpr Index random_count = 1024;

}  // namespace

Evidence::Evidence(Mismatch mismatch, std::stop_token token)
    : Mismatch(std::move(mismatch)),
      stop(std::move(token)),
      expected_size(magnitude_of(expected)),
      expected_bounds(bounds ? with_leeway(*bounds, expected) : bounds_for(expected)),
      sample(landmarks_of(expected, landmark_count)) {
  for (Index i = 0; expected.size() > landmark_count && i < random_count; ++i) {
    sample.push_back(static_cast<Index>(random_bits(0, i) % expected.size()));
  }
  measure_actual();
}

void Evidence::measure_actual() {
  throw_if_stopped(stop);
  actual_size = magnitude_of(actual);
  strict_bounds = expected_bounds;
  long_sum_ = sensitive_values_ = std::nullopt;
  transforms.reset();
  cannot_be_filtered.reset();
  if (!same_shape() || expected.empty()) return;
  if (has_reference() || leeway > 0) {
    assessment_ = assess(expected, actual, strict_bounds, ExpectedKind::peer);
  } else {
    PeerAssessment peers = assess_peers(expected, actual, {axes, format, keep, rounds, tolerance});
    strict_bounds = std::move(peers.bounds);
    assessment_ = std::move(peers.assessment);
  }
  excess = assessment_->excess;
  if (assessment_->difference.one_sided > 0) {
    // No undo mends a NaN, so it must not make every undo look needed.
    const auto finite_part = [&](const Array& values) {
      const auto where_finite = [&](Index i) {
        return is_finite(expected[i]) && is_finite(actual[i]) ? values[i] : 0;
      };
      return Array::generate(shape(), values.type(), where_finite).with_metadata(values.metadata());
    };
    excess = assess(finite_part(expected), finite_part(actual), strict_bounds, ExpectedKind::peer).excess;
  }

  relative_error = assessment_->difference.relative_l2();
  worst = assessment_->worst;
  std::erase(sample, worst);
  sample.insert(sample.begin(), worst);
}

Evidence Evidence::swapped() const {
  Mismatch other = static_cast<const Mismatch&>(*this);
  std::swap(other.expected, other.actual);
  std::swap(other.expected_name, other.actual_name);
  if (actual.rank() != expected.rank()) other.axes.clear();
  other.bounds.reset();
  other.problem.reset();
  Evidence result(std::move(other), stop);
  result.is_swapped = !is_swapped;
  return result;
}

bool Evidence::can_be_explained_away() const {
  return !bounds_are_certain() && assessment_ && assessment_->exceeds_bounds();
}

const std::string& Evidence::long_sum() const {
  if (!long_sum_)
    long_sum_ = can_be_explained_away()
                    ? long_sum_explanation(expected, actual, assessment_->difference, format, axes)
                    : "";
  return *long_sum_;
}

const std::string& Evidence::sensitive_values() const {
  if (!sensitive_values_)
    sensitive_values_ = can_be_explained_away()
                            ? sensitive_values_explanation(expected, actual, strict_bounds, *assessment_)
                            : "";
  return *sensitive_values_;
}

ErrorBounds Evidence::with_leeway(ErrorBounds widened, const Array& values) const {
  if (leeway == 0) return widened;
  // Noise of that size reaches several times its rms at some element.
  const double crest = 8 / std::sqrt(widened.members.size());
  const std::vector<Magnitude> sizes = member_magnitudes(values, widened.members);
  for (std::size_t member = 0; member < sizes.size(); ++member) {
    const auto [l2, peak, non_finite] = sizes[member];
    const double units = widened.keep == Keep::power && peak > 0 ? leeway / std::sqrt(peak) : leeway;
    widened.each[member] = widened.each[member].plus({units * l2, units * std::max(peak, crest * l2)});
  }
  return widened;
}

Evidence Evidence::with_actual(const Array& values) const {
  Evidence other = *this;
  other.actual = values;
  other.measure_actual();
  return other;
}

bool Evidence::same_sizes() const {
  const bool is_rough =
      expected.metadata().printed || actual.metadata().printed || format.bits < float32_format.bits;
  const double slack =
      tolerance + 8 * leeway + (is_rough ? std::max(1e-2, 8 * format.unit_roundoff()) : 1e-4);
  const auto close = [&](double a, double b) { return std::abs(a - b) <= slack * a; };
  return expected.size() == actual.size() && close(expected_size.l2, actual_size.l2) &&
         close(expected_size.peak, actual_size.peak);
}

std::vector<Axes> Evidence::likely_axes() const {
  if (!axes.empty()) return {axes};
  Axes longer = all_axes(expected.rank());
  std::erase_if(longer, [&](int axis) { return shape()[axis] == 1; });
  std::vector<Axes> guesses;
  for (Index count = std::min<Index>(3, std::ssize(longer)); count > 0; --count)
    guesses.emplace_back(longer.end() - count, longer.end());
  return guesses;
}

std::vector<Axes> Evidence::possible_axes() const {
  return axes.empty() ? plausible_axes(shape()) : std::vector<Axes>{axes};
}

std::vector<Axes> Evidence::axes_halved_at(int axis) const {
  std::vector<Axes> sets;
  for (Axes& set : possible_axes()) {
    if (std::erase(set, axis) > 0) sets.emplace_back(std::move(set)).push_back(axis);
  }
  return sets;
}

ErrorBounds Evidence::bounds_for(const Array& values) const {
  const Peers peers{values.rank() == expected.rank() ? axes : Axes(), format, keep, rounds, tolerance};
  return with_leeway(bounds_among_peers(values, peers), values);
}

bool Evidence::is_wrong(Index i, const ErrorBounds& against) const {
  return is_finite(expected[i]) && is_finite(actual[i]) &&
         error_at(against, expected, i, actual[i], actual.metadata()).excess() > 1;
}

std::optional<std::vector<Index>> Evidence::wrong_elements(const ErrorBounds& against, Index most) const {
  // The random elements of the sample often show that too many are wrong. By Hoeffding's inequality, the
  // chance that they overstate the share by 0.25 is below 1e-55.
  if (expected.size() > default_grain) {
    const auto wrong = std::ranges::count_if(std::span(sample).last(random_count),
                                             [&](Index i) { return is_wrong(i, against); });
    if (static_cast<double>(wrong) / random_count > static_cast<double>(most) / expected.size() + 0.25)
      return std::nullopt;
  }
  std::vector<std::vector<Index>> pieces(divide_up(expected.size(), default_grain));
  std::atomic<Index> count = 0;
  parallel_for(expected.size(), default_grain, [&](Index begin, Index end) {
    throw_if_stopped(stop);
    if (count > most) return;
    std::vector<Index>& piece = pieces[begin / default_grain];
    for (Index i = begin; i < end; ++i) {
      if (is_wrong(i, against)) piece.push_back(i);
    }
    count += std::ssize(piece);
  });
  if (count > most) return std::nullopt;
  std::vector<Index> wrong;
  wrong.reserve(count);
  for (const auto& piece : pieces) wrong.insert(wrong.end(), piece.begin(), piece.end());
  return wrong;
}

std::string Evidence::sentence(std::string_view pattern) const {
  return capitalised(
      fmt::format(fmt::runtime(pattern), fmt::arg("A", expected_name), fmt::arg("B", actual_name)));
}

Region region_of(const std::vector<Index>& elements, const Shape& shape) {
  constexpr std::size_t most_points = 256;
  Region region{shape, Shape(shape.size(), 0)};
  for (Index flat : elements) {
    for (std::size_t axis = shape.size(); axis-- > 0; flat /= shape[axis]) {
      region.first[axis] = std::min(region.first[axis], flat % shape[axis]);
      region.last[axis] = std::max(region.last[axis], flat % shape[axis]);
    }
  }
  if (elements.size() <= most_points) region.points = elements;
  return region;
}

std::string format_region(const Region& region, const Shape& shape) {
  std::vector<std::string> ranges;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const Index count = region.last[axis] - region.first[axis] + 1;
    const std::string range = count == 1 ? std::to_string(region.first[axis])
                                         : fmt::format("{}:{}", region.first[axis], region.last[axis] + 1);
    ranges.push_back(count == shape[axis] ? ":" : range);
  }
  return fmt::format("[{}]", fmt::join(ranges, ", "));
}

}  // namespace fftscope
