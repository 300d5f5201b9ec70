#include <numbers>

#include "core/array/random.hpp"
#include "core/verdict/magnified_rounding.hpp"

namespace fftscope {
namespace {

/// The same element of both results.
struct ElementPair {
  Complex a;
  Complex b;

  [[nodiscard]] double error() const { return modulus(a - b); }
  [[nodiscard]] double relative_error() const { return a == b ? 0 : error() / larger(); }
  [[nodiscard]] double lower() const { return std::min(a.real(), b.real()); }
  [[nodiscard]] double higher() const { return std::max(a.real(), b.real()); }
  [[nodiscard]] double smaller() const { return std::min(modulus(a), modulus(b)); }
  [[nodiscard]] double larger() const { return std::max(modulus(a), modulus(b)); }
};
using ElementPairs = std::vector<ElementPair>;

template <class Measure>
double quantile(const ElementPairs& pairs, double share, const Measure& measure) {
  std::vector<double> values(pairs.size());
  std::ranges::transform(pairs, values.begin(), measure);
  const auto at =
      values.begin() + std::min(std::ssize(values) - 1, static_cast<Index>(share * values.size()));
  std::ranges::nth_element(values, at);
  return *at;
}

template <class Test>
double share_of(const ElementPairs& pairs, const Test& test) {
  return static_cast<double>(std::ranges::count_if(pairs, test)) / static_cast<double>(pairs.size());
}

/// Sets the wrong elements of two results beside a sample of all.
class WrongValues {
 public:
  /// It looks at every `step`-th element from `first` on.
  WrongValues(const Array& a, const Array& b, const ErrorBounds& bounds, const Assessment& assessment,
              Index first = 0, Index step = 1)
      : is_real_(!a.is_complex() && !b.is_complex()), size_(a.size() / step) {
    constexpr Index most = 1 << 14;
    const bool has_non_finite = assessment.difference.one_sided > 0;
    const auto is_wrong = [&](Index i) {
      return has_non_finite ? is_finite(a[i]) != is_finite(b[i])
                            : error_at(bounds, a, i, b[i], b.metadata()).excess() > 1;
    };
    Index wrong_in_sample = 0;
    for (Index n = 0; n < std::min(most, size_); ++n) {
      const Index i = first + step * (size_ <= most ? n : static_cast<Index>(random_bits(2, n) % size_));
      if (is_finite(a[i]) && is_finite(b[i])) sample_.push_back({a[i], b[i]});
      wrong_in_sample += is_wrong(i) ? 1 : 0;
    }
    // Counting stops once more than half are wrong. If three quarters of a full sample are, that is certain
    // enough to stop as soon as `wrong_` is full.
    const bool are_most_wrong = 4 * wrong_in_sample > 3 * most;
    for (Index i = first; i < a.size() && 2 * wrong_count_ <= size_; i += step) {
      if (is_wrong(i) && ++wrong_count_ <= most) wrong_.push_back({a[i], b[i]});
      if (are_most_wrong && wrong_count_ > most) wrong_count_ = size_ / 2 + 1;
    }
  }

  [[nodiscard]] bool can_be_ranked() const {
    // Among a handful of values, any one is likely to be among the lowest or the largest.
    constexpr Index fewest = 16;
    return std::ssize(sample_) >= fewest && !wrong_.empty();
  }

  /// Whether all wrong elements of a table are those of this one of its columns.
  [[nodiscard]] bool are_all_in(const WrongValues& column) const {
    return column.can_be_ranked() && column.wrong_count_ >= wrong_count_;
  }

  /// Several elements have another of a handful of values, which is all that a mask or a residue of rounding
  /// holds.
  [[nodiscard]] bool have_few_levels() const {
    constexpr std::size_t handful = 8;
    std::vector<Complex> levels;
    for (const ElementPair& e : sample_) {
      for (const Complex value : {e.a, e.b}) {
        if (std::ranges::count(levels, value) == 0) levels.push_back(value);
      }
      if (levels.size() > handful) return false;
    }
    const auto agrees = [](const ElementPair& e) { return e.a == e.b; };
    return is_real_ && wrong_count_ > 1 && std::ranges::any_of(sample_, agrees) &&
           std::ranges::all_of(wrong_, [](const ElementPair& e) { return std::isfinite(e.error()); });
  }

