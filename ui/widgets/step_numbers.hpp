#pragma once

#include <QString>

#include "core/run/experiment_step.hpp"
#include "core/run/kernels.hpp"
#include "ui/widgets/value_slider.hpp"

namespace fftscope::ui {

/// A number of a step that a slider can change.
struct StepNumber {
  /// The slider's object name, and its label.
  QString name;
  QString label;
  SliderRange range;
  double value = 0;
  std::function<void(ExperimentStep&, double)> set;
};

/// The numbers of the step's kernel, and then its own.
std::vector<StepNumber> numbersOf(const ExperimentStep& step);

/// Nothing for a file, and for a name in a capture that this version cannot read.
std::optional<NamedKernel> namedKernelOf(const ExperimentStep& step);

/// "Blur", "Wiener filter".
QString headingOf(const ExperimentStep& step);

}  // namespace fftscope::ui
