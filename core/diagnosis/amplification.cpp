#include "core/diagnosis/amplification.hpp"

#include <algorithm>
#include <mutex>
#include <numbers>

#include "core/array/precision.hpp"
#include "core/array/random.hpp"
#include "core/transform/exact_transform.hpp"

namespace fftscope {
namespace {

constexpr double pi = std::numbers::pi;
/// A relative difference above this is gross. Measured correct programs stayed below it, unless they left the
/// marks of a logarithm or of phases.
constexpr double gross = 0.05;
/// Wrong elements stand apart if their errors are this many times those of the rest. The tail of amplified
/// rounding has no such gap.
constexpr double gap = 16;
/// The float32 rounding of values of ordinary size, up to a few thousand, stays below this.
constexpr double tiny = 1e-3;

struct Element {
  Complex a;
  Complex b;
  /// The error over its limit.
  double excess = 0;

  [[nodiscard]] double error() const { return modulus(a - b); }
  [[nodiscard]] double relative_error() const {
    return a == b ? 0 : error() / std::max(modulus(a), modulus(b));
  }
  [[nodiscard]] double higher() const { return std::max(a.real(), b.real()); }
  [[nodiscard]] double smaller() const { return std::min(modulus(a), modulus(b)); }
};

using Elements = std::vector<Element>;

template <class Measure>
double quantile(const Elements& elements, double share, const Measure& measure) {
  std::vector<double> values(elements.size());
  std::ranges::transform(elements, values.begin(), measure);
  const auto at =
      values.begin() + std::min(std::ssize(values) - 1, static_cast<Index>(share * values.size()));
  std::ranges::nth_element(values, at);
  return *at;
}

template <class Test>
double share_of(const Elements& elements, const Test& test) {
  return static_cast<double>(std::ranges::count_if(elements, test)) / static_cast<double>(elements.size());
}

/// Unrelated phases come within a hundredth of a radian of each other three times in a thousand.
bool agree_in_part(const Elements& elements, double radian) {
  const auto agreeing =
      std::ranges::count_if(elements, [&](const Element& e) { return e.error() < 0.01 * radian; });
  return agreeing >= std::max<Index>(4, std::ssize(elements) / 50);
}

/// Complex values that all have one modulus, and of which some agree.
bool are_phasors(const Elements& elements) {
  const double size = quantile(elements, 0.5, &Element::smaller);
  const auto is_on_circle = [&](const Element& e) {
    return std::abs(modulus(e.a) - size) < 0.02 * size && std::abs(modulus(e.b) - size) < 0.02 * size;
  };
  const auto turns = [&](const Element& e) { return modulus(e.a - elements.front().a) > size; };
  return share_of(elements, is_on_circle) > 0.9 && share_of(elements, turns) > 0.1 &&
         agree_in_part(elements, size);
}

class Profile {
 public:
  Profile(const Array& a, const Array& b, const Limits& limits, const Assessment& assessment)
      : a_(a), b_(b), limits_(limits), difference_(assessment.difference), sample_(sample_of(a, b)) {}

  Amplifier amplifier() {
    if (sample_.empty()) return Amplifier::none;
    if (difference_.one_sided > 0) return amplifier_of_non_finite();
    if (holds_phases() || has_flat_spectrum()) return Amplifier::phase;
    if (is_left_by_cancellation()) return Amplifier::many_steps;
    if (may_be_nothing_but_rounding()) return Amplifier::zero_result;
    if (find_wrong_elements()) {
      // Among a handful of values, any one is likely to be among the lowest or the largest.
      const bool has_ranks = a_.size() >= 16;
      if (has_ranks && are_the_lowest()) return Amplifier::logarithm;
      if (has_ranks && are_the_largest()) return Amplifier::quotient;
      if (stand_apart()) return Amplifier::none;
    }
    if (difference_.error.l2 <= gross * std::min(difference_.a.l2, difference_.b.l2))
      return Amplifier::many_steps;
    return has_noise_floor_of_a_logarithm() ? Amplifier::logarithm : Amplifier::none;
  }

 private:
  /// The finite elements, or some of them at random.
  static Elements sample_of(const Array& a, const Array& b) {
    constexpr Index most = 1 << 14;
    Elements sample;
    for (Index n = 0; n < std::min(most, a.size()); ++n) {
      const Index i = a.size() <= most ? n : static_cast<Index>(random_bits(2, n) % a.size());
      if (is_finite(a[i]) && is_finite(b[i])) sample.push_back({a[i], b[i]});
    }
    return sample;
  }

  [[nodiscard]] bool is_real() const { return !a_.is_complex() && !b_.is_complex(); }
  [[nodiscard]] double level(double share) const { return quantile(sample_, share, &Element::higher); }

