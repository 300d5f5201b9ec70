#include "core/diagnosis/trial.hpp"

#include "core/array/error.hpp"
#include "core/verdict/assessment.hpp"

namespace fftscope {
namespace {

/// An element this many times its limit does not agree by chance.
constexpr double telling_size = 8;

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

Meaning Trial::undone_meaning(const Hypothesis& hypothesis) const {
  Meaning meaning = target(hypothesis).meaning();
  meaning.printed = evidence_.actual.meaning().printed;
  if (meaning.printed) meaning.printed->divisor *= modulus(hypothesis.scale);
  return meaning;
}

Score Trial::score(const Hypothesis& hypothesis, Index most_failures) const {
  const Array& expected = target(hypothesis);
  const Meaning meaning = evidence_.actual.meaning().printed ? undone_meaning(hypothesis) : Meaning();
  Score result;
  for (const Index i : evidence_.sample) {
    if (i >= expected.size() || !is_finite(expected[i])) continue;
    const double limit = limits(hypothesis).of(i).at(modulus(expected[i]));
    const bool telling = modulus(expected[i]) > telling_size * limit;
    result.telling += telling ? 1 : 0;
    const Recovered value = recovered(hypothesis, i);
    if (!value) continue;
    if (error_beyond_printing(expected[i], *value, expected.meaning(), meaning) <= limit) {
      result.agreeing += telling ? 1 : 0;
    } else if (++result.failing > most_failures) {
      break;
    }
  }
  return result;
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
    fitted.push_back(hypothesis);
    // A real factor is the likelier, if it fits.
    if (std::abs(scale.imag()) < 1e-3 * std::abs(scale.real())) fitted.back().scale = scale.real();
    if (fitted.back().scale == 1.0 || score(fitted.back(), 0).failing > 0) {
      fitted.back().scale = std::abs(scale.imag()) < 1e-6 * std::abs(scale.real()) ? scale.real() : scale;
    }
  }
  return fitted;
}

Array Trial::undone(const Hypothesis& hypothesis) const {
  const Array& expected = target(hypothesis);
  const auto value_at = [&](Index i) {
    if (i % default_grain == 0) throw_if_stopped(evidence_.stop);
    const Recovered value = recovered(hypothesis, i);
    return value ? *value : expected[i];
  };
  return Array::generate(expected.shape(), common_type(expected.type(), evidence_.actual.type()), value_at)
      .with_meaning(undone_meaning(hypothesis));
}

std::optional<Trial::Proof> Trial::prove(const Hypothesis& hypothesis) {
  const Score screened = score(hypothesis, 0);
  if (screened.failing > 0 || allowance_ < 0) return std::nullopt;
  // An undo that gives up most of the array proves little, and any one value is a multiple of another.
  const bool changes_values = hypothesis.undo || !hypothesis.remade.empty() || hypothesis.scale != 1.0;
  if (changes_values && !hypothesis.region && 4 * screened.agreeing < std::max<Index>(1, screened.telling))
    return std::nullopt;
  if (hypothesis.scale != 1.0 && !is_notable_scale(evidence_, hypothesis.scale)) {
    const Array& values = target(hypothesis);
    const Index first = *std::ranges::max_element(
        evidence_.sample, {}, [&](Index i) { return i < values.size() ? modulus(values[i]) : 0; });
    if (screened.agreeing <= std::ranges::count(evidence_.sample, first)) return std::nullopt;
  }

  Proof proof{{target(hypothesis), undone(hypothesis), limits(hypothesis)}};
  Array expected = proof.undone.expected;
  if (evidence_.expected_size.non_finite > 0) {
    const Array& found = proof.undone.actual;
    expected = Array::generate(expected.shape(), found.type(), [&](Index i) {
                 return is_finite(expected[i]) ? expected[i] : found[i];
               }).with_meaning(expected.meaning());
  }
  const Assessment left = assess(expected, proof.undone.actual, proof.undone.limits, Standing::peer);
  proof.residual = left.difference.relative_l2();
  // Noise that was just over its limit falls under it with almost any undo.
  if (left.verdict != Verdict::mismatch && 2 * left.excess <= evidence_.excess) return proof;
  allowance_ -= expected.size();
  if (left.worst < evidence_.expected.size()) evidence_.sample.insert(evidence_.sample.begin(), left.worst);
  return std::nullopt;
}

}  // namespace fftscope
