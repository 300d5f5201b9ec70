#pragma once

#include "core/array/fingerprint.hpp"
#include "core/compare/array_request.hpp"

/// Limits for a program that has no float64 version, from how far its result moves when its transforms are
/// disturbed.
namespace fftscope {

/// The most that one result moved.
struct StepSpread {
  Shape shape;
  /// In the bounds of one transform.
  double excess = 0;
  double relative_l2 = 0;
  /// Of the undisturbed result. Spreads that were saved without it have none.
  std::optional<Fingerprint> fingerprint;
};

struct MeasuredSpread {
  std::string command;
  /// How many disturbed runs it was measured in.
  int runs = 0;
  /// Whether two undisturbed runs gave the same bits.
  bool is_reproducible = true;
  /// By the name of the dump. A lone result has an empty name.
  std::map<std::string, StepSpread> steps;
  /// The transforms of a run that could not be disturbed. With any, the true spread may be wider.
  Index undisturbed_calls = 0;
};

/// Sentences on how far the result moved, and on anything that keeps the spread from judging.
std::string spread_text(const MeasuredSpread& spread);
/// Whether it can judge anything: the program repeats itself, and is not chaotic.
bool is_usable(const MeasuredSpread& spread);

/// Holds the results to the spread of the dump called `name`, or of a lone result. Throws InputError if the
/// spread has no such dump, or if the request has an input or a reference.
void apply_spread(ArrayRequest& request, const MeasuredSpread& spread, const std::string& name);

}  // namespace fftscope
