#pragma once

#include <QString>

#include "core/compare/comparison.hpp"

/// A verdict as the window puts it: one line, one figure, and one thing to do next.
namespace fftscope::ui {

/// The control that takes the place of a flag of the command line.
struct ControlName {
  std::string_view flag;
  /// Its object's name.
  const char* name;
  const char* label;
};

/// Null if the window has none.
const ControlName* controlFor(std::string_view flag);

/// Plain text with the label of a control for each flag.
QString inWindowWords(const std::string& text);

/// The cause, or else the first sentence of the explanation.
QString findingOf(const Comparison& comparison);

/// All the prose. A link's target is a flag, or the name of a convention to accept.
QString detailsHtml(const Comparison& comparison);
/// What was inferred from the data, and the conventions that nearly fit, with such links.
QString assumptionsHtml(const Comparison& comparison);

struct GaugeReading {
  /// The error divided by its limit, in the test that decided. For a pass, that is the test that came nearest
  /// to failing.
  double ratio = 0;
  /// "at the spectrum". Empty if there is only one place.
  QString place;
};

/// Nothing if something other than the size of the difference has decided.
std::optional<GaugeReading> gaugeReadingOf(const Comparison& comparison);

/// "7% of the limit", "6.9 × the limit".
QString shareOfLimit(double ratio);

enum class NextStep { showCause, addInput, addReference, runInLockstep, saveReport };
NextStep nextStepFor(const Comparison& comparison);

}  // namespace fftscope::ui
