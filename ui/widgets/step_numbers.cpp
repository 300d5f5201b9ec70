#include "ui/widgets/step_numbers.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "core/run/steps/sample_positions.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

StepNumber argumentOf(const NamedKernel& kernel, std::size_t which) {
  const auto set = [kernel, which](ExperimentStep& step, double value) {
    std::vector<double> arguments = kernel.arguments();
    arguments[which] = value;
    // One edge of a band pushes the other.
    if (kernel.kind() == NamedKernel::Kind::bandpass && arguments[0] >= arguments[1])
      arguments[1 - which] = value + (which == 0 ? 0.005 : -0.005);
    step.operand = fmt::format("{}:{:g}", name_of(kernel.kind()), fmt::join(arguments, ","));
  };
  const auto number = [&](const QString& label, const SliderRange& range) {
    return StepNumber{which == 0 ? "kernelSize" : "kernelSecond", label, range, kernel.arguments()[which],
                      set};
  };
  switch (kernel.kind()) {
    using enum NamedKernel::Kind;
    case gaussian: return number(QObject::tr("Sigma"), {0.3, 24, 100, true});
    case box: return number(QObject::tr("Width"), {1, 63, 62});
    case disk: return number(QObject::tr("Radius"), {1, 48, 47});
    case sharpen: return number(QObject::tr("Amount"), {0.05, 8, 100, true});
    case motion:
      return which == 0 ? number(QObject::tr("Length"), {1, 99, 98})
                        : number(QObject::tr("Angle"), {0, 180, 180});
    default:
      return number(which == 0 ? QObject::tr("Cut-off") : QObject::tr("Up to"), {0.01, 0.7, 100, true});
  }
}

std::optional<StepNumber> ownNumberOf(const ExperimentStep& step) {
  using enum ExperimentStep::Kind;
  const auto setAmount = [](ExperimentStep& own, double value) {
    (own.kind == edit ? own.edit.amount : own.amount) = value;
  };
  const auto amount = [&](const QString& label, const SliderRange& range) {
    return StepNumber{"stepNumber", label, range, step.kind == edit ? step.edit.amount : step.amount,
                      setAmount};
  };
  if (step.kind == wiener) return amount(QObject::tr("Balance"), {1e-6, 1, 96, true});
  if (step.kind == richardson_lucy) return amount(QObject::tr("Rounds"), {1, 97, 96});
  if (const auto spokes = step.kind == nufft ? named_spokes(step.operand) : std::nullopt)
    return StepNumber{
        "stepNumber",
        QObject::tr("Spokes"),
        {4, 512, 112, true},
        static_cast<double>(*spokes),
        [](ExperimentStep& own, double value) { own.operand = fmt::format("radial:{:.0f}", value); }};
  if (step.kind != edit) return std::nullopt;
  if (step.edit.kind == Edit::Kind::noise) return amount(QObject::tr("Amount"), {0.001, 1, 96, true});
  if (step.edit.kind > Edit::Kind::highpass) return std::nullopt;
  return amount(QObject::tr("Cut-off"), {0.01, 0.6, 96, true});
}

}  // namespace

std::optional<NamedKernel> namedKernelOf(const ExperimentStep& step) {
  try {
    return step.has_kernel() ? NamedKernel::parse(step.operand) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::vector<StepNumber> numbersOf(const ExperimentStep& step) {
  std::vector<StepNumber> numbers;
  const auto kernel = namedKernelOf(step);
  for (std::size_t which = 0; kernel && which < kernel->arguments().size(); ++which)
    numbers.push_back(argumentOf(*kernel, which));
  if (const auto own = ownNumberOf(step)) numbers.push_back(*own);
  return numbers;
}

QString headingOf(const ExperimentStep& step) {
  using enum NamedKernel::Kind;
  if (step.kind == ExperimentStep::Kind::edit) {
    const QString name = withSpaces(name_of(step.edit.kind));
    return name.front().toUpper() + name.sliced(1);
  }
  const auto kernel = step.kind == ExperimentStep::Kind::convolve ? namedKernelOf(step) : std::nullopt;
  if (kernel && (kernel->kind() <= disk || kernel->kind() == motion)) return QObject::tr("Blur");
  return QObject::tr(std::array{"Convolve", "Correlate", "Wiener filter", "Richardson–Lucy", "Filter", "FFT",
                                "Inverse FFT", "NUFFT", "Adjoint NUFFT", "Gridding"}
                         .at(static_cast<std::size_t>(step.kind)));
}

}  // namespace fftscope::ui