  /// Where one library gives an exact zero and another rounding noise, a logarithm gives -Inf and a low
  /// value, and a phasor NaN and any value.
  [[nodiscard]] Amplifier amplifier_of_non_finite() const {
    if (!is_real()) return are_phasors(sample_) ? Amplifier::phase : Amplifier::none;
    const double high = level(0.5) + 0.7 * (level(1) - level(0.5));
    for (Index i = 0; i < a_.size(); ++i) {
      if (is_finite(a_[i]) == is_finite(b_[i])) continue;
      const auto [lower, higher] = std::minmax({a_[i].real(), b_[i].real()});
      if (std::isnan(a_[i].real() + b_[i].real()) || lower != -HUGE_VAL || higher > high)
        return Amplifier::none;
    }
    return Amplifier::logarithm;
  }

  [[nodiscard]] bool holds_phases() const {
    if (limits_.keep == Keep::phase) return true;
    if (!is_real()) return are_phasors(sample_);
    const double largest = difference_.error.peak;
    const bool is_whole_turns =
        largest > pi && largest < 40 * pi && std::abs(std::remainder(largest, 2 * pi)) < 2e-3;
    if (is_whole_turns && agree_in_part(sample_, 1)) return true;
    // Radians or degrees, counted from minus half a turn or from zero.
    for (const double half_turn : {pi, 180.0}) {
      const double middle = level(0) < 0 ? 0 : half_turn;
      const auto within = [&](double reach) {
        return share_of(sample_, [&](const Element& e) {
          return std::max(modulus(e.a - middle), modulus(e.b - middle)) <= reach * half_turn;
        });
      };
      const bool fills_the_range = level(0) < middle - 0.8 * half_turn && level(1) > middle + 0.8 * half_turn;
      // The spectrum of a pure tone is rounding noise in nearly every bin, so hardly any phases agree.
      const bool reaches_the_ends = within(0.98) < 1 && level(0) < middle - 0.9 * half_turn;
      if (within(1.001) == 1 && within(0.5) < 0.8 && within(0.5) > 0.2 && fills_the_range &&
          (middle == 0 || half_turn == pi) && (reaches_the_ends || agree_in_part(sample_, half_turn / pi)))
        return true;
    }
    return false;
  }

  /// What is left when nearly equal numbers are subtracted is tiny, and has only a few significant bits.
  [[nodiscard]] bool is_left_by_cancellation() const {
    constexpr NumberFormat few_bits{"", 7, -1000};
    const auto is_short = [&](Complex value) { return value == few_bits.rounded(value); };
    const auto is_zero = [](const Element& e) { return e.a == 0.0 && e.b == 0.0; };
    const auto are_short = [&](const Element& e) { return !is_zero(e) && is_short(e.a) && is_short(e.b); };
    return difference_.peak() < tiny && share_of(sample_, are_short) > 0.7 * (1 - share_of(sample_, is_zero));
  }

  /// Where the exact result is zero, as in the imaginary part of a real signal, each side holds its own
  /// rounding: tiny values about zero, of like size on both sides, and far from equal.
  [[nodiscard]] bool may_be_nothing_but_rounding() const {
    const auto [smaller, larger] = std::minmax(difference_.a.l2, difference_.b.l2);
    const double share_of_positive = share_of(sample_, [](const Element& e) { return e.a.real() > 0; });
    const double share_of_negative = share_of(sample_, [](const Element& e) { return e.a.real() < 0; });
    return is_as_small_as_rounding() && larger < 4 * smaller && difference_.error.l2 > 0.5 * smaller &&
           std::max(share_of_positive, share_of_negative) < 0.8 && !differ_only_in_part();
  }

  [[nodiscard]] bool is_as_small_as_rounding() const {
    if (difference_.peak() >= tiny) return false;
    const bool is_float64 = coarser(evident_format(a_), evident_format(b_)) == float64_format;
    return !is_float64 || a_.meaning().printed || b_.meaning().printed ||
           difference_.peak() < tiny * float64_format.unit_roundoff() / float32_format.unit_roundoff();
  }

  [[nodiscard]] bool differ_only_in_part() const {
    return share_of(sample_, [](const Element& e) { return e.a != 0.0 && e.relative_error() < 1e-3; }) > 0.5;
  }

  /// Phase correlation is the inverse transform of phasors, so its norm is 1, √N or N. A small constant in
  /// the divisor fades out the weakest frequencies, and lowers the square of the norm as much as the peak.
  [[nodiscard]] bool has_size_of_a_phase_correlation() const {
    const Members& members = limits_.members;
    const double norm = difference_.a.l2 / std::sqrt(members.count());
    const double imbalance = std::abs(difference_.b.l2 / difference_.a.l2 - 1);
    // Noise of variance 1 has such a norm too, but no peak.
    if (difference_.a.peak < 8 * norm / std::sqrt(members.size())) return false;
    return std::ranges::any_of(std::array{0.0, 0.5, 1.0}, [&](double power) {
      const double unit = std::pow(members.size(), power);
      const bool is_faded = norm < unit &&
                            std::abs(std::log2(norm * norm / (unit * difference_.a.peak))) < 1 &&
                            imbalance < 0.2;
      return is_faded || (std::abs(norm / unit - 1) < 0.05 && imbalance <= 0.01);
    });
  }