  /// Complex values that all have one modulus, and of which some agree.
  [[nodiscard]] bool are_phasors() const {
    const double size = quantile(sample_, 0.5, &ElementPair::smaller);
    const auto is_on_circle = [&](const ElementPair& e) {
      return e.smaller() > 0.98 * size && e.larger() < 1.02 * size;
    };
    const auto turns = [&](const ElementPair& e) { return modulus(e.a - sample_.front().a) > size; };
    const auto is_outside = [&](const ElementPair& e) {
      return std::isfinite(e.larger()) && e.larger() > 1.02 * size;
    };
    return !is_real_ && share_of(sample_, is_on_circle) > mostly && share_of(sample_, turns) > 1 - mostly &&
           std::ranges::none_of(wrong_, is_outside);
  }

  /// Real values that fill a turn, or that differ by whole turns or from one end of their range to the other.
  [[nodiscard]] bool are_phases() const {
    if (!is_real_) return false;
    const double low = quantile(sample_, 0, &ElementPair::lower);
    const double range = quantile(sample_, 1, &ElementPair::higher) - low;
    const auto is_central = [&](const ElementPair& e) {
      return e.a != 0.0 && std::abs(e.a.real() - low - range / 2) < range / 4;
    };
    const auto is_inside = [&](const ElementPair& e) {
      return e.lower() > low - 0.02 * range && e.higher() < low + 1.02 * range;
    };
    const bool starts_a_turn = std::abs(low) < 0.02 * range || std::abs(low + range / 2) < 0.02 * range;
    if (starts_a_turn && is_half_a_turn(range, 0.03) && share_of(sample_, is_central) < 0.8)
      return std::ranges::all_of(wrong_, is_inside);
    return most_wrong_ones([&](const ElementPair& e) {
      const bool wraps = std::abs(e.a.real() + e.b.real()) < 1e-3 * e.error() && e.error() > 0.999 * range;
      return wraps || is_half_a_turn(e.error(), 1e-4);
    });
  }

  /// Magnitudes pile up just above zero, far below their peak, while logarithms trail off downwards.
  [[nodiscard]] bool are_lowest_logarithms() const {
    if (!is_real_) return false;
    // The logarithm of an exact zero is -Inf, or a floor that the program sets.
    const double least = quantile(sample_, 0, &ElementPair::lower);
    const auto is_least = [&](const ElementPair& e) { return e.higher() == least; };
    const double floor = least < 0 && std::ranges::count_if(sample_, is_least) > 1 ? least : -HUGE_VAL;
    ElementPairs above = sample_;
    std::erase_if(above, [&](const ElementPair& e) { return e.higher() == floor; });
    if (above.empty()) return false;
    const auto level = [&](double share) { return quantile(above, share, &ElementPair::higher); };
    if (floor < least && level(0.5) - level(0) < 0.05 * (level(1) - level(0))) return false;
    // Where one side has that, the other has the logarithm of its noise.
    const double noise = level(0.5) + 0.7 * (level(1) - level(0.5));
    return most_wrong_ones(
        [&, low = level(wrong_share() * sample_.size() / above.size())](const ElementPair& e) {
          if (std::isnan(e.a.real() + e.b.real())) return false;
          return e.lower() <= floor ? e.higher() <= noise : e.higher() <= low && e.smaller() > 0;
        });
  }

  /// In a quotient the relative error grows with the value. In a transform it shrinks.
  [[nodiscard]] bool are_largest_quotients() const {
    const double large = quantile(sample_, std::max(0.0, 0.99 - wrong_share()), &ElementPair::smaller);
    ElementPairs top = sample_;
    std::erase_if(top, [least = quantile(sample_, 0.95, &ElementPair::smaller)](const ElementPair& e) {
      return e.smaller() < least;
    });
    return most_wrong_ones(
               [&](const ElementPair& e) { return std::isfinite(e.error()) && e.smaller() >= large; }) &&
           top.size() >= 4 &&
           quantile(top, 0.5, &ElementPair::relative_error) >
               2 * quantile(sample_, 0.5, &ElementPair::relative_error);
  }

