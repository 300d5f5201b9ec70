#include <fmt/format.h>

#include "core/diagnosis/spectra.hpp"
#include "core/verdict/magnified_rounding.hpp"

/// The sides differ in their means alone.
namespace fftscope::causes {

Hypotheses zero_bin_only(const Evidence& evidence) {
  for (const Spectra& spectra : as_spectra(evidence)) {
    const auto is_zero_bin = [grid = spectra.grid](Index i) { return grid.is_zero(i); };
    const Index worst = evidence.worst;
    if (!is_zero_bin(worst)) continue;
    const Index members = Members(evidence.shape(), spectra.grid.axes()).count();
    const auto wrong = evidence.wrong_elements(evidence.strict_bounds, members);
    // One wrong element at the start of a row shows nothing of a batch that is not known to be one.
    if (!wrong || !std::ranges::all_of(*wrong, is_zero_bin) || 2 * std::ssize(*wrong) < members ||
        evidence.expected.size() < 4 * members || evidence.may_be_magnified_rounding())
      continue;
    // With nothing beside it, or far below the usual bin on both sides, the zero bin may be what rounding has
    // left of a mean that was subtracted.
    const auto [least, most] =
        std::minmax({modulus(evidence.expected[worst]), modulus(evidence.actual[worst])});
    const bool is_residue =
        least > 0 && 10 * most * std::sqrt(evidence.expected.size()) < evidence.expected_size.l2;
    const auto holds_signal = [&](Index i) { return !is_zero_bin(i) && evidence.expected[i] != 0.0; };
    if (!evidence.bounds_are_certain() && (is_residue || std::ranges::none_of(evidence.sample, holds_signal)))
      continue;
    return {{.detail = fmt::format(
                 "{{B}} differs from {{A}} only in the zero bin{}. At {} it is {} instead of {}.",
                 members > 1 ? " of " + format_axes(spectra.grid.axes()) : "",
                 format_position(unravel(worst, evidence.shape())), format_complex(evidence.actual[worst], 7),
                 format_complex(evidence.expected[worst], 7)),
             .undo = without(is_zero_bin),
             .region = region_of(*wrong, evidence.shape())}};
  }
  return {};
}

namespace {

Hypotheses offsets_of(const Evidence& evidence, const Members& members) {
  if (!evidence.same_shape() || members.size() < 4 ||
      evidence.expected.metadata().domain == Domain::frequency)
    return {};
  const auto error = [&](Index i) { return evidence.actual[i] - evidence.expected[i]; };
  const Index worst = evidence.worst;
  const Index first = members.member_of(worst) * members.size();
  for (const Index place : {Index{0}, members.size() / 3, members.size() - 1}) {
    if (!(modulus(error(members.ungrouped_index(first + place)) - error(worst)) <
          0.2 * modulus(error(worst))))
      return {};
  }
  // Two constants differ by a factor just as well, and unwrapped phases by whole turns.
  const auto varies = [&](Index i) {
    return modulus(evidence.expected[i] - evidence.expected[worst]) >
           8 * evidence.strict_bounds.of(i).element;
  };
  const bool is_whole_turn = !evidence.bounds_are_certain() && is_half_a_turn(modulus(error(worst)), 1e-4);
  if (std::ranges::none_of(evidence.sample, varies) || is_whole_turn || !evidence.long_sum().empty() ||
      has_sensitive_bins(evidence))
    return {};

  const auto offsets = std::make_shared<std::vector<Complex>>(members.count());
  for (Index i = 0; i < evidence.expected.size(); ++i)
    (*offsets)[members.count() == 1 ? 0 : members.member_of(i)] +=
        error(i) / static_cast<double>(members.size());
  return {
      {fmt::format("{{B}} is {{A}} plus {} {}.",
                   members.count() == 1 ? "the constant"
                                        : "a constant along " + format_axes(members.axes()) + ", of up to",
                   format_complex(offsets->at(members.member_of(worst)), 6)),
       changed_by(
           [members, offsets](Complex value, Index i) { return value - (*offsets)[members.member_of(i)]; })}};
}

}  // namespace

Hypotheses constant_offset(const Evidence& evidence) {
  Hypotheses found = offsets_of(evidence, evidence.expected_bounds.members);
  // Along an odd length, the same offsets are the mark of a spectrum that is not Hermitian.
  for (int axis = 0; evidence.axes.empty() && evidence.expected.rank() > 1 && axis < evidence.expected.rank();
       ++axis) {
    if (evidence.shape()[axis] % 2 == 0)
      std::ranges::move(offsets_of(evidence, {evidence.shape(), {axis}}), std::back_inserter(found));
  }
  return found;
}

}  // namespace fftscope::causes
