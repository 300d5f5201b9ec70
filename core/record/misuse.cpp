#include "core/record/misuse.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

/// A share of the whole input's L2 norm that rounding does not reach.
constexpr double gross_asymmetry = 1e-3;

Cause with_advice(CauseKind kind, std::string detail, std::string advice) {
  Cause cause = cause_of(kind, std::move(detail));
  cause.advice = std::move(advice);
  cause.could_be_accepted = false;
  return cause;
}

std::string status_name(int status) {
  constexpr auto names = name_list(
      "SUCCESS", "INVALID_PLAN", "ALLOC_FAILED", "INVALID_TYPE", "INVALID_VALUE", "INTERNAL_ERROR",
      "EXEC_FAILED", "SETUP_FAILED", "INVALID_SIZE", "UNALIGNED_DATA", "INCOMPLETE_PARAMETER_LIST",
      "INVALID_DEVICE", "PARSE_ERROR", "NO_WORKSPACE", "NOT_IMPLEMENTED", "LICENSE_ERROR", "NOT_SUPPORTED");
  return status > 0 && status < std::ssize(names) ? fmt::format("CUFFT_{}", names.at(status))
                                                  : fmt::format("status {}", status);
}

void add_misused_input(const ReportedCall& call, std::vector<Cause>& causes) {
  const record::CallStart& start = call.start;
  if (start.destroyed_by > 0) {
    causes.push_back(with_advice(
        CauseKind::input_overwritten,
        fmt::format(
            "Its input is what call {} left there, since a C2R transform uses its input as scratch space.",
            start.destroyed_by),
        "Copy the spectrum before each C2R transform, even one that is out of place."));
  } else if (start.was_overwritten_by_planner) {
    causes.push_back(with_advice(
        CauseKind::input_overwritten,
        "Its input was filled before the plan was made, and the planner overwrote it while measuring.",
        "Make the plan first and fill the input afterwards, or plan with FFTW_ESTIMATE."));
  } else if (const auto fault = non_finite_input(call.input)) {
    causes.push_back(*fault);
  } else if (const double share = asymmetry_of(start.signature, call.input).elsewhere; share > 0) {
    causes.push_back(cause_of(CauseKind::non_hermitian,
                              fmt::format("Its input is not Hermitian, by {} its norm, so no real signal has "
                                          "that spectrum and C2R is not defined for it.",
                                          format_share(share))));
    causes.back().could_be_accepted = false;
  }
}

}  // namespace

std::vector<Cause> misuse_in(const ReportedCall& call) {
  const record::CallStart& start = call.start;
  std::vector<Cause> causes;
  if (start.bytes_needed > 0) {
    causes.push_back(
        cause_of(CauseKind::short_buffer,
                 fmt::format("Its plan spans {} bytes of the {} buffer, which has {}.", start.bytes_needed,
                             start.short_buffer_is_input ? "input" : "output", start.bytes_held)));
  }
  if (start.is_misaligned)
    causes.push_back(cause_of(
        CauseKind::misaligned,
        "Its plan was made for arrays at a multiple of 16 bytes, and it was given one that is not."));
  if (start.is_concurrent)
    causes.push_back(
        cause_of(CauseKind::shared_plan,
                 start.signature.library == record::Library::cufft
                     ? "Another thread was running the same plan at that moment."
                     : "Another thread was running the same plan into the same output at that moment."));
  if (call.end && call.end->status != 0) {
    causes.push_back(
        cause_of(CauseKind::failed_call,
                 call.end->status == record::unreadable_output
                     ? "It reported success, and then the GPU failed, so that its output could not be read."
                     : fmt::format("It returned {}.", status_name(call.end->status))));
  }
  add_misused_input(call, causes);
  return causes;
}

Cause idle_call_cause() {
  return with_advice(CauseKind::not_written, "It reported success and wrote nothing.",
                     "Use another version of the library, or until then a new plan for each execution.");
}

std::optional<Cause> non_finite_input(const Array& input) {
  const Index count = magnitude_of(input).non_finite;
  if (count == 0) return std::nullopt;
  return cause_of(CauseKind::non_finite,
                  fmt::format("Its input has NaN or Inf in {} of {}, which the program's own code put there.",
                              count, counted(input.size(), "element")));
}

Asymmetry asymmetry_of(const record::Signature& signature, const Array& input) {
  Asymmetry asymmetry;
  if (signature.kind != record::Kind::c2r || input.empty()) return asymmetry;
  const Index length = signature.lengths.at(signature.rank - 1);
  const Index bins = half_length(length);
  for (Index row = 0; row < input.size() / bins; ++row) {
    Index mirror = row;
    bool is_at_nyquist = false;
    for (Index axis = signature.rank - 2, stride = 1; axis >= 0; stride *= signature.lengths.at(axis--)) {
      const Index points = signature.lengths.at(axis);
      const Index bin = row / stride % points;
      mirror += (wrapped(-bin, points) - bin) * stride;
      is_at_nyquist = is_at_nyquist || 2 * bin == points;
    }
    const auto at = [&](Index bin) {
      return std::norm(input[row * bins + bin] - std::conj(input[mirror * bins + bin])) / 4;
    };
    (is_at_nyquist ? asymmetry.at_nyquist : asymmetry.elsewhere) += at(0);
    if (length % 2 == 0) asymmetry.at_nyquist += at(bins - 1);
  }
  const double norm = magnitude_of(input).l2;
  const double least = signature.number > record::Number::f64 ? 50 * gross_asymmetry : gross_asymmetry;
  for (double* share : {&asymmetry.at_nyquist, &asymmetry.elsewhere})
    *share = std::sqrt(*share) > least * norm ? std::sqrt(*share) / norm : 0;
  return asymmetry;
}

}  // namespace fftscope
