#pragma once

#include "core/record/reported_call.hpp"

/// The same transforms as two programs ask for them: in batches or one by one, real or complex, with their
/// axes in any order, and with a factor of N in another place.
namespace fftscope {

/// What is known of the values of one call.
struct CallValues {
  CallValues(Index call_number, CallSitePtr call_site, Array input, Array output);

  [[nodiscard]] const record::Signature& signature() const { return site->signature; }
  [[nodiscard]] bool has_arrays() const { return !arrays[record::output_side].empty(); }
  /// The largest modulus among these members' inputs, which no rearrangement changes.
  [[nodiscard]] double peak(Index first, Index count) const;

  Index number;
  CallSitePtr site;
  std::array<Array, 2> arrays;
  /// The fingerprints stand in for arrays that a recording did not keep.
  std::array<Fingerprint, 2> fingerprints{};
  /// The norm and the peak of each member's input.
  std::vector<Magnitude> sizes;
  /// The rms of their norms.
  double mean_size = 0;
  /// Its input is zero, or is that of an earlier call, so that agreeing in it shows nothing new.
  bool is_zero_or_repeated = false;
  /// How far the inputs of this program's twin had strayed by then, at any call and at those of this site.
  double twin_deviation = 0;
  double twin_deviation_here = 0;
};
using CallValuesPtr = std::shared_ptr<const CallValues>;

/// The orders of axes in which members of A's call can be the transforms of B's; none if they cannot. In
/// each, B's axis d is A's axis `order[d]`, where axes of length 1 are not counted.
std::vector<Axes> axis_orders(const CallValues& a, const CallValues& b);

/// Members of one of A's calls that follow each other, and stand for as many of B's.
struct MemberRun {
  CallValuesPtr call;
  Index first = 0;
  Index count = 1;
  Axes order;
  /// B's input is A's times this.
  double factor = 1;
};

/// What A computes in place of one call of B, member for member.
using Partners = std::vector<MemberRun>;

/// What that side of A's members is multiplied by, to be like B's.
double factor_of(const CallValues& b, const MemberRun& run, record::Side side);
/// The two inputs in B's form, without what a real inverse transform ignores.
std::array<Array, 2> comparable_inputs(const CallValues& b, const Partners& partners);
/// A's output for B to go on with. B keeps an imaginary part that A does not compute.
Array handed_output(const CallValues& b, const Partners& partners);

/// The larger of the relative errors in the L2 norm and at the peak, in the worst member.
double distance_between(const Array& a, const Array& b, const record::Signature& signature);
/// The same between the inputs of a call and its partners. `enough` is a distance below which it need not be
/// exact.
double distance_between(const CallValues& b, const Partners& partners, double enough);
/// The L2 distance of one member from its partner, relative to that member's norm. Infinite as soon as it
/// exceeds `most`.
double member_distance(const CallValues& b, Index member, const MemberRun& partner, double most);

/// Whether a fifth of one member's input is that of its partner, as where a bug spoils only some frequencies.
bool agrees_in_many_elements(const CallValues& b, Index member, const MemberRun& partner);

}  // namespace fftscope
