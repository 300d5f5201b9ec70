#include "ui/model/shown_limit.hpp"

namespace fftscope::ui {
namespace {

/// Where the elements have limits of their own, about this many of them make the histogram.
constexpr Index mostSampled = Index{1} << 16U;

ErrorHistogram ratiosToLimit(const Subject& subject, Index worst) {
  ErrorHistogram histogram;
  const auto count = [&](Index flat) {
    const double ratio = modulus(subject.b[flat] - subject.a[flat]) / subject.limit_at(flat);
    if (std::isnormal(ratio * ratio)) histogram.add(std::ilogb(ratio * ratio), 1);
  };
  // An odd stride meets every column of the usual widths.
  const Index stride = subject.a.size() / mostSampled / 2 * 2 + 1;
  for (Index flat = 0; flat < subject.a.size(); flat += stride) count(flat);
  if (worst % stride != 0) count(worst);
  return histogram;
}

}  // namespace

ShownLimit ShownLimit::of(Subject& subject, const ErrorBounds& bounds, const Assessment& assessment,
                          double passBelow) {
  const auto kept = std::make_shared<const ErrorBounds>(bounds);
  const auto errorAt = [kept, a = subject.a, b = subject.b](Index flat) {
    return error_at(*kept, a, flat, b[flat], b.metadata());
  };
  const double worstExcess = errorAt(assessment.worst).excess();
  ShownLimit shown{.isOfRms = assessment.excess > passBelow && worstExcess <= passBelow};
  const auto isPrinted = [](const Array& values) {
    return values.metadata().printed || !values.metadata().columns.empty();
  };
  const auto hasDominantGain = [](const ErrorBound& bound) { return bound.dominant_gain != 1; };
  subject.limit_varies =
      !shown.isOfRms && (bounds.keep != Keep::complex || isPrinted(subject.a) || isPrinted(subject.b) ||
                         std::ranges::any_of(bounds.each, hasDominantGain));

  if (subject.limit_varies) {
    // The bounds need not be in the units of these values, as with magnitudes, phases or printed digits.
    // So the limit is the difference at which the element's excess would reach `passBelow`.
    subject.limit_at = [errorAt, passBelow, a = subject.a, b = subject.b](Index flat) {
      const double excess = errorAt(flat).excess();
      return excess > 0 ? passBelow * modulus(b[flat] - a[flat]) / excess : no_upper_limit;
    };
  } else {
    subject.limit_at = [kept, passBelow, isOfRms = shown.isOfRms,
                        root = std::sqrt(bounds.members.size())](Index flat) {
      return passBelow * (isOfRms ? kept->of(flat).l2 / root : kept->of(flat).element);
    };
  }
  shown.value = subject.limit_at(assessment.worst);
  const bool isUniform = !subject.limit_varies && bounds.each.size() == 1;
  shown.histogram = isUniform ? assessment.histogram : ratiosToLimit(subject, assessment.worst);
  shown.histogramLimit = isUniform ? shown.value : 1;
  return shown;
}

}  // namespace fftscope::ui
