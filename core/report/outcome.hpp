#pragma once

#include <nlohmann/json.hpp>

#include "core/compare/comparison.hpp"
#include "core/compare/fleet.hpp"

/// Results as the command line prints them and the C interface returns them. docs/command-line.md lists the
/// keys of the JSON.
namespace fftscope {

using OrderedJson = nlohmann::ordered_json;

inline constexpr int error_status = 2;

/// A result as text and as JSON.
struct Outcome {  // NOLINT(bugprone-exception-escape): Clang 14 misreads how JSON is moved.
  std::string text;
  OrderedJson json;
  /// The exit status.
  int status = 0;
  /// Set if something failed but the rest is still worth printing.
  std::string error;
};

int status_of(Verdict verdict);

Outcome outcome_of(const Comparison& comparison);
/// A table of a recording's call sites.
Outcome outcome_of_sites(const Recording& recording);
/// `result` is what the user calls a lone result.
Outcome outcome_of(const MeasuredSpread& spread, const std::string& result);

/// Adds how near each later result is to the first. If they cannot be measured, the verdict still stands.
void add_metrics(const Comparison& comparison, const FitChoice& choice, Outcome& outcome);

OrderedJson timings_json(const Timings& timings);
void add_fleet(OrderedJson& json, const Fleet& fleet);

}  // namespace fftscope
