#pragma once

#include "core/analysis/lab.hpp"
#include "core/series/series.hpp"

/// Limits for a program that has no float64 version, from how far its result moves when its transforms are
/// disturbed.
namespace fftscope {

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

/// "Disturbing its transforms moves the result by up to ...".
std::string spread_text(const MeasuredSpread& spread);
/// Whether it can judge anything: the program repeats itself, and is not chaotic.
bool is_usable(const MeasuredSpread& spread);

/// `precedent`, with what a spread says of a difference that is `excess` times the limits of one transform.
Precedent under_spread(Precedent precedent, double excess, const StepSpread& spread);

/// Holds two results, or each step of a series, to the spread. Throws InputError if it is of other results.
void apply_spread(Lab& lab, Request& request, const MeasuredSpread& spread, const std::string& name,
                  const std::stop_token& stop = {});
void apply_spread(Series& series, const MeasuredSpread& spread);

}  // namespace fftscope
