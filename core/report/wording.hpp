#pragma once

#include "core/compare/comparison.hpp"

/// A comparison in plain words, the same for the window, the command line and the report.
namespace fftscope {

/// "Identical.", "Rounding only.", "Inconclusive." or "Mismatch."
std::string headline(Verdict verdict);
/// "Rounding only." or "Mismatch at the product: cuFFT 12.0 is wrong."
std::string headline(const Comparison& comparison);

/// The figures behind the headline, and what could still change it.
std::string explanation(const Comparison& comparison);

/// A cause's detail, and what is left when it is undone.
std::string finding(const Cause& cause);

/// The same for each of several causes, saying only once what is left when they are undone together.
std::vector<std::string> findings(const std::vector<Cause>& causes);

/// "Assumed, from the data: --op fft --norm ortho". Empty if nothing was inferred.
std::string assumptions(const Comparison& comparison);

/// A sentence each for the causes that nearly fit, the accepted conventions and the notes.
std::vector<std::string> remarks(const Comparison& comparison);

/// Among three or more runs: which agree bit for bit, how each group fares, and the odd one out.
std::vector<std::string> group_lines(const Comparison& comparison);

/// "1.2 ms", "3.4 s".
std::string format_seconds(double seconds);

/// Everything above, with each stage, the timings and the notes.
std::string comparison_text(const Comparison& comparison);

}  // namespace fftscope
