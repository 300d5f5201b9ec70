#include "core/diagnosis/shared_start.hpp"

#include <fmt/format.h>

#include "core/array/rearrange.hpp"
#include "core/diagnosis/evidence.hpp"
#include "core/diagnosis/neighbours.hpp"
#include "core/diagnosis/scale_factors.hpp"
#include "core/diagnosis/spectra.hpp"

namespace fftscope {
namespace {

/// Both began from the same numbers, so elements that are treated alike agree to a few roundoffs of their
/// own.
constexpr double roundoffs_of_one_element = 256;
/// The share of a region that must differ, for the fault to be that region's.
constexpr double most_of_region = 0.7;

class SharedStartSearch {
 public:
  explicit SharedStartSearch(const SharedStart& shared)
      : shared_(shared),
        a_(shared.sides[0]),
        b_(shared.sides[1]),
        axes_(a_.metadata().transformed),
        grid_(a_.shape(), axes_, false, a_.metadata().full_length),
        difference_(measure_differences(a_, b_, {a_.shape(), {}}).total),
        margin_(roundoffs_of_one_element * shared.format.unit_roundoff()) {
    const double negligible = 1e-3 * margin_ * difference_.error.peak;
    for (Index i = 0; i < a_.size(); ++i) {
      if (relative_error(i) > margin_ && modulus(a_[i] - b_[i]) > negligible) wrong_.push_back(i);
    }
  }

  SharedStartFindings run() {
    SharedStartFindings found;
    const bool is_spectrum = a_.metadata().domain == Domain::frequency;
    if (wrong_.empty() || difference_.one_sided > 0) return found;
    for (const Array& start : is_spectrum ? shared_.starts : std::vector<Array>()) {
      const std::array multipliers{quotient(a_, start), quotient(b_, start)};
      found.cause = changed_multiplier(multipliers[0], start);
      if (!found.cause && (!found.multipliers[0].empty() || !is_smooth(multipliers[0], a_))) continue;
      found.multipliers = multipliers;
      if (found.cause) break;
    }
    if (is_spectrum && !found.cause) found.cause = negative_half();
    if (is_spectrum && !found.cause) found.cause = beyond_a_mask();
    if (!found.cause) found.cause = left_untouched();
    if (found.multipliers[0].empty()) return found;
    const Index worst = difference_.worst;
    found.remark =
        fmt::format("At {}, A multiplies by {} and B by {}.", format_position(unravel(worst, a_.shape())),
                    factor_text(found.multipliers[0][worst]), factor_text(found.multipliers[1][worst]));
    if (is_smooth(found.multipliers[1], b_) && has_smooth_ratio())
      found.filter =
          cause_of(CauseKind::filter,
                   "Both multiply the spectrum by a smooth function of the frequency, and not by the same.");
    return found;
  }

 private:
  [[nodiscard]] double relative_error(Index i) const {
    return a_[i] == b_[i] ? 0 : modulus(a_[i] - b_[i]) / std::max(modulus(a_[i]), modulus(b_[i]));
  }

  /// A half spectrum is compared by its Hermitian part, which mixes these bins with their mirror images.
  [[nodiscard]] bool is_mixed_with_its_mirror(Index i) const {
    const Index length = a_.metadata().full_length;
    return length > 0 && 2 * (i % a_.shape().back()) % length == 0;
  }

  /// Zero where the start is.
  [[nodiscard]] Array quotient(const Array& side, const Array& start) const {
    return Array::generate(side.shape(), complex128,
                           [&](Index i) {
                             const Complex before = start[i % start.size()];
                             return before != 0.0 ? side[i] / before : 0;
                           })
        .with_metadata(a_.metadata());
  }

  /// Whether a function can be told from its neighbours, where `weights` is largest.
  [[nodiscard]] static bool is_predictable(const Shape& shape, const std::function<Complex(Index)>& function,
                                           const std::function<double(Index)>& misfit_weight,
                                           const Array& weights, double most_misfit) {
    constexpr Index fewest_witnesses = 6;
    const Neighbours neighbours(shape);
    const std::vector<Index> places = landmarks_of(weights, 256);
    double total = 0;
    double misfit = 0;
    Index witnesses = 0;
    for (const Index i : places) {
      if (modulus(weights[i]) < 1e-3 * modulus(weights[places.front()])) break;
      ++witnesses;
      total += modulus(weights[i]);
      misfit += modulus(neighbours.prediction(i, function) - function(i)) * misfit_weight(i);
    }
    return witnesses >= fewest_witnesses && misfit < most_misfit * total;
  }