  /// One side has a value that both have elsewhere, as a mask or a clamp leaves, and the other the next one.
  [[nodiscard]] bool are_at_a_threshold() const {
    if (wrong_count_ > few_elements(size_)) return false;
    return std::ranges::all_of(wrong_, [&](const ElementPair& e) {
      const auto shares_a_value = [&](const ElementPair& other) {
        return other.a == other.b && (other.a == e.a || other.a == e.b);
      };
      const auto lies_between = [&](const ElementPair& other) {
        const double margin = 0.1 * std::abs(modulus(e.a) - modulus(e.b));
        return other.smaller() > e.smaller() + margin && other.larger() < e.larger() - margin;
      };
      const bool is_next = std::ranges::any_of(
          sample_, [&](const ElementPair& other) { return other.smaller() >= 0.9 * e.larger(); });
      return std::isfinite(e.error()) && is_next &&
             std::ranges::count_if(sample_, shares_a_value) > wrong_count_ &&
             std::ranges::none_of(sample_, lies_between);
    });
  }

 private:
  static constexpr double mostly = 0.9;

  /// The share of all elements that the wrong ones make, with a little room.
  [[nodiscard]] double wrong_share() const {
    return static_cast<double>(wrong_count_ + 1) / static_cast<double>(size_) + 0.002;
  }

  template <class Test>
  [[nodiscard]] bool most_wrong_ones(const Test& test) const {
    const auto holds_or_is_finite = [&](const ElementPair& e) { return std::isfinite(e.error()) || test(e); };
    return 2 * wrong_count_ <= size_ && share_of(wrong_, test) >= mostly &&
           std::ranges::all_of(wrong_, holds_or_is_finite);
  }

