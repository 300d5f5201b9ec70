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
Excess elementwise_excess(const Array& expected, const Array& actual, const ErrorBounds& bounds,
                          Index member) {
  const ErrorBound& limit = bounds.each[member];
  Excess excess{.limit = limit.element};
  double squares = 0;
  for (Index i = 0; i < bounds.members.size(); ++i) {
    const Index at = bounds.members.ungrouped_index(member * bounds.members.size() + i);
    if (!is_finite(expected[at]) || !is_finite(actual[at])) continue;
    const ElementError error = error_at(bounds, expected, at, actual[at], actual.metadata());
    squares += std::pow(ratio_to_limit(error.error, limit.l2), 2);
    if (error.excess() <= excess.element) continue;
    const bool has_other_units = bounds.keep == Keep::power || bounds.keep == Keep::phase;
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

ErrorBound bound_among_peers(const RoundingModel& model, const Magnitude& size, const Peers& peers) {
  return model.between_dumps(size).scaled(peers.rounds).at_least(peers.tolerance * size.l2);
}

/// The modulus of `actual - expected`, less what printing them can have lost.
double error_beyond_printing(Complex expected, Complex actual,
                             const std::optional<PrintedDigits>& expected_digits,
                             const std::optional<PrintedDigits>& actual_digits) {
  if (!expected_digits && !actual_digits) return modulus(actual - expected);
  Complex lost;
  const auto allow = [&](Complex value, const std::optional<PrintedDigits>& printed) {
    if (printed) lost += Complex(printed->half_unit(value.real()), printed->half_unit(value.imag()));
  };
  allow(expected, expected_digits);
  allow(actual, actual_digits);
  const Complex error = actual - expected;
  return modulus({std::max(std::abs(error.real()) - lost.real(), 0.0),
                  std::max(std::abs(error.imag()) - lost.imag(), 0.0)});
}

}  // namespace

ElementError error_at(const ErrorBounds& bounds, const Array& expected, Index flat, Complex found,
                      const ArrayMetadata& found_metadata) {
  const Complex right = expected[flat];
  if (bounds.keep == Keep::phase) found.real(nearest_turn(found.real(), right.real()));
  double error = error_beyond_printing(right, found, expected.metadata().printed_at(flat),
                                       found_metadata.printed_at(flat));
  double amplitude = modulus(right);
  if (bounds.keep == Keep::power) {
    amplitude = std::sqrt(amplitude);
    error = ratio_to_limit(error, amplitude + std::sqrt(modulus(found)));
  } else if (bounds.keep == Keep::phase && flat < bounds.magnitudes.size()) {
    amplitude = bounds.magnitudes[flat].real();
    error *= amplitude;
  }
  return {error, bounds.of(flat).at(amplitude)};
}

Array unwrapped_towards(const Array& phases, const Array& target) {
  const auto nearest = [&](Index i) {
    const double phase = phases[i].real();
    return std::abs(phase - target[i].real()) > full_turn / 2 ? nearest_turn(phase, target[i].real()) : phase;
  };
  return Array::generate(phases.shape(), float64, nearest).with_metadata(phases.metadata());
}

Assessment assess(const Array& expected, const Array& actual, const ErrorBounds& bounds,
                  ExpectedKind expected_kind) {
  const bool holds_phases = bounds.keep == Keep::phase && !actual.is_complex();
  const Array values = holds_phases ? unwrapped_towards(actual, expected) : actual;
  return assess(expected, values, bounds, expected_kind,
                measure_differences(expected, values, bounds.members));
}

Assessment assess(const Array& expected, const Array& actual, const ErrorBounds& bounds,
                  ExpectedKind expected_kind, Differences differences) {
  Assessment result{.difference = differences.total, .histogram = std::move(differences.histogram)};
  const bool bounds_vary = expected.metadata().printed || actual.metadata().printed ||
                           bounds.keep == Keep::power || bounds.keep == Keep::phase;
  double worst_ratio = -1;
  for (Index member = 0; member < bounds.members.count(); ++member) {
    const Difference& difference = differences.members[member];
    const ErrorBound& limit = bounds.each[member];
    if (expected_kind == ExpectedKind::reference && difference.a.non_finite > 0) {
      ++result.unmeasured_members;
      continue;
    }
    Excess excess{ratio_to_limit(difference.error.l2, limit.l2),
                  ratio_to_limit(difference.error.peak, limit.element), difference.worst, limit.element};
    const bool dominant = excess.element > 0.25 && limit.at(modulus(expected[excess.worst])) > limit.element;
    if (bounds_vary || dominant) excess = elementwise_excess(expected, actual, bounds, member);
    if (difference.one_sided > 0)
      excess = {0, std::numeric_limits<double>::infinity(), difference.first_one_sided, limit.element};

    // Values near the top of the range can leave a NaN here.
    if (std::isnan(excess.l2 + excess.element)) excess.l2 = HUGE_VAL;

    if (excess.l2 > 1 || excess.element > 1) {
      ++result.failing_members;
    } else if (difference.a.non_finite > 0 || (difference.unequal > 0 && !std::isfinite(limit.l2))) {
      ++result.unmeasured_members;
    }
    result.excess = std::max({result.excess, excess.l2, excess.element});
    if (excess.element > worst_ratio) {
      worst_ratio = excess.element;
      result.worst = excess.worst;
      result.worst_limit = excess.limit;
    }
  }
  return result;
}

ErrorBounds bounds_among_peers(const Array& result, const Peers& peers) {
  const RoundingModel model = model_for_dump(result, peers.axes, peers.format);
  ErrorBounds bounds{{result.shape(), peers.axes}, {}, peers.keep};
  for (const Magnitude& member : member_magnitudes(amplitudes_of(result, peers.keep), bounds.members))
    bounds.each.push_back(bound_among_peers(model, member, peers));
  return bounds;
}

PeerAssessment assess_peers(const Array& a, const Array& b, const Peers& peers) {
  const Members members(a.shape(), peers.axes);
  const Array other = peers.keep == Keep::phase && !b.is_complex() ? unwrapped_towards(b, a) : b;
  Differences differences = measure_differences(a, other, members);
  const RoundingModel model = model_for_dump(a, peers.axes, peers.format);
  std::optional<Differences> of_amplitudes;
  if (peers.keep == Keep::power)
    of_amplitudes = measure_differences(amplitudes_of(a, peers.keep), amplitudes_of(b, peers.keep), members);

  ErrorBounds bounds{members, {}, peers.keep};
  bounds.each.reserve(differences.members.size());
  for (const Difference& member : (of_amplitudes ? *of_amplitudes : differences).members) {
    const Magnitude smaller{std::min(member.a.l2, member.b.l2), std::min(member.a.peak, member.b.peak)};
    bounds.each.push_back(bound_among_peers(model, smaller, peers));
  }
  Assessment assessment = assess(a, other, bounds, ExpectedKind::peer, std::move(differences));
  return {std::move(bounds), std::move(assessment)};
}

}  // namespace fftscope
