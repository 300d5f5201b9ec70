#include "core/diagnosis/second_look.hpp"

#include <fmt/format.h>

#include "core/array/random.hpp"
#include "core/diagnosis/candidate.hpp"
#include "core/verdict/zero_band.hpp"

namespace fftscope {
namespace {

bool differ_by(const Mismatch& sides, Index i, double share) {
  return modulus(sides.actual[i] - sides.expected[i]) >
         share * std::max(modulus(sides.expected[i]), modulus(sides.actual[i]));
}

/// The zeros of a reference are right.
bool is_reference(const Mismatch& sides) { return sides.expected_name == reference_name || sides.problem; }

/// The weak values of a convolution are what is left of larger ones, so a direct sum may round them to zero.
bool may_have_cancelled(const Mismatch& sides) {
  return sides.problem && sides.problem->experiment.operation == Operation::convolve &&
         sides.expected.metadata().domain != Domain::frequency;
}

Cause zeros_cause(const Mismatch& sides, bool is_in_expected) {
  const Array& zeroed = is_in_expected ? sides.expected : sides.actual;
  const Array& other = is_in_expected ? sides.actual : sides.expected;
  std::vector<Index> zeros;
  for (Index i = 0; i < zeroed.size(); ++i) {
    if (zeroed[i] == 0.0 && other[i] != 0.0) zeros.push_back(i);
  }
  Region region = region_of(zeros, zeroed.shape());
  region.points.clear();
  Cause cause =
      cause_of(CauseKind::partly_written,
               fmt::format("{} is exactly zero in {} of {}, where {} has a weak signal.",
                           capitalised(is_in_expected ? sides.expected_name : sides.actual_name),
                           counted(std::ssize(zeros), "element"), format_region(region, zeroed.shape()),
                           is_in_expected ? sides.actual_name : sides.expected_name));
  cause.region = region;
  cause.is_in_expected = is_in_expected;
  return cause;
}

/// The elements that are probed before any pass over the arrays is spent.
std::vector<Index> probes_of(const Array& values) {
  std::vector<Index> probes(64);
  for (std::size_t n = 0; n < probes.size(); ++n)
    probes[n] = static_cast<Index>(random_bits(5, n) % values.size());
  return probes;
}

/// Whether most of `zeroed` is zero, and what is missing there is more than a transform's own noise.
bool has_lost_all_weak_values(const Array& zeroed, const Array& other, double noise) {
  const auto is_lost = [&](Index i) { return zeroed[i] == 0.0 && other[i] != 0.0; };
  const std::vector<Index> probes = probes_of(zeroed);
  if (4 * std::ranges::count_if(probes, is_lost) < 3 * std::ssize(probes)) return false;
  return magnitude_of(Array::generate(other.shape(), other.type(), [&](Index i) {
           return is_lost(i) ? other[i] : 0;
         })).l2 > noise;
}

/// Whether a factor is a ratio of small whole numbers, or of two precisions' roundoffs, and not the length.
bool is_ratio_of_residues(Complex scale, Index length) {
  const double factor = std::max(modulus(scale), 1 / modulus(scale));
  const auto is_whole = [](double value) { return std::abs(value - std::round(value)) < 1e-4 * value; };
  if (std::abs(factor / static_cast<double>(length) - 1) < 1e-4) return false;
  for (int denominator = 1; denominator <= 8; ++denominator) {
    if (is_whole(factor * denominator)) return true;
  }
  return false;
}

/// A convention that turns one part into the other, and that does not fit `loud` too, as it would if the data
/// were merely symmetric.
std::optional<Cause> convention_between(Mismatch part, double most_left,
                                        const std::optional<Mismatch>& loud = {}) {
  const Difference difference =
      measure_differences(part.expected, part.actual, {part.expected.shape(), {}}).total;
  // Every convention keeps the ratio of the peak to the norm, and two noises have other ratios.
  if (!(std::abs(difference.a.peak / difference.a.l2 * difference.b.l2 / difference.b.peak - 1) < most_left))
    return std::nullopt;
  part.leeway = most_left * std::min(1.0, difference.relative_l2());
  Trial trial(Evidence(std::move(part), {}));
  for (const Candidate& candidate : proposed(trial, {Family::Method::enumerated, Family::Method::fitted})) {
    if (candidate.kind().nature != CauseKind::Nature::convention ||
        candidate.kind() == CauseKind::non_hermitian || !trial.prove(candidate.hypothesis))
      continue;
    // The residues that two libraries leave of a line of zeros are often small multiples of one pattern.
    const Complex scale = candidate.hypothesis.scale;
    const bool may_be_residue = loud && candidate.kind() == CauseKind::scale &&
                                is_ratio_of_residues(scale, trial.evidence().expected.size());
    if (loud && Trial(Evidence(*loud, {})).score(candidate.hypothesis, 0).failing == 0) return std::nullopt;
    Cause cause = candidate.cause();
    if (may_be_residue) cause = cause_of(CauseKind::unknown, cause.detail);
    cause.could_be_accepted = false;
    return cause;
  }
  return std::nullopt;
}

Mismatch part_of(const Mismatch& sides, const Shape& shape,
                 const std::function<Complex(const Array&, Index)>& value_at) {
  const auto taken_from = [&](const Array& side) {
    return Array::generate(shape, side.type(), [&](Index i) { return value_at(side, i); });
  };
  return {taken_from(sides.expected),
          taken_from(sides.actual),
          sides.expected_name,
          sides.actual_name,
          {},
          sides.format};
}

/// For a few huge values, such as the zero bin of a bright picture, beside a weak signal.
std::optional<Cause> fault_beside_huge_values(const Mismatch& sides, const ErrorBounds& bounds,
                                              const Difference& difference) {
  constexpr double gross = 0.05;
  const auto is_weak = [&](Index i) {
    return std::max(modulus(sides.expected[i]), modulus(sides.actual[i])) <= 4 * bounds.of(i).element;
  };
  // A bound is over ten times the usual noise. That of a power is the square of its amplitude's.
  const double noise = 0.1 * bounds.each.front().l2 / std::sqrt(bounds.members.size());
  const auto is_signal = [&](Index i) {
    const bool may_be_power = !sides.expected.is_complex() && sides.expected[i].real() > 0;
    const double floor = may_be_power ? noise * noise / difference.a.peak : noise;
    return is_weak(i) && differ_by(sides, i, gross) &&
           std::min(modulus(sides.expected[i]), modulus(sides.actual[i])) > floor;
  };
  const std::vector<Index> probes = probes_of(sides.expected);
  if (2 * std::ranges::count_if(probes, is_signal) < std::ssize(probes)) return std::nullopt;
  auto cause =
      convention_between(part_of(sides, sides.expected.shape(),
                                 [&](const Array& side, Index i) { return is_weak(i) ? side[i] : 0; }),
                         gross);
  if (cause) cause->detail += " That shows only in the weak values, beside a few huge ones that agree.";
  return cause;
}

/// Whether two parts are multiples of each other, as all rows of a separable spectrum are, its noise
/// included.
bool are_parallel(const Array& a, const Array& b) {
  const std::array norms{magnitude_of(a).l2, magnitude_of(b).l2};
  Complex overlap;
  for (Index i = 0; i < a.size(); ++i) overlap += std::conj(a[i] / norms[0]) * (b[i] / norms[1]);
  return modulus(overlap) > 0.9;
}

/// For a batch whose axes were not stated, so that its loud members have set the bounds of all.
std::optional<Cause> fault_in_quiet_member(const Mismatch& sides, const Members& members) {
  constexpr Index probes = 4;
  int suspects_left = 8;
  std::optional<Mismatch> loud;
  const auto member_of = [&](Index member) {
    return part_of(sides, lengths_along(members.shape(), members.axes()), [&](const Array& side, Index i) {
      return side[members.ungrouped_index(member * members.size() + i)];
    });
  };
  for (Index member = 0; member < members.count() && suspects_left > 0; ++member) {
    Index differing = 0;
    const auto probe = [&] {
      return members.ungrouped_index(member * members.size() + 1 +
                                     (2 * differing + 1) * (members.size() - 1) / (2 * probes + 1));
    };
    while (differing < probes && differ_by(sides, probe(), coarse_error)) ++differing;
    if (differing < probes) continue;
    --suspects_left;
    if (!loud) loud = member_of(members.member_of(peak_index(sides.expected)));
    const Mismatch quiet = member_of(member);
    auto cause = are_parallel(quiet.expected, loud->expected) ? std::nullopt
                                                              : convention_between(quiet, coarse_error, loud);
    if (!cause) continue;
    cause->region = region_of({members.ungrouped_index(member * members.size()),
                               members.ungrouped_index((member + 1) * members.size() - 1)},
                              members.shape());
    cause->region->points.clear();
    cause->detail += fmt::format(" That holds only for {}, which is far weaker than the rest.",
                                 format_region(*cause->region, members.shape()));
    return cause;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Cause> zeroed_signal(const Mismatch& sides) {
  if (may_have_cancelled(sides)) return std::nullopt;
  if (has_zero_band(sides.actual, sides.expected)) return zeros_cause(sides, false);
  return !is_reference(sides) && has_zero_band(sides.expected, sides.actual)
             ? std::optional(zeros_cause(sides, true))
             : std::nullopt;
}

std::optional<Cause> fault_in_weak_values(const Mismatch& sides, const ErrorBounds& bounds,
                                          const Difference& difference) {
  if (difference.coarse < shortest_band || may_have_cancelled(sides)) return std::nullopt;
  if (auto cause = zeroed_signal(sides)) return cause;
  // Weak values of a coarse format, or of an approximate method, hold nothing but its errors.
  if (sides.format.bits < float32_format.bits || sides.format.has_fixed_step() || sides.tolerance > 0 ||
      sides.expected.metadata().printed || sides.actual.metadata().printed || bounds.keep == Keep::phase)
    return std::nullopt;

  const double bound = bounds.l2();
  // An exact transform has no noise of its own.
  const bool is_exact = sides.problem && sides.problem->transform;
  if (bounds.keep != Keep::power) {
    if (has_lost_all_weak_values(sides.actual, sides.expected, bound / (is_exact ? 16 : 4)))
      return zeros_cause(sides, false);
    if (!is_reference(sides) && has_lost_all_weak_values(sides.expected, sides.actual, bound / 4))
      return zeros_cause(sides, true);
  }
  if (auto cause = fault_beside_huge_values(sides, bounds, difference)) return cause;

  for (const Axes& axes : sides.axes.empty() ? plausible_axes(sides.expected.shape()) : std::vector<Axes>()) {
    const Members members(sides.expected.shape(), axes);
    if (members.count() == 1 || members.size() < shortest_band || 2 * difference.coarse < members.size())
      continue;
    if (auto cause = fault_in_quiet_member(sides, members)) return cause;
  }
  return std::nullopt;
}

}  // namespace fftscope
