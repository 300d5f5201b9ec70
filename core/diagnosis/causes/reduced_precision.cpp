#include <fmt/format.h>

#include "core/diagnosis/hypothesis.hpp"
#include "core/diagnosis/recompute.hpp"
#include "core/verdict/assessment.hpp"

namespace fftscope::causes {
namespace {

constexpr std::array coarser_formats{bfloat16_format, float16_format, float32_format};

/// Bounds that are not in roundoffs say nothing of what a coarser format leaves.
bool has_bounds_in_roundoffs(const Evidence& evidence) {
  return evidence.leeway == 0 && evidence.tolerance == 0;
}

/// The limits of a coarser format, without the margin that keeps a verdict from false alarms.
Hypothesis computed_in(const Evidence& evidence, NumberFormat format, std::string detail) {
  return {.detail = std::move(detail),
          .bounds = evidence.expected_bounds.scaled(std::ldexp(0.25, evidence.format.bits - format.bits))};
}

}  // namespace

Hypotheses coarser_values(const Evidence& evidence) {
  if (!evidence.same_shape() || evidence.actual_size.peak == 0 || evidence.format.has_fixed_step() ||
      !has_bounds_in_roundoffs(evidence))
    return {};
  for (const NumberFormat format : coarser_formats) {
    if (format.bits >= evidence.format.bits) break;
    if (was_rounded_to(evidence.actual, format) && !was_rounded_to(evidence.expected, format)) {
      return {
          computed_in(evidence, format,
                      fmt::format("{{B}} holds only {0} values, and is as close to {{A}} as {0} can come.",
                                  format.name))};
    }
  }
  return {};
}

Hypotheses coarser_input(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.problem || !evidence.same_shape()) return found;
  const Assessment error =
      assess(evidence.expected, evidence.actual, evidence.expected_bounds, ExpectedKind::reference);
  if (error.difference.relative_l2() > 0.1) return found;
  for (const NumberFormat format : coarser_formats) {
    if (format.bits >= evidence.format.bits) break;
    const auto rounded = [&](const Array& array) {
      return Array::generate(array.shape(), array.type(), [&](Index i) { return format.rounded(array[i]); });
    };
    Problem coarse = *evidence.problem;
    coarse.input = rounded(coarse.input);
    found.push_back(remade_as(evidence, fmt::format("{{B}} is from the input rounded to {}.", format.name),
                              reference_stage(coarse, evidence.stage)));
    if (!depends_on_kernel(evidence) || coarse.kernel.empty()) continue;
    coarse.kernel = rounded(coarse.kernel);
    found.push_back(
        remade_as(evidence, fmt::format("{{B}} is from the input and the kernel rounded to {}.", format.name),
                  reference_stage(coarse, evidence.stage)));
  }
  // Nothing but a float32 step leaves an error of just that size in a float64 result.
  if (evidence.format == float64_format && has_bounds_in_roundoffs(evidence) &&
      error.difference.relative_l2() > 0.05 * float32_format.unit_roundoff()) {
    found.push_back(computed_in(evidence, float32_format,
                                "{B} is only as close to {A} as float32 comes, though it is float64."));
  }
  return found;
}

}  // namespace fftscope::causes
