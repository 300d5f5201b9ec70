#pragma once

#include "core/verdict/difference.hpp"
#include "core/verdict/rounding.hpp"
#include "core/verdict/rule.hpp"

namespace fftscope {

/// A difference, held against the rounding limits of each batch member.
struct Assessment {
  [[nodiscard]] bool exceeds_bounds() const { return failing_members > 0; }
  /// Every member was measured, and is within its bounds.
  [[nodiscard]] bool agrees() const { return failing_members == 0 && unmeasured_members == 0; }

  /// The largest ratio of an error to its limit, in the L2 norm or at an element.
  double excess = 0;
  /// The element that is furthest over its limit, or nearest to it, and that limit.
  Index worst = 0;
  double worst_limit = 0;
  Index failing_members = 0;
  /// Members that NaN or Inf, on both sides or in a reference, keep from being measured.
  Index unmeasured_members = 0;
  Difference difference;
  ErrorHistogram histogram;
};

/// What `expected` is, which decides how its NaN and Inf count.
enum class ExpectedKind {
  /// Another result: NaN or Inf on one side only is a mismatch.
  peer,
  /// The exact answer: where it is not finite the input was not, and nothing can be said of that member.
  reference
};

/// One element's error and its limit, both as amplitudes of the complex value behind it.
struct ElementError {
  double error = 0;
  double limit = 0;

  [[nodiscard]] double excess() const { return error == 0 ? 0 : error / limit; }
};

/// The error of `found` against element `flat` of `expected`, beyond what printing can have lost.
ElementError error_at(const ErrorBounds& bounds, const Array& expected, Index flat, Complex found,
                      const ArrayMetadata& found_metadata);

/// Phases with whole turns added, so that each is as near as can be to the one in `target`.
Array unwrapped_towards(const Array& phases, const Array& target);

Assessment assess(const Array& expected, const Array& actual, const ErrorBounds& bounds,
                  ExpectedKind expected_kind);
/// The same from differences that have been measured already.
Assessment assess(const Array& expected, const Array& actual, const ErrorBounds& bounds,
                  ExpectedKind expected_kind, Differences differences);

/// What is known of two results whose input is not.
struct Peers {
  /// The transformed axes; empty if unknown.
  Axes axes;
  NumberFormat format = float32_format;
  Keep keep = Keep::complex;
  /// How many times the rounding of one transform they may differ by.
  double rounds = 1;
  /// The relative L2 accuracy of an approximate method, or zero.
  double tolerance = 0;
};

/// The limits between `result` and any peer that is right.
ErrorBounds bounds_among_peers(const Array& result, const Peers& peers);

struct PeerAssessment {
  ErrorBounds bounds;
  Assessment assessment;
};

/// Two results of one shape against each other. Each member is taken at the smaller of its two sizes, so that
/// a wild value cannot widen its own bound.
PeerAssessment assess_peers(const Array& a, const Array& b, const Peers& peers);

}  // namespace fftscope