  [[nodiscard]] static bool is_smooth(const Array& multiplier, const Array& side) {
    // A few strong bins must not speak for the rest, so each counts by its root.
    const Array weights =
        Array::generate(side.shape(), float64, [&](Index i) { return std::sqrt(modulus(side[i])); });
    return is_predictable(
        side.shape(), [&](Index i) { return multiplier[i]; },
        [&](Index i) { return weights[i].real() / modulus(multiplier[i]); }, weights, 0.05);
  }

  [[nodiscard]] bool has_smooth_ratio() const {
    return is_predictable(
        a_.shape(), [&](Index i) { return b_[i] / a_[i]; }, [&](Index i) { return modulus(a_[i]); },
        Array::generate(a_.shape(), float64,
                        [&](Index i) { return a_[i] != 0.0 ? modulus(a_[i] - b_[i]) : 0; }),
        1e-2);
  }

  /// The cause, if B is `predicted` but for rounding or a thousandth of the difference.
  [[nodiscard]] std::optional<Cause> proved(CauseKind kind, std::string detail,
                                            const std::function<Complex(Index)>& predicted) const {
    const double left = magnitude_of(Array::generate(a_.shape(), complex128, [&](Index i) {
                          return predicted(i) - b_[i];
                        })).l2;
    if (!(left <= std::max(1e-3 * difference_.error.l2,
                           std::min(shared_.rounding * difference_.a.l2, 0.1 * difference_.error.l2))))
      return std::nullopt;
    Cause cause = cause_of(kind, std::move(detail));
    cause.residual = left / difference_.a.l2;
    return cause;
  }

  /// The cause, if the sides agree outside a region and differ in most of it.
  [[nodiscard]] std::optional<Cause> proved_local(CauseKind kind, std::string detail,
                                                  const std::function<bool(Index)>& is_inside) const {
    // A member of a batch may not depend on what is wrong at all.
    const Index member_size = element_count(lengths_along(a_.shape(), axes_));
    std::vector<bool> is_wrong_member(a_.size() / member_size);
    for (const Index i : wrong_) is_wrong_member[i / member_size] = true;
    Index significant = 0;
    for (Index i = 0; i < a_.size(); ++i)
      significant +=
          is_wrong_member[i / member_size] && is_inside(i) && (a_[i] != 0.0 || b_[i] != 0.0) ? 1 : 0;
    const Index wrong = std::ranges::count_if(wrong_, is_inside);
    if (wrong < 4 || wrong < most_of_region * significant) return std::nullopt;
    return proved(kind, std::move(detail), [&](Index i) { return is_inside(i) ? b_[i] : a_[i]; });
  }

  [[nodiscard]] std::vector<Axes> choices_of_axes() const {
    std::vector<Axes> choices = plausible_axes(lengths_along(a_.shape(), axes_));
    for (Axes& choice : choices) {
      for (int& axis : choice) axis = axes_[axis];
    }
    std::erase_if(choices, [&](const Axes& choice) {
      return std::ranges::any_of(choice, [&](int axis) { return grid_.is_halved(axis); });
    });
    std::ranges::stable_sort(choices, {}, &Axes::size);
    return choices;
  }

