#include "core/diagnosis/evidence.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/array/error.hpp"
#include "core/array/random.hpp"
#include "core/verdict/assessment.hpp"

namespace fftscope {
namespace {

constexpr Index landmark_count = 256;
constexpr Index random_count = 1024;

/// The largest element of each of many stretches, the largest first. Random elements of a spectrum are
/// often too small to tell a right hypothesis from a wrong one.
std::vector<Index> landmarks_of(const Array& array) {
  const Index stretch = std::max<Index>(1, divide_up(array.size(), landmark_count));
  std::vector<Index> landmarks(divide_up(array.size(), stretch));
  const auto size_of = [](auto value) {
    const double size = std::abs(std::real(value)) + std::abs(std::imag(value));
    return std::isfinite(size) ? size : -1;
  };
  array.visit([&](auto values) {
    parallel_for(std::ssize(landmarks), grain_for(stretch), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) {
        const auto part = values.subspan(i * stretch, std::min(stretch, array.size() - i * stretch));
        landmarks[i] = i * stretch + (std::ranges::max_element(part, {}, size_of) - part.begin());
      }
    });
  });
  std::ranges::stable_sort(landmarks, std::greater(), [&](Index i) { return size_of(array[i]); });
  return landmarks;
}

}  // namespace

Evidence::Evidence(Mismatch mismatch, std::stop_token token)
    : Mismatch(std::move(mismatch)),
      stop(std::move(token)),
      expected_size(magnitude_of(expected)),
      trusting(limits ? *limits : limits_for(expected)),
      sample(landmarks_of(expected)) {
  for (Index i = 0; expected.size() > landmark_count && i < random_count; ++i) {
    sample.push_back(static_cast<Index>(random_bits(0, i) % expected.size()));
  }
  measure_actual();
}

void Evidence::measure_actual() {
  throw_if_stopped(stop);
  actual_size = magnitude_of(actual);
  strict = trusting;
  if (!same_shape() || expected.empty()) return;
  Differences differences = measure_differences(expected, actual, trusting.members);
  if (!has_reference())
    strict = limits_between_dumps(differences, trusting.members, model_for_dump(expected, axes, format));
  const Assessment assessment = assess(expected, actual, strict, Standing::peer, std::move(differences));
  excess = assessment.excess;
  diffuse = assessment.diffuse;
  if (std::ranges::count(sample, assessment.worst) == 0) sample.insert(sample.begin(), assessment.worst);
}

Evidence Evidence::swapped() const {
  return {{actual, expected, actual_name, expected_name, actual.rank() == expected.rank() ? axes : Axes(),
           format},
          stop};
}

Evidence Evidence::with_actual(const Array& values) const {
  Evidence other = *this;
  other.actual = values;
  other.measure_actual();
  return other;
}

bool Evidence::same_sizes() const {
  const bool printed = expected.meaning().printed || actual.meaning().printed;
  const auto close = [&](double a, double b) { return std::abs(a - b) <= (printed ? 1e-2 : 1e-4) * a; };

  return expected.size() == actual.size() && close(expected_size.l2, actual_size.l2) &&
         close(expected_size.peak, actual_size.peak);
}

std::vector<Axes> Evidence::likely_axes() const {
  if (!axes.empty() && axes.size() <= 3) return {axes};
  Axes longer = all_axes(expected.rank());
  std::erase_if(longer, [&](int axis) { return shape()[axis] == 1; });
  std::vector<Axes> guesses;
  for (Index count = std::min<Index>(3, std::ssize(longer)); count > 0; --count)
    guesses.emplace_back(longer.end() - count, longer.end());
  return guesses;
}

Limits Evidence::limits_for(const Array& values) const {
  const Axes own = values.rank() == expected.rank() ? axes : Axes();
  const RoundingModel model = model_for_dump(values, own, format);
  Limits result{{values.shape(), own}};
  for (const Magnitude& member : member_magnitudes(values, result.members))
    result.each.push_back(model.between_dumps(member));
  return result;
}

bool Evidence::is_wrong(Index i, const Limits& against) const {
  const Complex right = expected[i];
  const Complex found = actual[i];
  return is_finite(right) && is_finite(found) &&
         error_beyond_printing(right, found, expected.meaning(), actual.meaning()) >
             against.of(i).at(modulus(right));
}

std::optional<std::vector<Index>> Evidence::wrong_elements(const Limits& against, Index most) const {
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
  return fmt::format(fmt::runtime(pattern), fmt::arg("A", expected_name), fmt::arg("B", actual_name));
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
