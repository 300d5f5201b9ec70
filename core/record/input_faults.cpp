#include "core/record/input_faults.hpp"

#include <fmt/format.h>

namespace fftscope {

std::optional<Cause> non_finite_input(const Array& input) {
  const Index count = magnitude_of(input).non_finite;
  if (count == 0) return std::nullopt;
  return seen_fault(
      CauseKind::non_finite,
      fmt::format("Its input has NaN or Inf in {} of {}, which the program's own code put there.", count,
                  counted(input.size(), "element")));
}

double asymmetry_of(const record::Signature& signature, const Array& input) {
  if (signature.kind != record::Kind::c2r || input.empty()) return 0;
  const Index length = signature.lengths.at(signature.rank - 1);
  const Index bins = half_length(length);
  double asymmetry = 0;
  for (Index row = 0; row < input.size() / bins; ++row) {
    Index mirror = row;
    for (Index axis = signature.rank - 2, stride = 1; axis >= 0; stride *= signature.lengths.at(axis--)) {
      const Index points = signature.lengths.at(axis);
      const Index bin = row / stride % points;
      mirror += (wrapped(-bin, points) - bin) * stride;
    }
    const auto at = [&](Index bin) {
      return std::norm(input[row * bins + bin] - std::conj(input[mirror * bins + bin])) / 4;
    };
    asymmetry += at(0) + (length % 2 == 0 ? at(bins - 1) : 0);
  }
  const double share = asymmetry > 0 ? std::sqrt(asymmetry) / magnitude_of(input).l2 : 0;
  // Rounding does not reach these.
  return share > (signature.number > record::Number::f64 ? 0.05 : 1e-3) ? share : 0;
}

Cause seen_fault(CauseKind kind, std::string detail, std::string advice) {
  Cause cause = cause_of(kind, std::move(detail));
  if (!advice.empty()) cause.advice = std::move(advice);
  cause.could_be_accepted = false;
  return cause;
}

}  // namespace fftscope