  [[nodiscard]] std::optional<Cause> changed_multiplier(const Array& of_a, const Array& start) const {
    const auto times_start = [&](const Array& multiplier) {
      return [&start, multiplier](Index i) { return multiplier[i] * start[i % start.size()]; };
    };
    if (auto cause =
            proved(CauseKind::correlation, "B multiplies the spectrum by the conjugate of what A does.",
                   [&](Index i) { return std::conj(of_a[i]) * start[i % start.size()]; }))
      return cause;
    for (const Axes& axes : choices_of_axes()) {
      for (const Index sign : {1, -1}) {
        Shape shift(a_.rank(), 0);
        for (const int axis : axes) shift[axis] = sign * (a_.shape()[axis] / 2);
        if (auto cause = proved(
                CauseKind::frequency_grid,
                fmt::format("One side's wavenumbers are in fftshift order along {}.", format_axes(axes)),
                times_start(rolled(of_a, shift))))
          return cause;
      }
      if (axes.size() != 2 || a_.shape()[axes[0]] != a_.shape()[axes[1]]) continue;
      Axes order = all_axes(a_.rank());
      std::swap(order[axes[0]], order[axes[1]]);
      if (auto cause = proved(CauseKind::frequency_grid,
                              fmt::format("The wavenumbers of {} are exchanged.", format_axes(axes)),
                              times_start(transposed(of_a, order))))
        return cause;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Cause> negative_half() const {
    for (const Axes& axes : choices_of_axes()) {
      const auto is_negative = [&](Index i) {
        return is_mixed_with_its_mirror(i) ||
               std::ranges::any_of(axes, [&](int axis) { return grid_.frequency(i, axis) < 0; });
      };
      if (auto cause = proved_local(CauseKind::frequency_grid,
                                    fmt::format("The sides differ only at the negative frequencies of {}, as "
                                                "when one side's wavenumbers are never negative.",
                                                format_axes(axes)),
                                    is_negative))
        return cause;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Cause> beyond_a_mask() const {
    for (const MaskShape& shape : mask_shapes(grid_)) {
      std::vector<std::pair<double, Index>> outwards;
      for (const Index i : wrong_) outwards.emplace_back(shape.distance(i), i);
      std::ranges::sort(outwards);
      // A sum that cancels leaves a stray element inside now and then.
      const auto stark = std::ranges::find_if(
          outwards, [&](const auto& one) { return relative_error(one.second) > 30 * margin_; });
      // A difference that grows smoothly with the frequency has no edge.
      if (stark == outwards.end() || stark->first == 0 ||
          50 * (std::ranges::lower_bound(outwards, std::pair(stark->first, Index{0})) - outwards.begin()) >
              std::ssize(outwards))
        continue;
      const double inner = stark->first;
      Index inside = 0;
      for (Index i = 0; i < a_.size(); ++i) inside += shape.distance(i) < inner && a_[i] != 0.0 ? 1 : 0;
      if (20 * inside < a_.size()) continue;
      if (auto cause = proved_local(CauseKind::mask,
                                    fmt::format("The sides differ only from {} cycles a sample {}, as when "
                                                "one lacks a mask or has a wider one.",
                                                format_number(inner), shape.name),
                                    [&](Index i) {
                                      return shape.distance(i) >= inner &&
                                             shape.distance(i) <= outwards.back().first;
                                    }))
        return cause;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Cause> left_untouched() const {
    for (const Array& start : shared_.starts) {
      for (const int side : {1, 0}) {
        const auto is_untouched = [&, &values = shared_.sides.at(side)](Index i) {
          const Complex before = start[i % start.size()];
          return modulus(values[i] - before) <= 4 * shared_.format.unit_roundoff() * modulus(before);
        };

        const auto is_half_untouched = [&](Index i) {
          const Complex mean = 0.5 * (start[i % start.size()] + shared_.sides.at(1 - side)[i]);
          return is_mixed_with_its_mirror(i) &&
                 modulus(shared_.sides.at(side)[i] - mean) <= margin_ * modulus(mean);
        };
        std::vector<Index> stale;
        std::ranges::copy_if(wrong_, std::back_inserter(stale), is_untouched);
        if (stale.size() < 2) continue;
        const Region region = region_of(stale, a_.shape());
        // Where the step changes little, the sides agree although it is missing.
        Index untouched = 0;
        for (Index i = 0; i < a_.size(); ++i) untouched += is_untouched(i) ? 1 : 0;
        const bool is_all = untouched == a_.size() || std::ssize(stale) > 0.9 * a_.size();
        auto cause =
            proved(is_all ? CauseKind::not_written : CauseKind::partly_written,
                   fmt::format("{} leaves {} just as the earlier transform gave {}.", side == 1 ? "B" : "A",
                               is_all ? "the array"
                                      : counted(std::ssize(stale), "element") + " of " +
                                            format_region(region, a_.shape()),
                               is_all ? "it" : "them"),
                   [&](Index i) { return is_untouched(i) || is_half_untouched(i) ? b_[i] : a_[i]; });
        if (cause) cause->region = region;
        if (cause) return cause;
      }
    }
    return std::nullopt;
  }

  const SharedStart& shared_;
  const Array& a_;
  const Array& b_;
  Axes axes_;
  FrequencyGrid grid_;
  Difference difference_;
  double margin_;
  std::vector<Index> wrong_;
};

}  // namespace

SharedStartFindings examine(const SharedStart& shared) { return SharedStartSearch(shared).run(); }

}  // namespace fftscope