  [[nodiscard]] bool has_flat_spectrum() const {
    if (!has_size_of_a_phase_correlation()) return false;
    const Axes axes = limits_.members.axes();
    const TransformSpec fft{.axes = axes, .lengths = lengths_along(a_.shape(), axes)};
    const Elements spectra = sample_of(exact_transform(a_, fft), exact_transform(b_, fft));
    if (spectra.empty()) return false;
    Elements plateau = spectra;
    std::erase_if(plateau, [top = quantile(spectra, 1, &Element::smaller)](const Element& e) {
      return e.smaller() < 0.99 * top;
    });
    return are_phasors(spectra) || (30 * plateau.size() > spectra.size() && are_phasors(plateau));
  }

  /// False if there are none, or if they are more than half of all.
  bool find_wrong_elements() {
    std::mutex mutex;
    std::atomic<Index> count = 0;
    parallel_for(a_.size(), default_grain, [&](Index begin, Index end) {
      Elements wrong;
      double rest = 0;
      for (Index i = begin; i < end && 2 * count <= a_.size(); ++i) {
        if (!is_finite(a_[i])) continue;
        const double excess = error_at(limits_, a_, i, b_[i], b_.meaning()).excess();
        excess > 1 ? wrong.push_back({a_[i], b_[i], excess}) : void(rest = std::max(rest, excess));
      }
      count += std::ssize(wrong);
      // Of many, a sample serves.
      const std::size_t step = 1 + wrong.size() / 1024;
      const std::scoped_lock lock(mutex);
      for (std::size_t i = 0; i < wrong.size(); i += step) wrong_.push_back(wrong[i]);
      largest_right_excess_ = std::max(largest_right_excess_, rest);
    });
    wrong_count_ = count;
    return count > 0 && 2 * count <= a_.size();
  }

  /// The share of all elements that the wrong ones make, with a little room.
  [[nodiscard]] double wrong_share() const {
    return static_cast<double>(wrong_count_ + 1) / static_cast<double>(a_.size()) + 0.002;
  }

  /// Magnitudes pile up just above zero, far below their peak, while logarithms trail off downwards.
  [[nodiscard]] bool trails_off_downwards() const {
    return level(0.5) - level(0) >= 0.05 * (level(1) - level(0));
  }

  [[nodiscard]] bool are_the_lowest() const {
    if (!is_real() || !trails_off_downwards()) return false;
    const double low = level(wrong_share());
    return share_of(wrong_, [&](const Element& e) { return e.higher() <= low && e.smaller() > 0; }) >= 0.9;
  }

  /// In a quotient the relative error grows with the value. In a transform it shrinks.
  [[nodiscard]] bool are_the_largest() const {
    const double large = quantile(sample_, 1 - std::min(1.0, wrong_share() + 0.01), &Element::smaller);
    if (share_of(wrong_, [&](const Element& e) { return e.smaller() >= large; }) < 0.9) return false;
    Elements top = sample_;
    std::erase_if(top, [least = quantile(sample_, 0.95, &Element::smaller)](const Element& e) {
      return e.smaller() < least;
    });
    return top.size() >= 4 && quantile(top, 0.5, &Element::relative_error) >
                                  2 * quantile(sample_, 0.5, &Element::relative_error);
  }

  [[nodiscard]] bool stand_apart() const {
    if (wrong_count_ <= few_elements(a_.size()) &&
        quantile(wrong_, 0, &Element::excess) >= gap * largest_right_excess_)
      return true;
    return quantile(wrong_, 0.1, &Element::excess) >= gap &&
           quantile(wrong_, 0.5, &Element::relative_error) > gross;
  }

  /// The highest values agree, and only those far below them differ much.
  [[nodiscard]] bool has_noise_floor_of_a_logarithm() const {
    if (!is_real() || !trails_off_downwards()) return false;
    Element top = sample_.front();
    for (Index i = 0; i < a_.size(); ++i) {
      if (a_[i].real() > top.a.real() || b_[i].real() > top.higher()) top = {a_[i], b_[i]};
    }
    const double range = top.higher() - level(0);
    return top.error() <= 1e-4 * range && std::ranges::all_of(sample_, [&](const Element& e) {
             return e.error() <= 0.01 * range || (e.higher() < top.higher() - 0.3 * range && e.smaller() > 0);
           });
  }

  const Array& a_;
  const Array& b_;
  const Limits& limits_;
  const Difference& difference_;
  Elements sample_;
  Elements wrong_;
  Index wrong_count_ = 0;
  double largest_right_excess_ = 0;
};

}  // namespace

Amplifier likely_amplifier(const Array& a, const Array& b, const Limits& limits,
                           const Assessment& assessment) {
  return Profile(a, b, limits, assessment).amplifier();
}

}  // namespace fftscope
