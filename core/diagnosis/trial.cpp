#include "core/diagnosis/trial.hpp"

#include "core/array/error.hpp"
#include "core/diagnosis/scale_factors.hpp"
#include "core/verdict/assessment.hpp"

namespace fftscope {
namespace {

/// Noise that was just over its limit falls under it with almost any undo, so a cause must do better.
constexpr double least_gain = 2;

/// An element that is many times its limit does not agree by chance.
bool is_significant(const ErrorBounds& bounds, const Array& expected, Index i) {
  return error_at(bounds, expected, i, 0, {}).excess() > 4;
}

struct ValuePair {
  Complex expected;
  Complex actual;

  [[nodiscard]] Complex ratio() const { return actual / expected; }
};

/// Scaled first, so that the squares of doubles stay in range.
Complex least_squares_ratio(const std::vector<ValuePair>& pairs) {
  double unit = 0;
  for (const ValuePair& pair : pairs) unit = std::max(unit, modulus(pair.expected));
  Complex product;
  double square = 0;
  for (const ValuePair& pair : pairs) {
    product += std::conj(pair.expected / unit) * (pair.actual / unit);
    square += std::norm(pair.expected / unit);
  }
  return product / square;
}

/// How far from `centre` one must go to take in the ratios of a quarter of the pairs.
double quartile_distance(const std::vector<ValuePair>& pairs, Complex centre) {
  std::vector<double> distances(pairs.size());
  std::ranges::transform(pairs, distances.begin(),
                         [&](const ValuePair& pair) { return modulus(pair.ratio() / centre - 1.0); });
  const auto quartile = distances.begin() + divide_up(std::ssize(distances) - 1, 4);
  std::ranges::nth_element(distances, quartile);
  return *quartile;
}

/// Among the largest pairs, those in the tightest cluster of ratios. Most of the others may be wrong.
std::vector<ValuePair> inliers_of(std::vector<ValuePair> pairs) {
  constexpr std::size_t most_pairs = 255;
  constexpr Index centres = 24;
  std::erase_if(pairs, [](const ValuePair& pair) { return !std::isnormal(modulus(pair.ratio())); });
  std::ranges::stable_sort(pairs, std::greater(),
                           [](const ValuePair& pair) { return modulus(pair.expected); });
  pairs.resize(std::min(pairs.size(), most_pairs));
  Complex centre;
  double spread = std::numeric_limits<double>::infinity();
  for (Index i = 0; i < std::ssize(pairs); i += divide_up(std::ssize(pairs), centres)) {
    if (const double distance = quartile_distance(pairs, pairs[i].ratio()); distance < spread) {
      centre = pairs[i].ratio();
      spread = distance;
    }
  }
  std::erase_if(pairs,
                [&](const ValuePair& pair) { return modulus(pair.ratio() / centre - 1.0) > 8 * spread; });
  return pairs;
}

}  // namespace

Trial::Trial(Evidence evidence)
    : evidence_(std::move(evidence)),
      actual_([values = evidence_.actual](Index i) {
        return i >= 0 && i < values.size() ? Recovered(values[i]) : std::nullopt;
      }),
      allowance_(std::max(3 * evidence_.expected.size(), Index{1} << 25)) {}

Recovered Trial::recovered(const Hypothesis& hypothesis, Index i) const {
  const Recovered value = hypothesis.undo ? hypothesis.undo(actual_, i) : actual_(i);
  if (!value || !is_finite(*value)) return std::nullopt;
  if (hypothesis.scale.imag() == 0) return *value / hypothesis.scale.real();
  return *value / hypothesis.scale;
}

ArrayMetadata Trial::undone_metadata(const Hypothesis& hypothesis) const {
  ArrayMetadata metadata = target(hypothesis).metadata();
  metadata.printed = evidence_.actual.metadata().printed;
  if (metadata.printed) metadata.printed->divisor *= modulus(hypothesis.scale);
  return metadata;
}

Score Trial::score(const Hypothesis& hypothesis, Index most_failures) const {
  const Array& expected = target(hypothesis);
  const ArrayMetadata metadata =
      evidence_.actual.metadata().printed ? undone_metadata(hypothesis) : ArrayMetadata();
  Score result;
  for (const Index i : evidence_.sample) {
    if (i >= expected.size() || !is_finite(expected[i])) continue;
    const bool significant = is_significant(bounds(hypothesis), expected, i);
    result.significant += significant ? 1 : 0;
    const Recovered value = recovered(hypothesis, i);
    if (!value) continue;
    if (error_at(bounds(hypothesis), expected, i, *value, metadata).excess() <= 1) {
      result.agreeing += significant ? 1 : 0;
    } else if (++result.failing > most_failures) {
      break;
    }
  }
  return result;
}

bool Trial::has_several_large_values() const {
  std::optional<Index> first;
  return std::ranges::any_of(evidence_.sample, [&](Index i) {
    if (i >= evidence_.expected.size() || !is_significant(evidence_.expected_bounds, evidence_.expected, i))
      return false;
    if (!first) first = i;
    return i != *first;
  });
}

Hypotheses Trial::with_fitted_scales(const Hypothesis& hypothesis) const {
  const Array& expected = target(hypothesis);
  std::vector<ValuePair> pairs;
  for (const Index i : evidence_.sample) {
    if (i >= expected.size() || !is_finite(expected[i])) continue;
    if (const Recovered value = recovered(hypothesis, i)) pairs.push_back({expected[i], *value});
  }
  Hypotheses fitted;
  for (Complex scale : {least_squares_ratio(pairs), least_squares_ratio(inliers_of(pairs))}) {
    if (!is_finite(scale) || scale == 0.0) continue;
    // A real factor is the likelier, if it fits.
    const double rough = std::max(1e-3, 8 * evidence_.format.unit_roundoff());
    const bool is_real = std::abs(scale.imag()) < 1e-6 * std::abs(scale.real()) ||
                         (std::abs(scale.imag()) < rough * std::abs(scale.real()) && scale.real() != 1 &&
                          score(with_scale(hypothesis, scale.real()), 0).failing == 0);
    fitted.push_back(with_scale(hypothesis, is_real ? scale.real() : scale));
  }
  // A conventional factor is likelier still, and is known exactly. It is looked for only near a fit.
  if (fitted.empty() ||
      2 * score(fitted.back(), std::ssize(evidence_.sample) / 2).failing > std::ssize(pairs))
    return fitted;
  const double conventional = nearest_conventional_scale(evidence_, fitted.back().scale);
  if (conventional != 1 && modulus(fitted.back().scale / conventional - 1.0) < 0.02)
    fitted.insert(fitted.begin(), with_scale(hypothesis, conventional));
  return fitted;
}

Hypothesis Trial::with_scale(Hypothesis hypothesis, Complex scale) const {
  hypothesis.scale = scale;
  // Undoing a small factor enlarges the steps of fixed-point values.
  if (evidence_.format.has_fixed_step() && modulus(scale) < 1) {
    const ErrorBounds& own = bounds(hypothesis);
    hypothesis.bounds = own.plus(step_allowance(evidence_.format, own.members).scaled(1 / modulus(scale)));
  }
  return hypothesis;
}

std::optional<Complex> Trial::common_ratio(const Hypothesis& hypothesis) const {
  constexpr int witnesses = 128;
  // Where the bounds say all that there is to say of an element's error, the ratios get no more room.
  double tolerance = has_plain_bounds() ? 0 : 0.02;
  if (evidence_.format.bits < float32_format.bits) tolerance = 0.3;
  const Index count = std::ssize(evidence_.sample);
  std::optional<Complex> ratio;
  double of_first = 0;
  int seen = 0;
  // From both ends in turn, since the largest elements alone can be much alike.
  for (Index n = 0; n < count; ++n) {
    const Index i = evidence_.sample[n % 2 == 0 ? n / 2 : count - 1 - n / 2];
    const Recovered value = recovered(hypothesis, i);
    if (!value || !is_finite(evidence_.expected[i]) ||
        !is_significant(evidence_.expected_bounds, evidence_.expected, i))
      continue;
    const Complex here = *value / evidence_.expected[i];
    const double own =
        evidence_.expected_bounds.of(i).at(modulus(evidence_.expected[i])) / modulus(evidence_.expected[i]);
    if (!ratio) of_first = own;
    const double slack = tolerance + 2 * (own + of_first);
    if (!(modulus(here - ratio.value_or(here)) < slack * modulus(here))) return std::nullopt;
    if (!ratio) ratio = here;
    if (++seen == witnesses) break;
  }
  return ratio;
}

bool Trial::has_plain_bounds() const {
  return !evidence_.format.has_fixed_step() && evidence_.keep != Keep::phase &&
         evidence_.keep != Keep::power && !evidence_.expected.metadata().printed &&
         !evidence_.actual.metadata().printed;
}

bool Trial::may_need_only_a_scale(const Hypothesis& hypothesis) const {
  return !hypothesis.remade.empty() || hypothesis.bounds || !has_plain_bounds() || common_ratio(hypothesis);
}

std::optional<double> Trial::excess_at(const Hypothesis& hypothesis, Index i) const {
  const Recovered value = is_finite(evidence_.expected[i]) ? recovered(hypothesis, i) : std::nullopt;
  if (!value) return std::nullopt;
  const ArrayMetadata metadata =
      evidence_.actual.metadata().printed ? undone_metadata(hypothesis) : ArrayMetadata();
  return error_at(bounds(hypothesis), evidence_.expected, i, *value, metadata).excess();
}

bool Trial::improves_on(const Hypothesis& hypothesis, const Hypothesis& simpler) const {
  if (!evidence_.same_shape() || !hypothesis.remade.empty()) return true;
  Index mended = 0;
  Index given_up = 0;
  for (const Index i : evidence_.sample) {
    const double before = excess_at(simpler, i).value_or(0);
    if (before <= 1) continue;
    const auto after = excess_at(hypothesis, i);
    mended += after && 4 * *after < before ? 1 : 0;
    given_up += after ? 0 : 1;
  }
  return mended > 0 && 4 * mended >= given_up;
}

bool Trial::mends_clearly(const Hypothesis& hypothesis) const {
  if (!evidence_.same_shape() || evidence_.bounds_are_certain()) return true;
  Index mended = 0;
  Index agreeing = 0;
  for (const Index i : evidence_.sample) {
    const double before = excess_at({}, i).value_or(0);
    const double after = excess_at(hypothesis, i).value_or(HUGE_VAL);
    if (before <= 1 || after > 1) continue;
    ++agreeing;
    mended +=
        before > 32 * after || (evidence_.format.bits < float32_format.bits && before > 4 * after) ? 1 : 0;
  }
  return 2 * mended > agreeing;
}

Evidence Trial::after_undoing(const Hypothesis& hypothesis) const {
  Evidence left = evidence_;
  // Fixed steps are as much larger as the values that they belong to.
  if (left.format.has_fixed_step() && hypothesis.bounds) {
    left.format.least_exponent -= std::ilogb(modulus(hypothesis.scale));
    left.expected_bounds = *hypothesis.bounds;
  }
  return left.with_actual(undone(hypothesis));
}

Array Trial::undone(const Hypothesis& hypothesis) const {
  const Array& expected = target(hypothesis);
  const auto value_at = [&](Index i) {
    if (i % default_grain == 0) throw_if_stopped(evidence_.stop);
    const Recovered value = recovered(hypothesis, i);
    return value ? *value : expected[i];
  };
  return Array::generate(expected.shape(), common_type(expected.type(), evidence_.actual.type()), value_at)
      .with_metadata(undone_metadata(hypothesis));
}

double Trial::required_gain() const {
  if (evidence_.bounds_are_certain()) return least_gain;
  // Twiddle errors repeat, so many steps leave a small gain or phase ramp, though with much noise beside it.
  const double drift = std::min(1e-3, 0x1p14 * evidence_.format.unit_roundoff());
  if (evidence_.relative_error < drift) return 200;
  return evidence_.format.bits < float32_format.bits ? 4 : 8;
}

double Trial::excess_of_survivors(const Hypothesis& hypothesis) const {
  const auto survives = [&](Index i) { return recovered(hypothesis, i).has_value(); };
  if (!evidence_.same_shape() || !hypothesis.remade.empty() || hypothesis.region ||
      std::ranges::all_of(evidence_.sample, survives))
    return evidence_.excess;
  const Array survivors = undone({.undo = without(std::not_fn(survives))});
  return evidence_.with_actual(survivors).excess;
}

bool Trial::passes_screening(const Hypothesis& hypothesis) const {
  const Score screened = score(hypothesis, 0);
  if (screened.failing > 0) return false;
  const bool changes_values = hypothesis.undo || !hypothesis.remade.empty() || hypothesis.scale != 1.0;
  if (!changes_values || hypothesis.region) return true;
  // An undo that gives up most of the array proves little, and any one value is a multiple of another.
  if (4 * screened.agreeing < std::max<Index>(1, screened.significant)) return false;
  if (hypothesis.scale != 1.0 && !is_notable_scale(evidence_, hypothesis.scale)) {
    const Array& values = target(hypothesis);
    const Index first = *std::ranges::max_element(
        evidence_.sample, {}, [&](Index i) { return i < values.size() ? modulus(values[i]) : 0; });
    if (screened.agreeing <= std::ranges::count(evidence_.sample, first)) return false;
  }
  return hypothesis.has_own_evidence || improves_on(hypothesis, {});
}

std::optional<Trial::Proof> Trial::prove(const Hypothesis& hypothesis) {
  if (allowance_ < 0 || !passes_screening(hypothesis)) return std::nullopt;
  Proof proof{{target(hypothesis), undone(hypothesis), bounds(hypothesis)}};
  Array expected = proof.undone.expected;
  if (evidence_.expected_size.non_finite > 0) {
    const Array& found = proof.undone.actual;
    expected = Array::generate(expected.shape(), found.type(), [&](Index i) {
                 return is_finite(expected[i]) ? expected[i] : found[i];
               }).with_metadata(expected.metadata());
  }
  const Assessment left = assess(expected, proof.undone.actual, proof.undone.bounds, ExpectedKind::peer);
  proof.residual = left.difference.relative_l2();
  const auto is_needed = [&] {
    // A remade result may have wider bounds, and must not owe its fit to those alone.
    if (!hypothesis.remade.empty() && evidence_.same_shape() && expected.shape() == evidence_.shape() &&
        assess(evidence_.expected, evidence_.actual, proof.undone.bounds, ExpectedKind::peer).excess <=
            least_gain * left.excess)
      return false;
    return excess_of_survivors(hypothesis) > std::max(1.0, required_gain() * left.excess);
  };
  if (!left.exceeds_bounds() && (hypothesis.has_own_evidence || is_needed())) return proof;
  allowance_ -= expected.size();
  if (left.worst < evidence_.expected.size()) evidence_.sample.insert(evidence_.sample.begin(), left.worst);
  return std::nullopt;
}

}  // namespace fftscope
