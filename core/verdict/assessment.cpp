#include "core/verdict/assessment.hpp"

namespace fftscope {
namespace {

double nearest_turn(double phase, double target) {
  return target + std::remainder(phase - target, full_turn);
}

double ratio_to_limit(double error, double limit) { return error == 0 ? 0 : error / limit; }

struct Excess {
  double l2 = 0;
  double element = 0;
  Index worst = 0;
  /// At the worst element, in the units of the arrays.
  double limit = 0;
};

/// The slow way, for the rare member whose limit differs from element to element.
Excess elementwise_excess(const Array& expected, const Array& actual, const Limits& limits, Index member) {
  const Limit& limit = limits.each[member];
  Excess excess{.limit = limit.element};
  double squares = 0;
  for (Index i = 0; i < limits.members.size(); ++i) {
    const Index at = limits.members.ungrouped_index(member * limits.members.size() + i);
    if (!is_finite(expected[at]) || !is_finite(actual[at])) continue;
    const ElementError error = error_at(limits, expected, at, actual[at], actual.meaning());
    squares += std::pow(ratio_to_limit(error.error, limit.l2), 2);
    if (error.excess() <= excess.element) continue;
    const bool has_other_units = limits.keep == Keep::power || limits.keep == Keep::phase;
    excess = {0, error.excess(), at,
              has_other_units ? modulus(actual[at] - expected[at]) / error.excess() : limit.element};
  }
  excess.l2 = std::sqrt(squares);
  return excess;
}

Array amplitudes_of(const Array& values, Keep keep) {
  if (keep != Keep::power) return values;
  return Array::generate(values.shape(), float64, [&](Index i) { return std::sqrt(modulus(values[i])); });
}

bool is_diffuse(const Difference& difference, Index size) {
  const double rms = difference.error.l2 / std::sqrt(size);
  return difference.one_sided == 0 &&
         difference.error.l2 <= 1e-2 * std::min(difference.a.l2, difference.b.l2) &&
         difference.error.peak <= 8 * rms;
}

}  // namespace

double error_beyond_printing(Complex expected, Complex actual, const Meaning& expected_meaning,
                             const Meaning& actual_meaning) {
  if (!expected_meaning.printed && !actual_meaning.printed) return modulus(actual - expected);
  Complex lost;
  const auto allow = [&](Complex value, const std::optional<PrintedDigits>& printed) {
    if (printed) lost += Complex(printed->half_unit(value.real()), printed->half_unit(value.imag()));
  };
  allow(expected, expected_meaning.printed);
  allow(actual, actual_meaning.printed);
  const Complex error = actual - expected;
  return modulus({std::max(std::abs(error.real()) - lost.real(), 0.0),
                  std::max(std::abs(error.imag()) - lost.imag(), 0.0)});
}

ElementError error_at(const Limits& limits, const Array& expected, Index flat, Complex found,
                      const Meaning& found_meaning) {
  const Complex right = expected[flat];
  if (limits.keep == Keep::phase) found.real(nearest_turn(found.real(), right.real()));
  double error = error_beyond_printing(right, found, expected.meaning(), found_meaning);
  double amplitude = modulus(right);
  if (limits.keep == Keep::power) {
    amplitude = std::sqrt(amplitude);
    error = ratio_to_limit(error, amplitude + std::sqrt(modulus(found)));
  } else if (limits.keep == Keep::phase && flat < limits.magnitudes.size()) {
    amplitude = limits.magnitudes[flat].real();
    error *= amplitude;
  }
  return {error, limits.of(flat).at(amplitude)};
}

Array unwrapped_towards(const Array& phases, const Array& target) {
  const auto nearest = [&](Index i) {
    const double phase = phases[i].real();
    return std::abs(phase - target[i].real()) > full_turn / 2 ? nearest_turn(phase, target[i].real()) : phase;
  };
  return Array::generate(phases.shape(), float64, nearest).with_meaning(phases.meaning());
}

Assessment assess(const Array& expected, const Array& actual, const Limits& limits, Standing standing) {
  const bool holds_phases = limits.keep == Keep::phase && !actual.is_complex();
  const Array values = holds_phases ? unwrapped_towards(actual, expected) : actual;
  return assess(expected, values, limits, standing, measure_differences(expected, values, limits.members));
}

Assessment assess(const Array& expected, const Array& actual, const Limits& limits, Standing standing,
                  Differences differences) {
  Assessment result{.difference = differences.total, .histogram = std::move(differences.histogram)};
  const bool limits_vary = expected.meaning().printed || actual.meaning().printed ||
                           limits.keep == Keep::power || limits.keep == Keep::phase;
  double worst_ratio = -1;
  for (Index member = 0; member < limits.members.count(); ++member) {
    const Difference& difference = differences.members[member];
    const Limit& limit = limits.each[member];
    if (standing == Standing::reference && difference.a.non_finite > 0) {
      result.verdict = std::max(result.verdict, Verdict::inconclusive);
      continue;
    }
    Excess excess{ratio_to_limit(difference.error.l2, limit.l2),
                  ratio_to_limit(difference.error.peak, limit.element), difference.worst, limit.element};
    const bool dominant = excess.element > 0.25 && limit.at(modulus(expected[excess.worst])) > limit.element;
    if (limits_vary || dominant) excess = elementwise_excess(expected, actual, limits, member);
    if (difference.one_sided > 0)
      excess = {0, std::numeric_limits<double>::infinity(), difference.first_one_sided, limit.element};

    // Written so that a NaN, from values near the top of the range, counts as over the limit.
    const bool within = excess.l2 <= 1 && excess.element <= 1;
    Verdict verdict = difference.unequal > 0 ? Verdict::rounding : Verdict::identical;
    if (difference.a.non_finite > 0 || (difference.unequal > 0 && !std::isfinite(limit.l2)))
      verdict = Verdict::inconclusive;
    if (!within) {
      verdict = Verdict::mismatch;
      ++result.failing_members;
      result.diffuse = result.diffuse && is_diffuse(difference, limits.members.size());
    }
    result.verdict = std::max(result.verdict, verdict);
    result.excess = std::max({result.excess, excess.l2, excess.element});
    if (excess.element > worst_ratio) {
      worst_ratio = excess.element;
      result.worst = excess.worst;
      result.worst_limit = excess.limit;
    }
  }
  return result;
}

Limits limits_between_dumps(const Differences& differences, const Members& members,
                            const RoundingModel& model) {
  Limits limits{members, {}};
  limits.each.reserve(differences.members.size());
  for (const Difference& member : differences.members) {
    limits.each.push_back(
        model.between_dumps({std::min(member.a.l2, member.b.l2), std::min(member.a.peak, member.b.peak)}));
  }
  return limits;
}

Limits limits_among_peers(const Array& result, const Peers& peers) {
  const RoundingModel model = model_for_dump(result, peers.axes, peers.format);
  Limits limits{{result.shape(), peers.axes}, {}, peers.keep};
  for (const Magnitude& member : member_magnitudes(amplitudes_of(result, peers.keep), limits.members))
    limits.each.push_back(model.between_dumps(member).scaled(peers.rounds));
  return limits;
}

PeerAssessment assess_peers(const Array& a, const Array& b, const Peers& peers) {
  const Members members(a.shape(), peers.axes);
  const Array other = peers.keep == Keep::phase && !b.is_complex() ? unwrapped_towards(b, a) : b;
  Differences differences = measure_differences(a, other, members);
  const RoundingModel model = model_for_dump(a, peers.axes, peers.format);
  Limits limits = peers.keep == Keep::power
                      ? limits_between_dumps(measure_differences(amplitudes_of(a, peers.keep),
                                                                 amplitudes_of(b, peers.keep), members),
                                             members, model)
                      : limits_between_dumps(differences, members, model);
  if (peers.rounds > 1) limits = limits.scaled(peers.rounds);
  limits.keep = peers.keep;
  Assessment assessment = assess(a, other, limits, Standing::peer, std::move(differences));
  return {std::move(limits), std::move(assessment)};
}

}  // namespace fftscope
