#include "core/diagnosis/scale_factors.hpp"
#include "core/diagnosis/trial.hpp"

namespace fftscope::causes {

Hypotheses fitted_scale(const Evidence& evidence) {
  if (!evidence.same_shape()) return {};
  Hypotheses fitted = Trial(evidence).with_fitted_scales({});
  std::erase_if(fitted, [&](const Hypothesis& hypothesis) {
    return modulus(hypothesis.scale - 1.0) < nearly_exact && !evidence.long_sum().empty();
  });
  for (Hypothesis& hypothesis : fitted) {
    hypothesis.detail = "{B} is {A} " + describe_scale(evidence, hypothesis.scale);
    if (!is_conventional_scale(evidence, hypothesis.scale)) hypothesis.advice = unconventional_scale_advice;
  }
  return fitted;
}

}  // namespace fftscope::causes