  bool is_real_;
  Index size_;
  /// The finite elements, or some of them at random.
  ElementPairs sample_;
  /// The first wrong elements. Where one side alone has NaN or Inf, only those.
  ElementPairs wrong_;
  Index wrong_count_ = 0;
};

constexpr std::string_view phases_text =
    "The values may be phases, which wrap round, and are arbitrary wherever the magnitude is near zero. If "
    "so, compare the complex values from before the phase was taken.";

constexpr std::string_view logarithms_text =
    "Only the lowest values differ much, as logarithms of nearly zero do. If they are logarithms, "
    "compare the values from before that step.";

std::string explanation_of(const WrongValues& wrong) {
  if (wrong.are_phasors() || wrong.are_phases()) return std::string(phases_text);
  if (wrong.are_lowest_logarithms()) return std::string(logarithms_text);
  if (wrong.are_largest_quotients())
    return "Only the largest values differ much, as quotients by nearly zero do. If they are quotients, "
           "compare the values from before the division.";
  if (wrong.are_at_a_threshold())
    return "Only a few values differ, each by one step between levels that both sides have, as at a "
           "threshold. If the programs have one, compare the values that go into it.";
  if (wrong.have_few_levels())
    return "Both hold only a few distinct values, as after a threshold or a cancellation. If the programs "
           "end with one, compare the values from before it.";
  return {};
}

/// The logarithm of a spectrum with a few lines is mostly -Inf, wherever a library's other bins are exactly
/// zero, which leaves too few values to rank. The other side then has a band of noise far below the lines,
/// and both agree on those.
bool are_logarithms_of_a_few_lines(const Array& a, const Array& b, const Difference& difference) {
  const bool is_mostly_infinite = 2 * std::max(difference.a.non_finite, difference.b.non_finite) > a.size();
  if (a.is_complex() || b.is_complex() || difference.one_sided == 0 || !is_mostly_infinite) return false;
  const Index step = divide_up(difference.one_sided, 1 << 14);
  ElementPairs noise;
  double peak = -HUGE_VAL;
  double top = -HUGE_VAL;
  for (Index i = 0, one_sided = 0; i < a.size(); ++i) {
    const ElementPair e{a[i], b[i]};
    if (std::isnan(e.a.real() + e.b.real()) || e.higher() == HUGE_VAL) return false;
    peak = std::max(peak, e.lower());
    if (std::isfinite(e.lower()) || !std::isfinite(e.higher())) continue;
    top = std::max(top, e.higher());
    if (one_sided++ % step == 0) noise.push_back(e);
  }
  const double middle = quantile(noise, 0.5, &ElementPair::higher);
  const double gap = peak - top;
  for (Index i = 0; i < a.size(); ++i) {
    const ElementPair e{a[i], b[i]};
    if (e.higher() > top + gap / 3 && e.error() > 1e-3 * gap) return false;
  }
  // Magnitudes would pile up near zero.
  return gap > 3 * (top - middle) && std::abs(middle) > top - middle;
}

/// Whether real values vary about zero, with little likeness between neighbours.
bool is_noise_about_zero(const Array& values, double norm) {
  double sum = 0;
  double correlation = 0;
  for (Index i = 0; i < values.size(); ++i) {
    sum += values[i].real() / norm;
    correlation += i > 0 ? values[i].real() / norm * values[i - 1].real() / norm : 0;
  }
  return !values.is_complex() && std::abs(sum) < 0.5 * std::sqrt(values.size()) && correlation < 0.7;
}

}  // namespace

bool is_half_a_turn(double value, double tolerance) {
  return std::ranges::any_of(std::array{std::numbers::pi, 180.0}, [&](double half_turn) {
    return std::abs(std::remainder(std::log2(value / half_turn), 1)) < tolerance;
  });
}

bool differ_by_wrapped_phases(const Array& a, const Array& b, const Difference& difference) {
  if (a.is_complex() || b.is_complex() || !is_half_a_turn(difference.peak(), 1e-4)) return false;
  Index wrapped = 0;
  double rest = 0;
  for (Index i = 0; i < a.size(); ++i) {
    const double error = modulus(a[i] - b[i]);
    const bool wraps = error > difference.peak() / 4 && is_half_a_turn(error, 1e-4);
    wrapped += wraps ? 1 : 0;
    rest += wraps ? 0 : std::pow(error / difference.error.l2, 2);
  }
  return 4 * wrapped <= a.size() && std::sqrt(rest) < 1e-3;
}

std::string sensitive_values_explanation(const Array& a, const Array& b, const ErrorBounds& bounds,
                                         const Assessment& assessment) {
  const Difference& difference = assessment.difference;
  if (std::min(difference.a.l2, difference.b.l2) == 0 && difference.one_sided == 0) {
    if (!is_noise_about_zero(difference.a.l2 > 0 ? a : b, difference.error.l2)) return {};
    return "One side is zero throughout, and the other is noise about zero. If the result should be zero, as "
           "the imaginary part of a real signal is, that noise may be rounding. Otherwise one side was never "
           "written: --input shows which it is.";
  }
  if (are_logarithms_of_a_few_lines(a, b, difference)) return std::string(logarithms_text);
  const WrongValues wrong(a, b, bounds, assessment);
  const bool is_stated_phase = bounds.keep == Keep::phase && assessment.difference.one_sided == 0;
  if (!is_stated_phase && !wrong.can_be_ranked()) return {};
  if (is_stated_phase) return std::string(phases_text);
  constexpr Index widest_table = 16;
  const Index columns = a.rank() == 2 && a.shape()[1] <= widest_table ? a.shape()[1] : 1;
  if (columns > 1) {
    const WrongValues column(a, b, bounds, assessment, assessment.worst % columns, columns);
    if (std::string text = wrong.are_all_in(column) ? explanation_of(column) : ""; !text.empty()) return text;
  }
  return explanation_of(wrong);
}

}  // namespace fftscope
