#include "core/verdict/assessment.hpp"

namespace fftscope {
namespace {

double ratio_to_limit(double error, double limit) { return error == 0 ? 0 : error / limit; }

struct Excess {
  double l2 = 0;
  double element = 0;
  Index worst = 0;
};

/// The slow way, for the rare member whose limit differs from element to element.
Excess elementwise_excess(const Array& expected, const Array& actual, const Limits& limits, Index member) {
  const Limit& limit = limits.each[member];
  Excess excess;
  double squares = 0;
  for (Index i = 0; i < limits.members.size(); ++i) {
    const Index at = limits.members.ungrouped_index(member * limits.members.size() + i);
    if (!is_finite(expected[at]) || !is_finite(actual[at])) continue;
    const double error =
        error_beyond_printing(expected[at], actual[at], expected.meaning(), actual.meaning());
    squares += std::pow(ratio_to_limit(error, limit.l2), 2);
    const double ratio = ratio_to_limit(error, limit.at(modulus(expected[at])));
    if (ratio > excess.element) excess = {0, ratio, at};
  }
  excess.l2 = std::sqrt(squares);
  return excess;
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

Assessment assess(const Array& expected, const Array& actual, const Limits& limits, Standing standing) {
  return assess(expected, actual, limits, standing, measure_differences(expected, actual, limits.members));
}

Assessment assess(const Array& expected, const Array& actual, const Limits& limits, Standing standing,
                  Differences differences) {
  Assessment result{.difference = differences.total, .histogram = std::move(differences.histogram)};
  const bool printed = expected.meaning().printed || actual.meaning().printed;
  double worst_ratio = -1;
  for (Index member = 0; member < limits.members.count(); ++member) {
    const Difference& difference = differences.members[member];
    const Limit& limit = limits.each[member];
    if (standing == Standing::reference && difference.a.non_finite > 0) {
      result.verdict = std::max(result.verdict, Verdict::inconclusive);
      continue;
    }
    Excess excess{ratio_to_limit(difference.error.l2, limit.l2),
                  ratio_to_limit(difference.error.peak, limit.element), difference.worst};
    const bool dominant = excess.element > 0.25 && limit.at(modulus(expected[excess.worst])) > limit.element;
    if (printed || dominant) excess = elementwise_excess(expected, actual, limits, member);
    if (difference.one_sided > 0)
      excess = {0, std::numeric_limits<double>::infinity(), difference.first_one_sided};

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
      result.worst_limit = limit.element;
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

}  // namespace fftscope
